import random
from itertools import count
from random import Random

import pytest

from arena.games import Game, State, generic_view
from arena.games.checks.contract import (
    ContractError,
    GameSetup,
    check_ending,
    check_replay,
    check_secrets,
    check_showing,
    repeated_draw,
)
from arena.games.guards.game import GuardedGame
from arena.games.registry import load_game
from tests.games.playing import TABLES


def check_contract(game, players=2, *, games=3, twins=40, seed=0):
    """Returns how often a view was compared across a secret."""
    table = GameSetup(game, players, game.settle(players, game.options_type()))
    rng = Random(seed)
    for _ in range(games):
        check_replay(table, rng)
    return sum(check_secrets(table, rng, twins) for _ in range(games))


@pytest.mark.parametrize(("game_id", "players"), TABLES)
def test_every_registered_game_keeps_the_contract(game_id, players):
    game = load_game(game_id)
    assert check_contract(game, players, games=1, twins=5) > 0
    guarded = GameSetup(
        GuardedGame(game_id, game), players, game.settle(players, game.options_type())
    )
    assert check_ending(guarded, Random(0)) > 0


@pytest.mark.slow
@pytest.mark.parametrize(("game_id", "players"), TABLES)
def test_every_registered_game_keeps_the_contract_over_many_games(game_id, players):
    game = load_game(game_id)
    assert check_contract(game, players, games=4, seed=1) > 0
    guarded = GameSetup(
        GuardedGame(game_id, game), players, game.settle(players, game.options_type())
    )
    assert check_showing(guarded, Random(0)) > 0


DRAWS = {
    "shuffle": lambda chance: chance.shuffle("deal", 4)[:2],
    "roll": lambda chance: [chance.roll(f"die {seat}", 4) - 1 for seat in (0, 1)],
    "pick": lambda chance: [chance.pick(f"lot {seat}", [5, 0, 1, 2]) for seat in (0, 1)],
}


class Bets(State):
    """Each seat holds a secret card and makes a secret bet; then all is shown."""

    def __init__(self, cards):
        self.cards = cards
        self.bets = []
        self.seat = 0

    def legal(self):
        return ["high", "low"]

    def apply(self, label):
        self.bets.append(label)
        self.seat = 1 if len(self.bets) == 1 else None

    def scores(self):
        return self.cards if self.seat is None else [0, 0]


class Honest(Game):
    def __init__(self, draw=DRAWS["shuffle"], leak=lambda state: None, **state_methods):
        self.draw, self.leak = draw, leak
        self.state_type = type("Flawed", (Bets,), state_methods)

    def start(self, players, options, chance):
        return self.state_type(self.draw(chance))

    def known_to(self, state, seat):
        return (state.cards, state.bets) if state.seat is None else state.cards[seat]

    def view(self, state, seat, since):
        return generic_view(data=[self.known_to(state, seat), self.leak(state)])


def assert_broken(game, promise):
    with pytest.raises(ContractError, match=promise):
        check_contract(GuardedGame("bets", game))


@pytest.mark.parametrize("kind", DRAWS)
def test_an_honest_game_passes(kind):
    assert check_contract(Honest(DRAWS[kind])) > 0


@pytest.mark.parametrize("kind", DRAWS)
def test_a_view_that_leaks_any_kind_of_draw_fails(kind):
    game = Honest(DRAWS[kind], leak=lambda state: state.cards[1])
    assert_broken(game, f"seat 0 is sent something hidden: it can learn of the {kind} .* its view")


def test_a_view_that_leaks_a_pending_choice_fails():
    game = Honest(leak=lambda state: state.bets)
    assert_broken(game, "before step 1, seat 1 is sent something hidden: .* whether seat 0 chose")


def test_labels_that_leak_a_hidden_card_fail():
    game = Honest(legal=lambda self: ["high", "low"][:: 1 if self.cards[1] < 2 else -1])
    assert_broken(game, "seat 0 is sent something hidden: .* from its labels")


def test_scores_that_leak_a_hidden_card_fail():
    assert_broken(Honest(scores=lambda self: self.cards), "from the scores")


def test_final_scores_may_tell_what_was_hidden():
    game = Honest()
    game.known_to = lambda state, seat: state.cards[seat]
    assert check_contract(game) > 0


def test_a_leak_is_found_though_known_to_gives_a_list_that_changes_later():
    def apply(self, label):
        Bets.apply(self, label)
        self.log.append(self.seat)

    def begin(self, cards):
        Bets.__init__(self, cards)
        self.log = []

    game = Honest(leak=lambda state: state.cards[1], __init__=begin, apply=apply)
    game.known_to = lambda state, seat: (state.cards[seat], state.log)
    assert_broken(game, "is sent something hidden")


def test_a_game_that_does_not_replay_fails():
    calls = count()
    assert_broken(Honest(leak=lambda state: next(calls)), "did not give the same game")


def test_a_game_that_uses_random_fails_even_where_it_shows_in_no_game():
    assert_broken(Honest(leak=lambda state: random.random() < 0), "uses the module `random`")


def test_a_view_that_changes_the_state_fails():
    game = Honest(leak=lambda state: state.cards.append(state.cards.pop() + 1))
    assert_broken(game, "did not give the same game")


def test_games_that_share_a_list_fail():
    shared = []

    def begin(self, cards):
        Bets.__init__(self, cards)
        shared.clear()
        self.bets = shared

    assert_broken(Honest(__init__=begin), "did not give the same game")


def test_a_name_that_is_drawn_twice_is_found():
    twice = Honest(lambda chance: [chance.roll("die", 6), chance.roll("die", 6)])
    assert repeated_draw(GameSetup(twice, 2, None), Random(0)) == ("roll", "die")
    assert repeated_draw(GameSetup(Honest(DRAWS["roll"]), 2, None), Random(0)) is None


@pytest.mark.parametrize("game_id", ["bad-bunnies", "good-joker-bad-joker"])
def test_a_card_game_that_sends_a_seat_its_rivals_events_fails(game_id):
    class Leaky(type(load_game(game_id))):
        def packed_view(self, state, seat, since):
            own, rivals = (
                super(Leaky, self).packed_view(state, it, since) for it in (seat, 1 - seat)
            )
            view = self.view_type.FromString(own)
            view.events.extend(self.view_type.FromString(rivals).events)
            return view.SerializeToString()

    with pytest.raises(ContractError, match="is sent something hidden"):
        check_contract(Leaky())
