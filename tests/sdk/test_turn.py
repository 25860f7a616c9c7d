import json
from random import Random

import numpy as np
import pytest

from arena.sdk.turn import Turn, fill_choice
from arena.wire.v1 import bot_pb2


def choice_for(action):
    fill_choice(choice := bot_pb2.Choice(), Turn(bot_pb2.Turn(), Random(0), 0), action)
    return choice


@pytest.mark.parametrize(
    ("action", "plain"),
    [
        (np.int64(3), 3),
        ({"bid": np.float32(0.5), "on": np.bool_(True)}, {"bid": 0.5, "on": True}),
        ({np.int8(1): (np.eye(2, dtype=int), "x")}, {"1": [[[1, 0], [0, 1]], "x"]}),
        (np.array([{"a": np.uint8(7)}]), [{"a": 7}]),
    ],
)
def test_an_open_action_may_hold_numpys_values(action, plain):
    assert choice_for(action).json == json.dumps(plain, separators=(",", ":"))


@pytest.mark.parametrize("action", [np.complex64(1), [np.int64(1), {2}]])
def test_what_json_cannot_hold_is_still_named(action):
    assert "JSON cannot hold" in choice_for(action).error
