"""Dry runs, balanced schedules and gauntlets, through the command."""

import csv
import io
import json
from collections import Counter
from itertools import combinations

import pytest

from tests.games.plugins import install
from tests.support import BUNNIES, builtin

PLAY = ("tournament", "t.toml", "--out", "run")
BASELINES = [builtin(name) | {"baseline": True} for name in ("random", "greedy")]


def field(size):
    return [builtin("random", f"bot {number}") for number in range(size)]


def test_a_dry_run_counts_a_huge_field_offers_a_budget_and_plays_nothing(desk):
    desk.file(
        field(30), game=BUNNIES, players=6, deals=1, concurrency=2, clock={"reserve_ms": 1000}
    )
    result = desk.arena(*PLAY, "--dry-run", "--format", "json")
    plan = json.loads(result.stdout)
    assert (plan["tables"], plan["games"]) == (593_775, 3_562_650)
    assert plan["worst_seconds"] == pytest.approx(3_562_650 * (309 * 0.1 + 6) / 2, rel=0.06)
    assert "set max_games" in result.stderr

    desk.file(field(30), game=BUNNIES, players=6, deals=10, max_games=7500)
    text = desk.arena(*PLAY, "--dry-run").stdout
    for words in ("balanced", "120, with 10 deals", "4 to 5 of them", "7,200; 1,440 for each bot"):
        assert words in text
    assert not (desk.path / "run").exists()


@pytest.mark.slow
def test_a_dry_run_gives_one_forecast_however_slow_the_machine_is(desk):
    desk.file(field(2), game="nim", deals=100_000)
    plans = []
    for pause in (0, 0.0005):
        slow = f"lambda self, legal=Heap.legal: time.sleep({pause}) or legal(self)"
        install(desk, "nim", f"import time; Heap.legal = {slow}")
        plans.append(json.loads(desk.arena(*PLAY, "--dry-run", "--format", "json").stdout))
    assert plans[0] == plans[1]


@pytest.mark.slow
def test_a_balanced_run_gives_equal_games_and_seats_and_keeps_its_tables(desk):
    ranking = desk.play(field(7), players=3, deals=1, max_games=30, seed=None)
    games = desk.export()
    assert (ranking["games"], ranking["missing"]) == (21, 0)
    assert set(Counter(it for game in games for it in enumerate(game["bots"])).values()) == {3}
    pairs = Counter(it for game in games for it in combinations(sorted(game["bots"]), 2))
    assert list(pairs.values()) == [3] * 21

    desk.play(field(7), players=3, deals=2, max_games=60, seed=None)
    assert {frozenset(it["bots"]) for it in desk.export()} == {
        frozenset(it["bots"]) for it in games
    }
    desk.read("verify", "run")


@pytest.fixture(scope="module")
def graded(module_desk):
    for name, act in (("first", "pass"), ("second", "assert turn.seat, 'second is stuck'")):
        module_desk.bot(f"class/{name}", act, before=f"print('hello from {name}')")
        module_desk.write(f"class/{name}/bot.toml", f'author = "=Team {name}"\ncommand = "bot.py"')
    module_desk.write("class/third.zip", "PK")
    keys = {"submissions": "class", "deals": 2, "disqualify": {"min_faults": 99}}
    module_desk.result = module_desk.play(BASELINES, **keys)
    module_desk.games = module_desk.export()
    return module_desk


@pytest.mark.slow
def test_a_gauntlet_gives_each_entrants_share_against_each_baseline_and_no_rank(graded):
    tables = Counter(tuple(sorted(game["bots"])) for game in graded.games)
    assert sorted(tables.values()) == [4] * 4
    assert not {("first", "second"), ("greedy", "random")} & set(tables)
    first, second, third = graded.result["grades"]
    for grade in (first, second):
        for baseline, share in grade["against"].items():
            games = [it for it in graded.games if set(it["bots"]) == {grade["bot"], baseline}]
            wins = sum(it["places"][it["bots"].index(grade["bot"])] == 1 for it in games)
            assert share["low"] <= share["share"] == wins / 4 <= share["high"]
    assert (third["status"], third["against"]) == ("disqualified", {"greedy": None, "random": None})
    assert graded.result["missing"] == 0
    for kind in ("table", "json", "csv", "markdown"):
        text = graded.arena("ranking", "run", "--format", kind).stdout.lower()
        assert "greedy" in text
        assert not any(word in text for word in ("rank", "rating", "sigma"))


@pytest.mark.slow
def test_the_csv_of_a_gauntlet_is_a_gradebook(graded):
    text = graded.arena("ranking", "run", "--format", "csv").stdout
    first, _, third = csv.DictReader(io.StringIO(text))
    assert (first["bot"], first["author"]) == ("first", "'=Team first")
    assert (
        float(first["share vs greedy"]) == graded.result["grades"][0]["against"]["greedy"]["share"]
    )
    assert (third["low vs random"], "cannot be unpacked" in third["reason"]) == ("", True)


@pytest.mark.slow
def test_a_feedback_folder_holds_its_entrants_results_and_nobody_elses(graded):
    graded.arena("feedback", "run", "--out", "back")
    texts = {
        folder.name: "".join(file.read_text() for file in folder.iterdir())
        for folder in (graded.path / "back").iterdir()
    }
    assert sorted(texts) == ["first", "second", "third"]
    assert all(other not in texts[name] for name in texts for other in texts.keys() - {name})
    for words in ("hello from second", "second is stuck", "crash", "greedy: "):
        assert words in texts["second"]
    assert len((graded.path / "back/first/games.csv").read_text().splitlines()) == 1 + 8
    assert "cannot be unpacked" in texts["third"]
    assert "exists already" in graded.refused("feedback", "run", "--out", "back")


@pytest.mark.slow
def test_a_gauntlet_has_no_report_of_ranks(graded):
    assert "is a gauntlet" in graded.refused("report", "run", "--out", "site")


@pytest.mark.slow
def test_a_baseline_cannot_change_its_role_in_a_run(graded):
    graded.file(
        [BASELINES[0], builtin("greedy")], submissions="class", disqualify={"min_faults": 99}
    )
    assert "'greedy' is no longer a baseline" in graded.refused(*PLAY)
