"""What the command says of input that is huge, or closed."""

import errno
import shlex

import pytest

from arena.contest.db import ContestDb
from arena.model.errors import InputError, explained
from arena.model.listener import Listener
from arena.tournament.plan import forecast
from arena.tournament.settings import read_tournament
from tests.support import needs_linux

GAME = 'game = "bad-bunnies"\n'


@pytest.mark.parametrize(
    ("text", "piece"),
    [
        (GAME + '"@" = 1', "kkk"),
        (GAME + '[options]\n"@" = 1', r"k\nk"),
        ('game = "@"', "k k"),
        (GAME + 'objective = "@"', "kkk"),
        (GAME + '[[bots]]\nbuiltin = "@"', "kkk"),
    ],
)
def test_huge_input_is_not_echoed_whole(desk, text, piece):
    file = desk.write("t.toml", text.replace("@", piece * 50_000))
    with pytest.raises(InputError) as raised:
        forecast(read_tournament(file), Listener())
    message = str(raised.value)
    assert "t.toml" in message and "unknown" in message and "[...]" in message
    assert len(message) < (16_000 if "\\n" in piece else 1200)


@needs_linux
@pytest.mark.parametrize(
    ("arguments", "code", "words"),
    [
        pytest.param("play random <&-", 1, "the input has ended", marks=pytest.mark.slow),
        ("contest deadline run now <&-", 1, "nothing was changed"),
        ("proto proto >&-", 0, ""),
        ("ranking nowhere 2>&-", 2, ""),
    ],
)
def test_a_closed_stream_is_an_empty_one(desk, arguments, code, words):
    ContestDb.open(desk.path / "run", create=True)
    done = desk.shell(["sh", "-c", f"{shlex.quote(desk.python)} -m arena {arguments}"])
    assert (done.returncode, words in done.stderr, "Traceback" in done.stderr) == (
        code,
        True,
        False,
    )


def test_a_copy_to_a_full_disk_names_its_target():
    error = OSError(errno.ENOSPC, "No space left on device", "source", None, "target")
    assert str(explained(error)) == "target: No space left on device"
