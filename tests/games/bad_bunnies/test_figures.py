"""The engine against figures from an independent prototype. Run with -s to see the measures."""

import pytest

from bots import random_bot
from bots.bad_bunnies import counter, greedy
from tests.games.bad_bunnies.positions import GAME
from tests.games.playing import random_steps, start, win_share

pytestmark = pytest.mark.slow
GAMES = 2000


@pytest.mark.parametrize(("players", "expected"), [(2, 170), (3, 218), (4, 257), (6, 309)])
def test_random_play_has_as_many_decisions_and_rounds_as_the_prototype(players, expected):
    decisions = rounds = 0
    for seed in range(GAMES):
        state = start(GAME, players, seed)
        decisions += sum(len(state.legal()) > 1 for _ in random_steps(state, seed))
        rounds += state.round + 1
    print(f"{players} seats: {decisions / GAMES:.1f} decisions, {rounds / GAMES:.1f} rounds")
    assert decisions / GAMES == pytest.approx(expected, rel=0.03)
    if players == 2:
        assert rounds / GAMES == pytest.approx(24.3, rel=0.03)


@pytest.mark.parametrize("bot", [greedy, counter])
def test_a_simple_bot_wins_nearly_every_game_against_random(bot):
    share = win_share(GAME, bot.act, random_bot.act, deals=500)
    print(f"{bot.__name__}: {share:.1%}")
    assert share > 0.95
