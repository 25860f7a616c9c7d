import json
import re
from math import inf
from random import Random
from statistics import fmean

import pytest

from arena.games.registry import load_game
from arena.games.rules import default_rules
from arena.store.reader import read_run
from arena.tools.review.review import decisions_of
from arena.tools.review.valuing import Decision, measure, screen
from tests.games.plugins import install
from tests.support import BUNNIES, JOKERS, ROOT, builtin

COUNTER = (ROOT / "bots/bad_bunnies/counter.py").read_text().partition("if __name__")[0]
TIMID = """
if "pass" in turn.legal and len(turn.view.hand) >= 4 and turn.rng.random() < 0.1:
    turn.note("planted")
    return "pass"
return sound(turn)
"""
IMAGINING = """
def imagine(self, view, rng):
    state = Heap(2, Chance(b""))
    state.left, state.seat = json.loads(view.json)["left"], int(view.text)
    return state

import json
Nim.imagine = imagine
Nim.view = lambda self, state, seat, since: generic_view(str(seat), {"left": state.left})
"""


def review(desk, bot, *flags):
    return json.loads(desk.arena("review", "run", bot, "--format", "json", *flags).stdout)


@pytest.mark.slow
def test_a_planted_habit_tops_the_list_and_the_intervals_hold_on_other_samples(desk):
    bots = [desk.bot("timid", TIMID, f"{COUNTER}\nsound = act"), builtin("counter")]
    desk.play(bots, game=BUNNIES, deals=8)
    found = review(desk, "timid", "--time", "5m", "--moves", 20)
    steps = {game["id"]: game["steps"] for game in desk.export("run", "--steps")}
    planted = ["note" in steps[it["game"]][it["step"]] for it in found["moves"]]
    assert found["reviewed"] == found["decisions"] > 500
    assert sum(planted[:10]) >= 7
    habit = max(found["kinds"], key=lambda it: it["cost"] / it["decisions"])
    assert (habit["action"], habit["low"] > 0) == ("pass", True)

    with read_run(desk.path / "run") as run:
        rules = run.definition.rules()
        moments = (it for record in run.games() for it in decisions_of(rules, record, "timid"))
        decisions = {(it.game, it.step): it.decision for it in moments}
    held = []
    for it in found["moves"]:
        others = (measure(decisions[it["game"], it["step"]], it["best"], inf, p)[0] for p in "abc")
        held.append(it["low"] <= fmean(others) <= it["high"])
    print(f"{found['decisions']} decisions; planted {sum(planted[:10])} of 10; held {sum(held)}")
    assert sum(held) >= 16


@pytest.mark.parametrize("game_id", [BUNNIES, JOKERS])
def test_cards_that_the_seat_could_not_see_change_no_review(game_id):
    game, rng = load_game(game_id), Random(1)
    state = default_rules(game_id, 3).start(b"deal")
    for _ in range(8):
        seat, legal, since = state.seat, tuple(state.legal()), len(state.events)
        twin = game.imagine(game.view(state, seat, since), rng)
        assert game.reveal(twin) != game.reveal(state)
        views = (game.packed_view(state, seat, since), game.packed_view(twin, seat, 0))
        first, second = (screen(Decision(game_id, seat, it, legal, legal[0]), inf) for it in views)
        assert first == second
        state.apply(rng.choice(legal))


@pytest.mark.slow
def test_any_game_with_imagine_is_reviewed_and_its_findings_become_replays(desk):
    install(desk, "nim")
    desk.play([desk.bot("one"), builtin("random")], game="nim", deals=10)
    assert "has no `imagine`" in desk.refused("review", "run", "one")
    install(desk, "nim", IMAGINING)
    worst = review(desk, "one", "--out", "site")["moves"][0]
    assert (worst["action"], worst["best"], worst["cost"]) == ("1", "2", 1)
    page = (desk.path / f"site/replays/{worst['game']}.html").read_text()
    assert f'"{worst["step"]}":"2 was better by 1.0' in page
    said = desk.arena("review", "run", "one").stdout
    assert "the wrong move" in said and "every seat plays at random" in said
    install(desk, "nim", "Nim.imagine = lambda *_: 1 / 0")
    assert "broke in a simulation: Zero" in desk.arena("review", "run", "one", code=1).stderr


@pytest.mark.slow
def test_a_review_that_runs_out_of_time_says_how_far_it_came(desk):
    desk.play([builtin("greedy"), builtin("random")], game=JOKERS, deals=300)
    said = desk.arena("review", "run", "random", "--time", "2s").stdout
    assert re.search(r"Time ran out after [\d,]+ of [\d,]+ decisions", said)
    desk.assert_nothing_left()
