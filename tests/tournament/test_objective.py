"""Ranking by score, in a game where the bot that never loses earns the least."""

import csv
import json

import pytest

import arena
from tests.games.plugins import DILEMMA, install
from tests.support import JOKERS, builtin, by_bot

STRATEGIES = {
    "defector": "return 'D'",
    "mirror": "return (['C'] + turn.data)[-1]",
    "grudger": "return 'D' if 'D' in turn.data else 'C'",
    "patient": "return 'D' if turn.data[-2:] == ['D', 'D'] else 'C'",
}


@pytest.mark.slow
def test_by_place_the_defector_wins_with_a_warning_and_by_the_games_default_it_is_last(desk):
    install(desk, "dilemma", DILEMMA)
    bots = [desk.bot(*it) for it in STRATEGIES.items()]
    keys = {"game": "dilemma", "deals": 3, "opening_moves": 0}
    ranking = desk.play(bots, **keys)
    assert (ranking["objective"], ranking["ranking"][0]["bot"]) == ("place", "defector")
    assert "defector does better than" in ranking["warnings"][1]
    assert f"Warning: {ranking['warnings'][1]}" in desk.read("ranking", "run")

    install(desk, "dilemma", f"{DILEMMA}    objective = 'score'")
    assert desk.play(bots, **keys)["objective"] == "place"
    assert "goes on ranking by place, as it began" in desk.stderr
    assert desk.play(bots, out="new", **keys)["objective"] == "score"
    ranking = desk.play(bots, objective="score", **keys)
    assert 'objective was "place" and is now "score"' in desk.stderr
    last = ranking["ranking"][-1]
    assert (last["bot"], last["mean_score"]) == ("defector", pytest.approx((14 + 14 + 18) / 3))
    assert ranking["head_to_head"]["mirror"]["defector"]["mean_score"] == 9
    assert "Verified 36 games" in desk.arena("verify", "run").stdout

    desk.arena("reveal", "run")
    desk.file(bots, objective="place", **keys)
    assert "objective was" in desk.refused("tournament", "t.toml", "--out", "run")


@pytest.mark.slow
def test_a_gauntlet_grades_by_score_in_every_form(desk):
    bots = [builtin("random"), builtin("greedy") | {"baseline": True}]
    grade = desk.play(bots, deals=4, objective="Score")["grades"][0]
    scores = [it["scores"][it["bots"].index("random")] for it in desk.export()]
    assert grade["mean_score"] == grade["against"]["greedy"]["mean_score"] == sum(scores) / 8
    assert grade["score_low"] < grade["mean_score"] < grade["score_high"]
    (row,) = csv.DictReader(desk.read("ranking", "run", "--format", "csv").splitlines())
    assert float(row["mean_score vs greedy"]) == grade["mean_score"]
    assert "The score of each" in desk.read("ranking", "run")


@pytest.mark.slow
def test_python_gets_the_scores_of_the_json(desk):
    bots = [builtin("random"), builtin("greedy")]
    keys = {"game": JOKERS, "deals": 4, "objective": "score", "bots": bots}
    result = arena.run_tournament(keys, desk.path / "run")
    assert (result.objective, result.distinct_games) == ("score", 8)
    assert result["greedy"].score_low == by_bot(desk.ranking())["greedy"]["score_low"]
    assert result.head_to_head["greedy"]["random"].mean_score == result["greedy"].mean_score


@pytest.mark.slow
def test_a_refactoring_is_no_worse_and_a_weaker_bot_is_worse(desk):
    flags = ["--game", JOKERS, "--seed", 1, "--no-worse"]
    said = desk.arena("compare", "greedy", "greedy", *flags).stdout
    assert said.startswith("no worse") and "its true share is above 45%" in said
    said = desk.arena("compare", "greedy", "greedy", *flags, "--objective", "score", "--margin", 1)
    assert "so its true lead is above -1." in said.stdout
    worse = desk.arena("compare", "random", "greedy", *flags, "--format", "json", code=1)
    assert json.loads(worse.stdout)["verdict"] == "worse"


@pytest.mark.slow
@pytest.mark.parametrize(
    ("change", "cause"),
    [
        ("Nim.objective = 'money'", 'objective must be "place" or "score"'),
        ("Nim.score_range = lambda *_: (1, 0)", "two finite numbers in order"),
    ],
)
def test_a_game_that_declares_nonsense_is_refused(desk, change, cause):
    install(desk, "nim", change)
    desk.file([builtin("random", name) for name in "ab"], game="nim")
    assert cause in desk.arena("tournament", "t.toml", code=1).stderr
