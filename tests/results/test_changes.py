"""What `verify` and the site tell a doubter of all that was done to a run."""

import html
import re
import sqlite3
from contextlib import closing

import pytest

from tests.reports.site.runs import all_text, site_of
from tests.support import builtin, by_bot
from tests.tournament.skilled import play_skilled

RIVALS = [builtin("random", "poor"), builtin("random", "weak")]


def own(version):
    return builtin("random", "good {0} <b>") | {"version": version}


def listed(desk, run="run"):
    lines = desk.read("verify", run).splitlines()
    return [re.sub(r"^[\d: -]+UTC, ", "", it.strip()) for it in lines if it.startswith("  ")]


@pytest.fixture
def wins(desk, hunt):
    """The organiser replaces their bot twice, and then changes all that can be changed."""
    found = []
    for version in (1, 2, 3):
        ranking = play_skilled(desk, [*RIVALS, own(version)], replacing=[own(0)["name"]], players=2)
        found.append(by_bot(ranking)[own(0)["name"]]["wins"])
    desk.read("disqualify", "run", "poor", "--reason", "a private matter")
    desk.read("disqualify", "run", "poor", "--undo")
    bots = [*RIVALS, own(3), builtin("random", "late")]
    play_skilled(desk, bots, players=2, deals=3, objective="score")
    desk.read("withdraw", "run", "late")
    return found


def test_verify_the_public_copy_and_the_site_list_every_change_with_its_games(desk, wins):
    lines = listed(desk)
    assert lines[:2] == [
        f"after {after} games: good {{0}} <b> was replaced, version {it} by {it + 1}. "
        f"That set aside 8 games, of which it had won {wins[it - 1]}."
        for it, after in ((1, 12), (2, 20))
    ]
    assert [re.sub(r"^after \d+ games: |\. (That|It) .*", "", it) for it in lines[2:]] == [
        "poor was disqualified by the organiser",
        "poor was let back in",
        "deals was 2 and is now 3.",
        'objective was "place" and is now "score".',
        "late was entered late.",
        "late was withdrawn",
    ]
    page = site_of(desk.path / "run")["index.html"]
    assert all(it in html.unescape(page) for it in lines) and "{0} <b>" not in page
    anonymous = all_text(site_of(desk.path / "run", anonymous=True))
    assert "was replaced, version 2 by 3" in anonymous and "good {0}" not in anonymous
    desk.read("reveal", "run", "--out", str(desk.path / "public"))
    assert listed(desk, "public") == lines


def test_deleting_the_record_hides_no_version_ban_or_game(desk, wins):
    with closing(sqlite3.connect(desk.path / "run/run.sqlite")) as db, db:
        db.execute("DELETE FROM run WHERE key LIKE 'change %'")
    assert [it.partition(". ")[0] for it in listed(desk)] == [
        "Undated: good {0} <b> came to its version 3.",
        "Undated: late was withdrawn.",
        "Set aside without a dated replacement: 16 games",
    ]


def test_a_run_that_was_only_played_says_so(desk, hunt):
    for _ in range(2):
        play_skilled(desk, RIVALS, players=2)
    assert "No bot was replaced, entered late or taken out" in desk.read("verify", "run")
