"""The engine against figures from an independent prototype. Run with -s to see the measures."""

from collections import Counter
from functools import cache
from statistics import fmean

import pytest

from arena.games.good_joker_bad_joker.cards import NAMES
from bots import random_bot
from bots.good_joker_bad_joker import counter, greedy
from tests.games.good_joker_bad_joker.positions import GAME
from tests.games.playing import random_steps, start, win_share

pytestmark = pytest.mark.slow
GAMES = 10_000
EXPECTED = {2: (17.2, 0.53), 3: (21.3, 0.37), 4: (24.1, 0.29), 7: (34.6, 0.17)}


@cache
def random_games(players, last_card="turn"):
    """The mean turns, the share that seat 0 wins, and the share of each kind of ending."""
    turns, wins, endings = [], [], Counter()
    for seed in range(GAMES):
        state = start(GAME, players, seed, last_card=last_card)
        verb, card, *_ = list(random_steps(state, seed))[-1].split()
        turns.append(state.turns)
        wins.append(state.places()[0] == 1)
        kind = "set" if card[0] == NAMES[state.game_card][0] else "run"
        endings["lay" if verb == "lay" else kind] += 1
    shares = {kind: count / GAMES for kind, count in endings.items()}
    print(f"{players} seats, {last_card}: {fmean(turns):.1f} turns, {fmean(wins):.1%}, {shares}")
    return fmean(turns), fmean(wins), shares


@pytest.mark.parametrize("players", EXPECTED)
def test_random_play_lasts_as_long_and_favours_seat_zero_as_much_as_the_prototype(players):
    turns, wins, _ = random_games(players)
    assert turns == pytest.approx(EXPECTED[players][0], rel=0.03)
    assert wins == pytest.approx(EXPECTED[players][1], abs=0.02)


@pytest.mark.parametrize("players", EXPECTED)
def test_random_games_end_as_in_the_prototype(players):
    *_, endings = random_games(players)
    assert endings == pytest.approx({"lay": 0.92, "set": 0.07, "run": 0.01}, abs=0.02)


def test_with_last_card_laid_a_two_seat_game_is_longer():
    turns, *_ = random_games(2, "laid")
    assert turns == pytest.approx(24, rel=0.03)


def test_with_last_card_laid_greedy_beats_random_as_in_the_prototype():
    share = win_share(GAME, greedy.act, random_bot.act, deals=5000, last_card="laid")
    print(f"greedy, laid: {share:.1%}")
    assert share == pytest.approx(0.68, abs=0.02)


@pytest.mark.parametrize("bot", [greedy.act, counter.RankCounter], ids=["greedy", "counter"])
def test_a_simple_bot_beats_random(bot):
    share = win_share(GAME, bot, random_bot.act, deals=2000)
    print(f"{bot.__module__}: {share:.1%}")
    assert share > 0.55
