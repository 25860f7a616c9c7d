"""The built-in search bots, played in process."""

from random import Random

import pytest

from arena.games.good_joker_bad_joker.cards import rank_of
from arena.games.good_joker_bad_joker.rules import Dealt
from arena.games.interface.game import Observer
from arena.games.registry import load_game
from bots import random_bot
from bots.bad_bunnies import greedy as bunnies_greedy
from bots.bad_bunnies import search as bunnies
from bots.good_joker_bad_joker import search as jokers
from tests.games.bad_bunnies import positions as bunnies_positions
from tests.games.good_joker_bad_joker import positions as jokers_positions
from tests.games.playing import TABLES, play, play_bots, random_steps, start, turn_of, win_share

BOTS = {"bad-bunnies": bunnies.act, "good-joker-bad-joker": jokers.Searcher}
SHORT = {"bad-bunnies": {"target_score": 15}, "good-joker-bad-joker": {}}


@pytest.fixture
def small_budgets(monkeypatch):
    monkeypatch.setattr(bunnies, "SIMULATIONS", 10)
    monkeypatch.setattr(jokers, "SIMULATIONS", 10)


@pytest.mark.usefixtures("small_budgets")
@pytest.mark.parametrize(("game_id", "players"), [it for it in TABLES if it[0] in BOTS])
def test_a_search_bot_plays_legally_and_reproducibly_at_every_table_size(game_id, players):
    bots = [*[random_bot.act] * (players - 1), BOTS[game_id]]
    first, second = (play_bots(load_game(game_id), bots, **SHORT[game_id]) for _ in range(2))
    assert first.events == second.events


@pytest.mark.parametrize("game_id", BOTS)
def test_a_search_bot_plays_legally_with_no_time_at_all(game_id):
    assert 1 in play_bots(load_game(game_id), [BOTS[game_id]] * 2, move_ms=0).places()


def test_the_bunnies_bot_spends_a_joker_to_take_a_pile_that_wins_the_game():
    state = bunnies_positions.table("4 7", "", top="13 double", target_score=2)
    view = bunnies_positions.GAME.view(state, 0, 0)
    assert bunnies.act(turn_of(view, state.legal(), Random(0))).startswith("7")


def jokers_turn(state, *labels):
    state.events.append(Dealt(tuple(map(tuple, state.hands)), state.game_card))
    play(state, *labels)
    return turn_of(jokers_positions.GAME.view(state, state.seat, 0), state.legal(), Random(0))


def test_the_jokers_bot_throws_all_that_it_needs_to_go_out():
    turn = jokers_turn(jokers_positions.table("3H 4H 5H JK", "9S"))
    assert jokers.Searcher().act(turn) == "throw 3H 4H 5H JK"


def test_the_jokers_bot_seldom_guesses_a_rank_that_the_next_seat_failed_to_throw():
    turn = jokers_turn(jokers_positions.table("4C 6D 8S TS QD", "9S 9D 5C"), "draw", "lay 4C")
    bot = jokers.Searcher()
    bot.watch(turn.view)

    def twos_dealt(sample):
        return sum(rank_of(card) == 1 for _ in range(300) for card in sample(turn).hands[0])

    assert twos_dealt(bot.guess) < twos_dealt(jokers.sample) / 3


@pytest.mark.parametrize("players", [2, 3, 7])
def test_the_jokers_bot_guesses_states_with_the_right_cards_and_hand_sizes(players):
    game = jokers_positions.GAME
    for seed in range(15):
        state = start(game, players, seed, decks=1, last_card="laid")
        observer, bot = Observer(game, state, players), jokers.Searcher()
        for _ in random_steps(state, seed):
            if state.seat == 0:
                turn = turn_of(observer.view(0), state.legal(), Random(seed))
                bot.watch(turn.view)
                guess = bot.guess(turn)
                assert (guess.hands[0], guess.scores()) == (state.hands[0], state.scores())
                assert jokers_positions.all_cards(guess) == jokers_positions.all_cards(state)


@pytest.mark.slow
def test_the_bunnies_bot_beats_greedy():
    assert win_share(bunnies_positions.GAME, bunnies.act, bunnies_greedy.act, deals=8) > 0.7
