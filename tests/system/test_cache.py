import stat
import sys

import pytest

from arena.contest.submissions.build_cache import cache_of, open_cache
from arena.system.cache import cached, holders, release
from tests.support import needs_linux, needs_sandbox


@needs_linux
@pytest.mark.parametrize("is_old", [False, True])
def test_no_other_user_can_enter_the_cache(tmp_path, monkeypatch, is_old):
    root = tmp_path / "cache"
    monkeypatch.setenv("ARENA_CACHE", str(root))
    for kind in ("builds", "contests") if is_old else ():
        (root / kind).mkdir(0o755, parents=True)
    cached("builds", "key", lambda folder: (folder / ".env").touch())
    open_cache(cache_of(tmp_path / "run"))
    assert {it.name: stat.S_IMODE(it.stat().st_mode) for it in root.iterdir()} == dict.fromkeys(
        ["builds", "contests", "dependencies"], 0o700
    )


def test_a_folder_goes_with_the_last_of_its_holders(tmp_path, monkeypatch):
    monkeypatch.setenv("ARENA_CACHE", str(tmp_path))
    own = cached("builds", "own", lambda _: None, "run-a")
    shared, _ = (cached("builds", "shared", lambda _: None, it) for it in ("run-a", "other-b"))
    assert holders("run-") == {"run-a"}
    release("run-a")
    assert (own.exists(), shared.exists(), holders("")) == (False, True, {"other-b"})
    release("other-b")
    assert not shared.exists()


@needs_sandbox
@pytest.mark.parametrize(
    "making",
    [
        "shutil.copyfile('big/file', it / 'file')",
        "shutil.copytree('big', it / 'copy')",
        "(it / 'file').write_bytes(bytes(2**21))",
    ],
)
def test_a_full_cache_is_named_and_not_the_disk_of_the_sources(desk, making):
    desk.write("big/file", "x" * 2**21)
    (tiny := desk.path / "tiny").mkdir()
    desk.env["ARENA_CACHE"] = str(tiny)
    disk = ["bwrap", "--dev-bind", "/", "/", "--size", "1000000", "--tmpfs", tiny]
    code = f"import shutil, arena.system.cache as c; c.cached('builds', 'k', lambda it: {making})"
    last_line = desk.shell([*disk, sys.executable, "-c", code]).stderr.splitlines()[-1]
    assert f"HarnessError: the disk of the cache, {tiny}, is full" in last_line
