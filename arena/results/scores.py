"""Adding up the values of deals to a mean score."""

from collections import Counter
from collections.abc import Mapping
from dataclasses import astuple

from arena.objectives.objective import Objective, Value
from arena.stats.means import Mean, MeanCount


class ScoreCount:
    """Some deals of one bot. What a forfeit is worth need not be known until the end."""

    __slots__ = ("_bot", "_interrupted", "_played_out", "games")

    def __init__(self, bot: str, scores: Objective) -> None:
        self.games = 0
        self._bot = bot
        self._played_out = MeanCount(*scores.bounds(bot))
        self._interrupted: Counter[tuple[Value, int]] | None = None

    def add(self, value: Value, copies: int, times: int = 1) -> None:
        """With `times` at -1, it takes a deal back."""
        self.games += times * copies * value.games
        if value.forfeits or value.walkovers:
            self._interrupted = self._interrupted or Counter()
            self._interrupted[value, copies] += times
        else:
            self._played_out.add_deal(copies * value.played_out, copies * value.games, times)

    @property
    def is_plain(self) -> bool:
        """Whether every game counts as it ended."""
        return not (self._interrupted and self._interrupted.total())

    def mean(self, scores: Objective) -> Mean:
        count = self._played_out.between(*scores.bounds(self._bot))
        for (value, copies), times in (self._interrupted or {}).items():
            if times:
                count.add_deal(copies * scores.total(self._bot, value), copies * value.games, times)
        return count.mean()


def corrected(means: Mapping[str, Mean], corrections: Mapping[str, float]) -> dict[str, Mean]:
    """Rounding keeps the order of equal bots from hanging on the order of a sum."""
    return {
        bot: Mean(*(float(f"{it + corrections[bot]:.12g}") for it in astuple(mean)))
        if corrections
        else mean
        for bot, mean in means.items()
    }
