"""A bot's name and output stay text."""

import csv
import io

import pytest

from arena.reports.ranking import spreadsheet_cell
from tests.support import builtin

NAMES = ["=1+1", "[red]x[/] | <b>:smile:"]


@pytest.fixture(scope="module")
def played(module_desk):
    escapes = r"sys.stderr.write('\x1b]0;title\x07\rfake\u202e\n'); raise OSError('\x1b[2J')"
    rogue = module_desk.bot("rogue", escapes) | {"name": NAMES[0], "author": "@SUM(A1)"}
    module_desk.play([rogue, builtin("random", NAMES[1])])
    return module_desk


@pytest.mark.parametrize("command", [["ranking"], ["logs", NAMES[0]], ["replay", "1"]])
def test_no_escape_reaches_the_terminal(played, command):
    text = played.arena(command[0], "run", *command[1:]).stdout
    assert "\\x1b[2J" in text
    assert not set("\x1b\x07\u202e") & set(text + played.stderr)


def test_markup_in_a_name_is_shown_as_it_is(played):
    assert NAMES[1] in played.arena("ranking", "run").stdout
    markdown = played.arena("ranking", "run", "--format", "markdown").stdout
    assert r"| \[red\]x\[/\] \| &lt;b>:smile: |" in markdown


def test_no_cell_of_the_csv_is_a_formula(played):
    text = played.arena("ranking", "run", "--format", "csv").stdout
    last = list(csv.DictReader(io.StringIO(text)))[-1]
    assert (last["bot"], last["author"], last["status"]) == ("'=1+1", "'@SUM(A1)", "disqualified")
    assert [spreadsheet_cell(it) for it in ("a;=b", " -1", "a-b", -1)] == [
        "a;'=b",
        "' -1",
        "a-b",
        -1,
    ]
