"""Turning samples into costs: rough ones to choose by, and sure ones to report."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from statistics import fmean, pstdev
from time import time
from typing import NamedTuple

from arena.stats.means import MeanCount
from arena.tools.review.decisions import Decision
from arena.tools.review.policy import Policy
from arena.tools.review.samples import Question, Request, Samples

_ERROR = 0.05
_CONTENDERS = 2
"""So many other moves stay in the running after a decision's first look."""


@dataclass(frozen=True)
class Estimate:
    """A rough cost. It has been chosen for being high, so it is never reported."""

    question: Question
    """Its other moves are in order, the best first."""
    cost: float
    spread: float
    """The standard deviation of the cost in one sample."""
    standing: float
    """The value of the move that was made."""

    @property
    def decision(self) -> Decision:
        return self.question.decision

    @property
    def best_only(self) -> Question:
        return Question(self.decision, self.question.others[:1])


class Cost(NamedTuple):
    cost: float
    low: float
    high: float


def estimate(question: Question, samples: Samples) -> Estimate | None:
    if not samples.rows:
        return None
    means = samples.means()
    order = sorted(range(1, len(means)), key=lambda column: -means[column])[:_CONTENDERS]
    ranked = Question(question.decision, tuple(question.labels[column] for column in order))
    gains = samples.gains(order[0])
    return Estimate(ranked, fmean(gains), pstdev(gains), means[0])


def screen(
    policy: Policy, decisions: Sequence[Decision], samples: int, until: float
) -> tuple[list[Estimate], list[Samples]]:
    """Tries every move of each decision. The best is flattered, so it is tried afresh."""
    estimates, taken = [], []

    def look(question: Question, purpose: str) -> Estimate | None:
        taken.append(policy.simulate(Request([question], purpose, samples, until, until)))
        return estimate(question, taken[-1])

    for decision in decisions:
        if time() > until:
            break
        others = tuple(it for it in decision.legal if it != decision.action)
        first = look(Question(decision, others), "screen")
        if first and first.cost > 0 and (second := look(first.best_only, "screen again")):
            first = replace(first, cost=second.cost, spread=second.spread)
        if first:
            estimates.append(first)
    return estimates, taken


def sure_cost(samples: Samples, among: int, scale: tuple[float, float] | None) -> Cost | None:
    """Returns the cost if it is surely above zero.

    The intervals of all `among` measurements hold together with 95% confidence. A spoiled sample
    counts as the worst case for each end, so a bot's faults can hide a finding but not make one.
    """
    if not (gains := samples.gains()):
        return None
    values = [*(scale or ()), *(value for row in samples.rows for value in row)]
    span = max(values) - min(values)

    def interval(spoiled_gain: float) -> tuple[float, float]:
        count = MeanCount(-span, span)
        for gain in [*gains, *[spoiled_gain] * samples.spoiled]:
            count.add_deal(gain, 1)
        mean = count.mean(confidence=1 - _ERROR / among)
        return mean.score_low, mean.score_high

    low, high = interval(-span)[0], interval(span)[1]
    return Cost(fmean(gains), low, high) if low > 0 else None
