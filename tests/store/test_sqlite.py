from pathlib import PurePosixPath, PureWindowsPath

import pytest

from arena.store.sqlite import uri_of


@pytest.mark.parametrize(
    ("path", "uri"),
    [
        (PurePosixPath("/runs/a b?/run.sqlite"), "file:///runs/a%20b%3F/run.sqlite"),
        (PureWindowsPath(r"C:\runs\run.sqlite"), "file:///C:/runs/run.sqlite"),
        (PureWindowsPath(r"\\server\share\run.sqlite"), "file:////server/share/run.sqlite"),
    ],
)
def test_a_uri_never_names_a_host(path, uri):
    assert uri_of(path) == uri
