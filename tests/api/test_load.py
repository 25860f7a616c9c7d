"""A stored run in a notebook and in a spreadsheet. The formats' tests cross it with all of them."""

import csv
import io

import pytest

import arena
from tests.support import builtin

FORMULA = '=SUM(1,"2")'


@pytest.fixture(scope="module")
def played(module_desk):
    bots = [builtin("random", FORMULA), builtin("greedy", "Zoë"), module_desk.bot("bad", "return")]
    module_desk.play(bots, players=3, deals=3, concurrency=1, disqualify={"first_games": 2})
    return module_desk


@pytest.mark.slow
def test_a_loaded_run_has_the_ranking_and_the_games_of_the_commands(played):
    run = arena.load(played.path / "run")
    assert run.games == played.export()
    shown = [(it["bot"], it["rating"]) for it in played.ranking()["ranking"]]
    assert [(it.bot, it.rating) for it in run.ranking] == shown
    assert "bad is disqualified" in run.ranking.warnings[0] and "Zoë" in repr(run)
    bad = {(it["fault"], it["absent"], it["counted"]) for it in run.seats if it["bot"] == "bad"}
    assert bad == {("illegal", False, True), (None, True, False)}


def test_pandas_takes_a_run_and_each_of_its_parts(played):
    pandas = pytest.importorskip("pandas")
    run = arena.load(str(played.path / "run"))
    seats, ranking = pandas.DataFrame(run), pandas.DataFrame(run.ranking).set_index("bot")
    assert (len(seats), len(pandas.DataFrame(run.games))) == (27, 9)
    assert seats.groupby("bot").counted.sum().to_dict() == ranking.games.to_dict()
    exported = pandas.read_csv(io.StringIO(played.read("export", "run", "--format", "csv")))
    assert exported[["score", "absent"]].equals(seats[["score", "absent"]])


def test_no_name_becomes_a_formula(played):
    rows = csv.DictReader(io.StringIO(played.arena("export", "run", "--format", "csv").stdout))
    assert {row["bot"] for row in rows} == {f"'{FORMULA}", "Zoë", "bad"}


@pytest.mark.parametrize("flag", ["--steps", "--views"])
def test_what_does_not_fit_a_row_is_refused(played, flag):
    assert f"{flag}: goes only with JSON" in played.refused(
        "export", "run", "--format", "csv", flag
    )


def test_a_folder_without_a_run_is_an_input_error(tmp_path):
    with pytest.raises(arena.InputError, match="is not a run"):
        arena.load(tmp_path)
