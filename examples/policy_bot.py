"""Plays the linear policy in the policy.npz beside it, which train_policy.py writes."""

from pathlib import Path

import numpy as np

from arena.sdk import Turn, serve_batch
from arena.sdk.encoding import Encoder

with np.load(Path(__file__).with_name("policy.npz")) as saved:
    GAME, WEIGHTS, BIAS = str(saved["game"]), saved["weights"], saved["bias"]
ENCODER = Encoder(GAME)


def act(turns: list[Turn]) -> list[str]:
    seen = [ENCODER.observe(turn.view) for turn in turns]
    logits = np.stack([it["observation"] for it in seen]) @ WEIGHTS + BIAS
    best = np.where([it["action_mask"] for it in seen], logits, -np.inf).argmax(axis=1)
    return [ENCODER.label(turn, action) for turn, action in zip(turns, best, strict=True)]


serve_batch(act, games=[GAME])
