import re
import subprocess
import sys
from collections import Counter
from itertools import chain, count
from random import Random
from types import SimpleNamespace

import pytest

from arena.games.registry import load_game
from arena.games.rules import default_rules
from arena.model.errors import InputError
from arena.sdk.search import State, as_policy, best_label, sampler, viewer
from tests.games.playing import start, turn_of
from tests.support import BUNNIES, JOKERS, ROOT


class Race(State):
    """Seat 1 takes a number, everyone waits, and the number must beat seat 0's hidden one."""

    def __init__(self, hidden=0, waits=0):
        self.hidden = hidden
        self.waits = waits
        self.seat = 1
        self.events = []

    def legal(self):
        return ["wait"] if self.events else ["1", "2", "3", "4", "5", "6", "7", "8"]

    def apply(self, label):
        self.events.append(label)
        self.seat = 0 if len(self.events) <= self.waits else None

    def scores(self):
        return [self.hidden, int(self.events[0])]


def race_turn(legal=None, seconds=60.0):
    """Its clock moves only when a test moves it."""
    legal = legal or Race().legal()
    return SimpleNamespace(legal=legal, seat=1, rng=Random(0), move_time_left=seconds)


def own_score(state, seat):
    return state.scores()[seat]


def test_by_default_the_label_that_wins_most_often_is_chosen():
    turn = race_turn(["2", "8", "5"])
    assert best_label(turn, lambda turn: Race(turn.rng.randint(1, 8), waits=3)) == "8"


def test_by_default_a_shared_place_lies_between_a_loss_and_a_win():
    assert best_label(race_turn(["3", "4"]), lambda turn: Race(4)) == "4"
    assert best_label(race_turn(["4", "5"]), lambda turn: Race(4)) == "5"


def test_a_value_function_replaces_the_places():
    def nearness_to_three(state, seat):
        return -abs(own_score(state, seat) - 3)

    assert best_label(race_turn(), lambda turn: Race(), value=nearness_to_three) == "3"


def test_a_simulation_follows_the_policy_up_to_the_horizon():
    played = set()

    def value(state, seat):
        played.add(tuple(state.events[1:]))
        return 0

    best_label(
        race_turn(),
        lambda turn: Race(waits=10),
        policy=lambda state, rng: "dawdle",
        horizon=lambda state, steps: steps == 3,
        value=value,
    )
    assert played == {("dawdle", "dawdle")}


def simulated(simulations):
    """Each simulation's label and the number of its sample."""
    numbers, seen = count(), []

    def value(state, seat):
        seen.append((state.events[0], state.hidden))
        return own_score(state, seat)

    best_label(race_turn(), lambda turn: Race(next(numbers)), simulations=simulations, value=value)
    return seen


def test_the_budget_goes_mostly_to_the_best_labels():
    tries = Counter(label for label, _ in simulated(240))
    assert tries == {"1": 10, "2": 10, "3": 10, "4": 10, "5": 30, "6": 30, "7": 70, "8": 70}


def test_labels_are_compared_on_the_same_samples():
    seen = simulated(240)
    assert [n for label, n in seen if label == "7"] == [n for label, n in seen if label == "8"]


def test_the_smallest_budget_still_tries_every_label():
    assert {label for label, _ in simulated(1)} == set(Race().legal())


def test_a_budget_of_nothing_is_refused():
    with pytest.raises(ValueError, match="simulations must be at least 1, not 0"):
        simulated(0)


def test_a_single_label_needs_no_sample():
    assert best_label(race_turn(["4"]), None) == "4"


@pytest.mark.parametrize("seconds", [0.02, 0.1, 5.0])
def test_the_clock_ends_a_search_within_the_move_and_the_best_label_so_far_stands(seconds):
    turn = race_turn(seconds=seconds)

    def slow_value(state, seat):
        turn.move_time_left -= 0.001
        return own_score(state, seat)

    assert best_label(turn, lambda turn: Race(), simulations=10**9, value=slow_value) == "8"
    assert 0 < turn.move_time_left < seconds / 4


def test_a_sample_that_the_clock_cut_short_counts_for_no_label():
    turn, calls = race_turn(["1", "2"]), count(1)

    def value(state, seat):
        if next(calls) < 3:
            return own_score(state, seat)
        turn.move_time_left = 0
        return 100

    assert best_label(turn, lambda turn: Race(), value=value) == "2"


def test_the_clock_also_ends_an_endless_simulation_and_then_the_policy_chooses():
    turn = race_turn(seconds=0.1)

    def slow_policy(state, rng):
        turn.move_time_left -= 0.001
        return state.legal()[-1]

    assert best_label(turn, lambda turn: Race(waits=10**6), policy=slow_policy) == "8"
    assert turn.move_time_left > 0


def first_turn(game_id):
    game = load_game(game_id)
    state = start(game, 3)
    while len(state.legal()) == 1:
        state.apply(state.legal()[0])
    return turn_of(game.view(state, state.seat, 0), state.legal(), Random(0))


@pytest.mark.parametrize("game_id", ["bad-bunnies", "good-joker-bad-joker"])
def test_samples_fit_the_turn_differ_from_each_other_and_follow_its_generator(game_id):
    game, sample, turn = load_game(game_id), sampler(game_id), first_turn(game_id)
    first, second, again = sample(turn), sample(turn), sample(first_turn(game_id))
    assert (first.seat, list(first.legal())) == (turn.seat, turn.legal)
    assert game.reveal(again) == game.reveal(first) != game.reveal(second)


@pytest.mark.parametrize("game_id", ["bad-bunnies", "good-joker-bad-joker"])
def test_the_defaults_search_a_game_that_the_bot_knows_nothing_of(game_id):
    turn = first_turn(game_id)
    assert best_label(turn, sampler(game_id), simulations=10) in turn.legal


def test_a_sampler_names_an_unknown_game_before_any_turn():
    with pytest.raises(InputError, match="did you mean 'bad-bunnies'"):
        sampler("bad-bunny")


def test_a_sampler_refuses_a_turn_of_another_game():
    with pytest.raises(ValueError, match="this sampler is for 'bad-bunnies'"):
        sampler("bad-bunnies")(first_turn("good-joker-bad-joker"))


def test_rules_are_loaded_by_a_sampler_and_not_by_importing_the_sdk():
    script = """
import sys, arena.sdk
print("arena.games" in sys.modules)
from arena.sdk.search import sampler
print("arena.games.bad_bunnies" in sys.modules)
sampler("bad-bunnies")
print("arena.games.bad_bunnies" in sys.modules)
"""
    printed = subprocess.check_output([sys.executable, "-c", script], text=True, timeout=60)
    assert printed.split() == ["False", "False", "True"]


def positions(game_id):
    """Yields the turns of a random game, each with the real state."""
    game, rng = load_game(game_id), Random(3)
    state = default_rules(game_id, 3).start(b"deal")
    while state.seat is not None:
        view = game.view(state, state.seat, len(state.events))
        yield SimpleNamespace(view=view, rng=rng, seat=state.seat, legal=state.legal()), state
        state.apply(rng.choice(state.legal()))


@pytest.mark.parametrize("game_id", [BUNNIES, JOKERS])
def test_the_view_of_a_sample_is_all_that_the_seat_knew(game_id):
    sample, view, asked = sampler(game_id), viewer(game_id), []
    policy = as_policy(game_id, lambda turn: asked.append(turn) or turn.legal[-1])
    for turn, _ in positions(game_id):
        state = sample(turn)
        assert view(state, turn.seat) == turn.view
        assert policy(state, turn.rng) == turn.legal[-1]
        seen = [(it.view, it.seat, it.legal) for it in asked]
        assert seen == [(turn.view, turn.seat, list(turn.legal))] * (len(turn.legal) > 1)
        asked.clear()


@pytest.mark.parametrize(
    ("game_id", "title"), [(BUNNIES, "Bad Bunnies"), (JOKERS, "Good Joker Bad Joker")]
)
def test_a_sample_has_the_members_that_the_docs_list_as_they_really_were(game_id, title):
    table = (
        (ROOT / "docs/search.md").read_text().split(f"| {title} | Meaning |")[1].split("\n\n")[0]
    )
    rows = [row.split("|")[1:3] for row in table.splitlines()[2:]]
    known = [re.findall(r"`(\w+)", names) for names, meaning in rows if "Hidden" not in meaning]
    assert len(known) >= 4
    for turn, real in positions(game_id):
        state = sampler(game_id)(turn)
        assert f'`"{state.phase}"`' in table
        for name in chain(*known):
            assert getattr(state, name) == getattr(real, name), name
        own = [
            it.hand(turn.seat) if game_id == BUNNIES else it.hands[turn.seat]
            for it in (state, real)
        ]
        assert own[0] == own[1]


def test_the_examples_of_the_docs_run():
    blocks = re.findall(r"(?s)```python\n(.*?)```", (ROOT / "docs/search.md").read_text())
    exec(blocks[1], jokers := {})
    turn, real = next(positions(JOKERS))
    assert jokers["few_cards"](sampler(JOKERS)(turn), 1) == -len(real.hands[1])
    exec(blocks[2], bunnies := {})
    turn, _ = next(positions(BUNNIES))
    turn.move_time_left = 60
    assert bunnies["act"](turn) in turn.legal
