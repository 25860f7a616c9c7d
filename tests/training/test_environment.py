import copy
import pickle
import subprocess
import sys
from random import Random

import numpy as np
import pytest
from pettingzoo.test import api_test, seed_test
from pettingzoo.utils.wrappers import TerminateIllegalWrapper

import arena
from arena.games.registry import load_game
from arena.training import env
from tests.support import BUNNIES, JOKERS, slow_except

TABLES = [(game, players) for game in (BUNNIES, JOKERS) for players in (2, 4)]


def play(game, seed=0):
    """Plays on at random, and yields each agent with `last()` before it steps."""
    rng = Random(seed)
    for agent in game.agent_iter():
        seen, _, over, *_ = last = game.last()
        yield agent, *last
        game.step(None if over else rng.choice(np.flatnonzero(seen["action_mask"])))


def history(game):
    return [(agent, seen["observation"].tolist(), reward) for agent, seen, reward, *_ in play(game)]


def started(*arguments, seed=0, **keys):
    game = env(*arguments, **keys)
    game.reset(seed=seed)
    return game


# The first is for every environment with a mask, and the second for the mask of a finished game.
# The third is for the garbage of other tests, which may be collected during this one.
@pytest.mark.filterwarnings("error", "ignore:Observation (is not a Num|space for each agent prob)")
@pytest.mark.filterwarnings("ignore:Action mask numpy array is all zeros")
@pytest.mark.filterwarnings("ignore::ResourceWarning")
@pytest.mark.parametrize(("game", "players"), TABLES)
def test_pettingzoo_accepts_the_environment(game, players):
    api_test(env(game, players), num_cycles=200)
    seed_test(lambda: env(game, players), num_cycles=200)


@pytest.mark.parametrize(
    "table",
    slow_except(
        [
            (BUNNIES, 6, {"hand_size": 1, "target_score": 3}),
            (BUNNIES, 2, {"hand_size": 30, "target_score": 1, "card_counts": [0] * 12 + [60]}),
            (JOKERS, 2, {"decks": 8, "hand_size": 60, "turn_limit": 30}),
            (JOKERS, 7, {"decks": 1, "last_card": "laid", "turn_limit": 100}),
            (JOKERS, 2, {"hand_size": 1}),
        ],
        (BUNNIES, 6, {"hand_size": 1, "target_score": 3}),
        (JOKERS, 2, {"hand_size": 1}),
    ),
    ids=str,
)
def test_odd_options_stay_within_the_spaces_and_no_forced_move_is_asked(table):
    game = started(table[0], table[1], options=table[2])
    for seed in range(15):
        game.reset()
        assert not any(game.terminations.values())
        for agent, seen, _, over, truncated, _ in play(game, seed):
            assert game.observation_space(agent).contains(seen) and not truncated
            assert seen["action_mask"].sum() == len(game.legal())
            assert len(game.legal()) == 0 if over else len(game.legal()) >= 2


def test_the_only_reward_is_rivals_beaten_less_rivals_ahead_as_a_share():
    game, rewarded = started(JOKERS, 4), set()
    for seed in range(15):
        game.reset()
        steps = list(play(game, seed))
        assert {reward for _, _, reward, over, *_ in steps if not over} == {0}
        ends = [(reward, info) for _, _, reward, over, _, info in steps if over]
        scores = [info["score"] for _, info in ends]
        for reward, info in ends:
            ahead = sum(score > info["score"] for score in scores)
            behind = sum(score < info["score"] for score in scores)
            assert reward == pytest.approx((behind - ahead) / 3) and info["place"] == ahead + 1
            rewarded.add(round(3 * reward))
    assert {3, -3, 0} <= rewarded


def test_a_seed_starts_a_series_of_different_deals():
    def series(seed):
        game = started(JOKERS, seed=seed)
        first = history(game)
        game.reset()
        return first, history(game)

    assert series(1) == series(np.int64(1))
    assert len({str(it) for seed in (1, 2, None, None) for it in series(seed)}) == 8


@pytest.mark.parametrize(("game_id", "players"), TABLES)
def test_an_observation_stays_the_same_when_hidden_cards_change(game_id, players):
    game, rules, rng = started(game_id, players), load_game(game_id), Random(0)
    twin, changed = started(game_id, players).unwrapped, 0
    for agent, seen, _, over, *_ in play(game):
        if over:
            break
        state = game.unwrapped._state
        twin._state = rules.imagine(game.view(agent), rng)
        twin._state.events = state.events
        twin._told, twin._packed = game.unwrapped._told, {}
        np.testing.assert_equal(twin.observe(agent), seen)
        changed += rules.reveal(twin._state) != rules.reveal(state)
    assert changed >= 10


def test_a_pending_choice_to_keep_or_ditch_stays_hidden():
    game = started(BUNNIES)
    next(it for it in play(game) if it[0] == "player_0" and "keep" in game.legal())
    twin = copy.deepcopy(game)
    game.step(game.legal()["keep"])
    twin.step(twin.legal()["ditch"])
    assert game.agent_selection == "player_1" and "keep" in game.legal()
    np.testing.assert_equal(game.last(), twin.last())


def test_looking_at_any_agent_changes_nothing():
    plain, watched = started(JOKERS, 3), started(JOKERS, 3)
    for ours, theirs in zip(play(plain), play(watched), strict=True):
        np.testing.assert_equal(ours, theirs)
        for agent in watched.possible_agents:
            watched.view(agent).Clear()
            mask = watched.observe(agent)["action_mask"]
            assert mask.any() == (agent == theirs[0] and not theirs[3])


@pytest.mark.parametrize("action", [0, -1, 40, None])
def test_an_illegal_action_is_refused_and_the_game_goes_on(action):
    game = started(BUNNIES)
    with pytest.raises(ValueError, match=r"not legal; the mask allows \[|must act"):
        game.step(action)
    assert history(game) == history(started(BUNNIES))


def test_pettingzoo_can_make_an_illegal_action_a_loss():
    game = TerminateIllegalWrapper(env(BUNNIES), illegal_reward=-1)
    game.reset(seed=0)
    game.last()
    game.step(0)
    assert {agent: reward for agent, _, reward, *_ in play(game)} == {"player_0": -1, "player_1": 0}


@pytest.mark.parametrize("game", [BUNNIES, JOKERS])
def test_a_pickled_environment_plays_on_alike(game):
    original = started(game, options={"hand_size": 3})
    assert history(pickle.loads(pickle.dumps(original))) == history(original)


def test_rendering_tells_the_selected_agent_what_it_has_seen(capsys):
    text = started(BUNNIES, render_mode="ansi").render()
    assert " ".join(map(str, started(BUNNIES).view("player_0").hand)) in text
    assert not capsys.readouterr().out
    started(BUNNIES, render_mode="human")
    assert capsys.readouterr().out == f"{text}\n"


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        ({"game": "bad-bunny"}, "did you mean 'bad-bunnies'"),
        ({"game": "openspiel:kuhn_poker"}, "has no encoding for training; these have: bad-bun"),
        ({"players": 9}, "players: Bad Bunnies takes 2 to 6 players, not 9"),
        ({"players": "2"}, "players: expected a whole number"),
        ({"options": {"target": 3}}, "options.target: unknown key; did you mean 'target_score'"),
        ({"options": {"hand_size": 0}}, "options.hand_size: must be from 1 to 100"),
        ({"options": {"hand_size": 99}}, "options.hand_size: 2 hands of 99 need 198 cards"),
        ({"render_mode": "rgb_array"}, "render_mode: unknown value"),
    ],
)
def test_a_wrong_argument_is_named(arguments, cause):
    with pytest.raises(arena.InputError, match=cause):
        env(**{"game": BUNNIES, **arguments})


def test_a_missing_extra_says_how_to_install_it():
    script = (
        "import sys, arena; sys.modules['pettingzoo'] = None; arena.training.env('bad-bunnies')"
    )
    said = subprocess.run([sys.executable, "-c", script], capture_output=True, text=True).stderr
    assert 'pip install ".[training]"' in said.splitlines()[-1]
