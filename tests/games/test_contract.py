from itertools import count

import pytest
from google.protobuf.wrappers_pb2 import StringValue

from arena.games import contract
from arena.games.contract import ContractError, check_contract
from arena.games.interface import Game, State
from arena.games.registry import load_game
from tests.games.playing import TABLES


@pytest.mark.parametrize(("game_id", "players"), TABLES)
def test_every_registered_game_keeps_the_contract(game_id, players):
    game = load_game(game_id)
    assert check_contract(game, players, game.options_type(), games=1, twins=5) > 0


@pytest.mark.slow
@pytest.mark.parametrize(("game_id", "players"), TABLES)
def test_every_registered_game_keeps_the_contract_over_many_games(game_id, players):
    game = load_game(game_id)
    assert check_contract(game, players, game.options_type(), games=4, seed=1) > 0


class Bets(State):
    """Each seat holds a secret card and makes a secret bet; then all is shown."""

    def __init__(self, chance):
        self.cards = chance.shuffle("deal", 4)[:2]
        self.bets = []
        self.seat = 0
        self.events = []

    def legal(self):
        return ["high", "low"]

    def apply(self, label):
        self.bets.append(label)
        self.seat = 1 if len(self.bets) == 1 else None

    def scores(self):
        return self.cards if self.seat is None else [0, 0]


class Honest(Game):
    state_type = Bets

    def settle(self, players, options):
        return options

    def start(self, players, options, chance):
        return self.state_type(chance)

    def known_to(self, state, seat):
        return (state.cards, list(state.bets)) if state.seat is None else state.cards[seat]

    def view(self, state, seat, since):
        return StringValue(value=f"{self.known_to(state, seat)} {self.leak(state)}")

    def leak(self, state):
        return None

    def reveal(self, state):
        return {"cards": state.cards}

    def narrate(self, view):
        return [view.value]

    def imagine(self, view, rng):
        raise NotImplementedError


def honest_but(**state_methods):
    game = Honest()
    game.state_type = type("Flawed", (Bets,), state_methods)
    return game


def assert_broken(game, promise):
    with pytest.raises(ContractError, match=promise):
        check_contract(game, 2, None)


def test_an_honest_game_passes():
    assert check_contract(Honest(), 2, None) > 0


def test_a_view_that_leaks_a_hidden_card_fails():
    game = Honest()
    game.leak = lambda state: state.cards[1]
    assert_broken(game, "seat 0 is sent something hidden")


def test_a_view_that_leaks_a_pending_choice_fails():
    game = Honest()
    game.leak = lambda state: state.bets
    assert_broken(game, "before step 1, seat 1 is sent something hidden")


def test_labels_that_leak_a_hidden_card_fail():
    game = honest_but(legal=lambda self: ["high", "low"][:: 1 if self.cards[1] < 2 else -1])
    assert_broken(game, "seat 0 is sent something hidden")


def test_scores_that_leak_a_hidden_card_fail():
    assert_broken(honest_but(scores=lambda self: self.cards), "is sent something hidden")


def test_a_game_that_never_ends_fails(monkeypatch):
    monkeypatch.setattr(contract, "MAX_STEPS", 1000)
    assert_broken(honest_but(apply=lambda self, label: None), "had not ended after 1,000 steps")


def test_a_game_that_does_not_replay_fails():
    game, calls = Honest(), count()
    game.leak = lambda state: next(calls)
    assert_broken(game, "did not give the same game")


@pytest.mark.parametrize("labels", [[], ["high", "high"]])
def test_a_step_with_no_labels_or_one_twice_fails(labels):
    assert_broken(honest_but(legal=lambda self: labels), "no labels, or one twice")


def test_a_step_for_a_seat_that_does_not_exist_fails():
    assert_broken(honest_but(apply=lambda self, label: setattr(self, "seat", 2)), "seat 2")


@pytest.mark.parametrize("places", [[0, 1], [2, 2], [1, 3], [1]])
def test_malformed_places_fail(places):
    assert_broken(honest_but(places=lambda self: places), "places must")


@pytest.mark.parametrize("game_id", ["bad-bunnies", "good-joker-bad-joker"])
def test_a_card_game_that_sends_a_seat_its_rivals_events_fails(game_id):
    class Leaky(type(load_game(game_id))):
        def packed_view(self, state, seat, since):
            rivals = self.view_type.FromString(super().packed_view(state, 1 - seat, since))
            leak = self.view_type(events=rivals.events).SerializeToString()
            return super().packed_view(state, seat, since) + leak

    with pytest.raises(ContractError, match="is sent something hidden"):
        check_contract(Leaky(), 2, Leaky.options_type())
