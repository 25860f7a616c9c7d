import sqlite3
from contextlib import closing
from itertools import groupby

import pytest

from arena.config.origin import Origin
from arena.games.openings import read_openings, varied_openings
from arena.games.rules import Rules, default_rules
from arena.model.errors import InputError
from arena.model.results import Slot
from arena.model.settings import Openings
from arena.schedules.seating import Dealer
from tests.games.plugins import DILEMMA, install, nim_but
from tests.support import BUNNIES, JOKERS, builtin


@pytest.fixture
def read(tmp_path, monkeypatch):
    module = {}
    exec(nim_but(DILEMMA), module)
    monkeypatch.setattr(Rules, "game", module["Nim"]())

    def read(content=None, moves=None):
        if content is not None:
            (tmp_path / "book.csv").write_bytes(content)
        origin = Origin("t.toml", tmp_path / "t.toml")
        return read_openings(origin, Rules("", 2, None), moves, content and "book.csv")

    return read


@pytest.mark.parametrize(
    "content",
    [
        b"C,D\nD\n",
        b"\xef\xbb\xbfc, d\r\n\r\nd,\r\n,\r\n",
        b'sep=;\n"C";"D"\nD;',
        "C\tD\nD\n".encode("utf-16"),
    ],
)
def test_a_book_reads_alike_however_it_was_saved(read, content):
    assert read(content) == Openings(book=((0, 1), (1,)))


@pytest.mark.parametrize(
    ("given", "cause"),
    [
        ((b"C;D\n\nD;X\n",), "line 3: move 2, 'X', is not legal; the legal ones are 'C' and 'D'"),
        ((b"C,,D",), "line 1: move 2, '', is not legal"),
        ((b"C," * 20,), "line 1: move 20 ends the game"),
        ((b"\n",), "has 0 openings"),
        ((b"C\n" * 10_001,), "has 10,001 openings; expected 1 to 10,000"),
        ((b"C", 2), "openings: cannot stand beside opening_moves"),
        ((None, 20), "opening_moves: would end most games"),
    ],
)
def test_a_bad_opening_is_refused_with_its_place(read, given, cause):
    with pytest.raises(InputError, match=cause):
        read(*given)


def test_only_a_game_without_chance_gets_openings_unasked(read, monkeypatch):
    assert varied_openings(Rules("", 2, None)) == Openings(4)
    monkeypatch.undo()
    assert varied_openings(default_rules(JOKERS)) == Openings()


def test_a_book_is_refused_where_chance_comes_first(tmp_path):
    (tmp_path / "book.csv").write_text("keep")
    with pytest.raises(InputError, match="line 1: move 1 comes after chance"):
        read_openings(Origin(""), default_rules(JOKERS), None, str(tmp_path / "book.csv"))


@pytest.mark.parametrize("size", [1, 2, 12, 97])
def test_a_table_plays_every_row_of_a_book_before_any_again(size):
    dealer, openings = Dealer(b"key", {}), Openings(book=tuple((it,) for it in range(size)))
    rows = [dealer.opening(Slot(it, ("a", "b"), it % 2), b"", openings) for it in range(size)]
    assert sorted(rows) == list(openings.book)


@pytest.mark.slow
def test_every_rotation_gets_the_same_opening_and_its_bots_are_told(desk):
    first = "seen = set()"
    act = """
    if turn.game_id not in seen:
        seen.add(turn.game_id)
        print(len(turn.view.events))
    """
    bots = [desk.bot("a", act, first), builtin("random")]
    desk.play(bots, game=BUNNIES, deals=3, opening_moves=6)
    openings = []
    for _, rotations in groupby(desk.export("run", "--steps"), lambda it: it["deal"]):
        (opening,) = {
            tuple(step["action"] for step in game["steps"] if step["by"] == "opening")
            for game in rotations
        }
        openings.append(opening)
    assert ([len(it) for it in openings], len(set(openings))) == ([6] * 3, 3)
    assert min(map(int, desk.printed("a"))) >= 6
    assert "(opening)" in desk.read("replay", "run", "1")
    desk.read("verify", "run")

    desk.file(bots, game=BUNNIES, deals=3, opening_moves=5)
    assert "opening_moves was 6 and is now 5" in desk.refused(
        "tournament", "t.toml", "--out", "run"
    )
    with closing(sqlite3.connect(desk.path / "run/run.sqlite")) as db, db:
        db.execute("UPDATE games SET opening = 0 WHERE id = 1")
    assert "its opening is not the one" in desk.arena("verify", "run", code=1).stderr


@pytest.mark.slow
def test_a_short_book_gives_only_as_much_evidence_as_it_has_rows(desk):
    install(desk, "dilemma", DILEMMA)
    desk.write("book.csv", "C,D\nD,D\nD,D\n")
    bots = [desk.bot("kind"), desk.bot("mean", "return 'D'"), {"name": "gone", "command": "false"}]
    ranking = desk.play(bots[:2], game="dilemma", deals=12, openings="book.csv")
    assert (ranking["games"], ranking["distinct_games"]) == (24, 4)
    assert "Add rows to openings" in ranking["warnings"][0]
    desk.play(bots, game="dilemma", deals=12, openings="book.csv")
    assert {(it["kind"], it["step"]) for it in desk.faults()} == {("start", 2)}
    desk.arena("verify", "run")


@pytest.mark.slow
def test_a_game_without_chance_gets_openings_unasked_and_a_run_resumes_as_it_began(desk):
    install(desk, "dilemma", DILEMMA)
    bots = [desk.bot("mirror", "return (['C'] + turn.data)[-1]"), desk.bot("mean", "return 'D'")]

    def opening_steps(run):
        lines = desk.arena("export", run, "--steps").stdout.splitlines()
        return {line.count('"opening"') for line in lines}

    desk.play(bots, game="dilemma", deals=3)
    assert "each deal opens with 4 random moves" in desk.stderr
    desk.play(bots, out="bare", game="dilemma", deals=3, opening_moves=0)
    for run, steps in {"run": 4, "bare": 0}.items():
        desk.play(bots, out=run, game="dilemma", deals=4)
        assert opening_steps(run) == {steps}
