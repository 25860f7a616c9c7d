"""The points that a teacher's thresholds give each bot of a gauntlet."""

from collections.abc import Sequence
from dataclasses import dataclass
from math import fsum, inf

from arena.config.grading_keys import Threshold
from arena.results.ranking import Ranking


@dataclass(frozen=True)
class Mark:
    """One bot's result at one threshold."""

    threshold: Threshold
    value: float
    low: float
    high: float

    @property
    def is_met(self) -> bool:
        return self.value >= self.threshold.level - 1e-12

    @property
    def is_close(self) -> bool:
        """Whether more deals could put the bot on the other side."""
        return self.low < self.threshold.level <= self.high


def marks_of(ranking: Ranking, bot: str, thresholds: Sequence[Threshold]) -> list[Mark]:
    """A disqualified bot has met no baseline, so it has no marks."""
    marks = []
    for it in thresholds:
        if (share := ranking.head_to_head[bot].get(it.baseline)) is None:
            continue
        if it.share is not None:
            marks.append(Mark(it, share.share, share.low, share.high))
        else:
            mean = ranking.scores_against[bot][it.baseline]
            low = -inf if mean.score_low is None else mean.score_low
            high = inf if mean.score_high is None else mean.score_high
            marks.append(Mark(it, mean.mean_score, low, high))
    return marks


def points_of(marks: Sequence[Mark]) -> float:
    return round(fsum(it.threshold.points for it in marks if it.is_met), 6)
