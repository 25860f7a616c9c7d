"""Valuing the moves of one decision. It is given the seat's view, and nothing hidden."""

from collections.abc import Sequence
from dataclasses import dataclass
from hashlib import sha256
from random import Random
from statistics import fmean
from time import time
from typing import Any, NamedTuple

from arena.games.guards.errors import call
from arena.games.guards.game import unguarded
from arena.games.registry import load_game
from arena.stats.means import MeanCount

SCREENING_SAMPLES = 24
CLOSER_SAMPLES = 300
FINAL_SAMPLES = 2000
_FEWEST_SAMPLES = 4


@dataclass(frozen=True)
class Decision:
    game_id: str
    seat: int
    view: bytes
    legal: tuple[str, ...]
    action: str


class Alternative(NamedTuple):
    """What another move would have gained."""

    best: str
    cost: float
    standing: float
    """The value of the move that was made."""


def screen(decision: Decision, deadline: float) -> Alternative:
    """The move that looks best on a few samples is flattered, so its gain comes from fresh ones."""
    first = look_closer(decision, deadline, SCREENING_SAMPLES)
    if first.best == decision.action:
        return first
    gains = _gains(decision, first.best, "check", SCREENING_SAMPLES, deadline)
    return first._replace(cost=fmean(gains))


def look_closer(decision: Decision, deadline: float, samples: int = CLOSER_SAMPLES) -> Alternative:
    labels = [decision.action, *(it for it in decision.legal if it != decision.action)]
    rows = _values(decision, labels, f"all {samples}", samples, deadline)
    means = [fmean(column) for column in zip(*rows, strict=True)]
    return Alternative(labels[means.index(max(means))], max(means) - means[0], means[0])


def measure(
    decision: Decision, best: str, deadline: float, purpose: str = "final"
) -> tuple[float, float, float]:
    """Returns the gain of `best` with its 95% interval, on samples that chose nothing."""
    gains = _gains(decision, best, purpose, FINAL_SAMPLES, deadline)
    count = MeanCount(min(0, *gains), max(0, *gains))
    for gain in gains:
        count.add_deal(gain, 1)
    mean = count.mean()
    return mean.mean_score, mean.score_low, mean.score_high


def screen_all(decisions: Sequence[Decision], deadline: float) -> list[Alternative]:
    """Works through the decisions until the deadline."""
    return [screen(decision, deadline) for decision in decisions if time() < deadline]


def _gains(decision: Decision, best: str, *budget: Any) -> list[float]:
    return [other - own for own, other in _values(decision, [decision.action, best], *budget)]


def _values(
    decision: Decision, labels: Sequence[str], purpose: str, samples: int, deadline: float
) -> list[list[float]]:
    """Returns a row for each sample. All the labels meet the same one, so that its luck cancels."""
    game = unguarded(load_game(decision.game_id))
    view = game.view_type.FromString(decision.view)
    rng = Random(sha256(purpose.encode() + decision.view).digest())

    def sample() -> list[float]:
        state = game.imagine(view, rng)
        return [
            float(game.simulation.play_on(state.copy(), label, decision.seat, rng))
            for label in labels
        ]

    rows: list[list[float]] = []
    while len(rows) < samples and (len(rows) < _FEWEST_SAMPLES or time() < deadline):
        rows.append(call(decision.game_id, "broke in a simulation", sample))
    return rows
