import json
import subprocess
import sys

import numpy as np
import pytest

import arena
from arena.games.registry import load_game
from arena.sdk.encoding import Encoder
from arena.store.reader import read_run
from tests.games.playing import start, turn_of
from tests.support import BUNNIES, JOKERS

# It prints each array that it is given, and plays at random by action number.
WITNESS = """
import json
from arena.sdk.encoding import Encoder
encoder = Encoder("{game}")

def choose(turn):
    before = set(sys.modules)
    seen = encoder.observe(turn.view)
    action = turn.rng.choice(seen["action_mask"].nonzero()[0])
    label = encoder.label(turn, action)
    assert set(sys.modules) == before, "a move paid for an import"
    assert not [name for name in before if name.endswith(".rules") or "pettingzoo" in name]
    print(json.dumps([seen["observation"].tolist(), seen["action_mask"].tolist(), int(action)]))
    return label
"""


@pytest.mark.slow
@pytest.mark.parametrize("table", [(JOKERS, 2), (JOKERS, 4), (BUNNIES, 3)], ids=str)
def test_a_tournament_the_environment_and_the_export_give_the_very_same_arrays(desk, table):
    game_id, players = table
    before, names = WITNESS.format(game=game_id), "abcd"[:players]
    bots = [desk.bot(name, "return choose(turn)", before) for name in names]
    options = {"target_score": 15} if game_id == BUNNIES else {}
    desk.play(bots, game=game_id, players=players, deals=1, options=options)
    assert not desk.faults()
    with read_run(desk.path / "run") as run:
        deals = [record.deal for record in run.games()]

    encoder, trained = Encoder(game_id), {name: [] for name in names}
    env = arena.training.env(game_id, players, options=options).unwrapped
    for deal, game in zip(deals, desk.export("run", "--views"), strict=True):
        env._start(deal)
        for turn in game["turns"]:
            view = encoder.parse(turn["view"])
            action = encoder.actions(view)[turn["legal"].index(turn["action"])]
            seen = env.last()[0]
            assert env.agent_selection == f"player_{turn['seat']}"
            assert list(env.legal()) == turn["legal"]
            np.testing.assert_equal(encoder.observe(view), seen)
            arrays = [seen["observation"].tolist(), seen["action_mask"].tolist()]
            trained[game["bots"][turn["seat"]]].append([*arrays, action])
            env.step(action)
        assert [env.infos[agent]["place"] for agent in env.agents] == game["places"]
        assert [env.view(agent) for agent in env.agents] == list(
            map(encoder.parse, game["last_views"])
        )
    for name in names:
        assert trained[name] and sorted(map(json.loads, desk.printed(name))) == sorted(
            trained[name]
        )


def test_the_encoder_says_what_is_wrong_with_a_view_or_an_action():
    game = load_game(BUNNIES)
    state = start(game)
    turn = turn_of(game.view(state, 0, 0), state.legal(), None)
    with pytest.raises(ValueError, match=r"action 0 is not legal; the mask allows \[\d"):
        Encoder(BUNNIES).label(turn, np.int64(0))
    with pytest.raises(TypeError, match=r"takes .*joker.v1.View, not .*bunnies.v1.View"):
        Encoder(JOKERS).observe(turn.view)
    with pytest.raises(TypeError, match="not Turn"):
        Encoder(BUNNIES).observe(turn)


def test_importing_arena_loads_nothing():
    script = (
        "import sys; before = set(sys.modules); import arena; print(*set(sys.modules) - before)"
    )
    assert subprocess.check_output([sys.executable, "-c", script], text=True).split() == ["arena"]
