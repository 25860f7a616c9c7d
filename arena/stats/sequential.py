"""A test of "is the share of wins above a half?" that may be looked at after every deal.

Two gamblers each start with 1. One bets, deal by deal, that the share is above the lower line; the
other that it is below the upper one. A gambler who is wrong ever reaches 1/p with a chance of at
most p (Ville's inequality), however the deals are distributed and whenever one looks.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from enum import StrEnum
from math import log, log1p, sqrt

from arena.model.errors import SettingError

_MOST_AT_RISK = 0.8
"""The part of a gambler's wealth that one deal may cost."""
_BISECTIONS = 30


class Finding(StrEnum):
    BETTER = "better"
    NOT_BETTER = "not better"
    NO_WORSE = "no worse"
    WORSE = "worse"
    UNDECIDED = "undecided"

    @property
    def passes(self) -> bool:
        return self in (Finding.BETTER, Finding.NO_WORSE)


@dataclass(frozen=True)
class Question:
    """The test tells a share at the lower of two lines from one at the upper."""

    margin: float
    """The distance between the lines."""
    alpha: float
    """The chance of passing for a share at the lower line, or below it."""
    beta: float
    """The chance of failing for a share at the upper line, or above it."""
    no_worse: bool = False
    """The lower line is a half, unless this is set; then the upper one is."""

    def __post_init__(self) -> None:
        for key in ("margin", "alpha", "beta"):
            if not 0 < (value := getattr(self, key)) < 0.5:
                raise SettingError(key, f"must be above 0 and below 0.5, as 0.05 is; got {value:g}")


class SequentialTest:
    def __init__(self, question: Question) -> None:
        self.deals = 0
        self._question = question
        self._sum = self._squares = 0.0
        lines = sorted((0.5, 0.5 - question.margin), reverse=not question.no_worse)
        self._above = _Gambler(lines[0], question.alpha)
        self._below = _Gambler(lines[1], question.beta)
        """Bets on the rival's share."""

    def add(self, shares: Sequence[float]) -> None:
        """The shares won in some more deals, which need be fair only when taken together."""
        # An imaginary deal of the greatest spread keeps the first stakes modest.
        count = self.deals + 1
        mean = (self._sum + 0.5) / count
        variance = (self._squares + 0.5) / count - mean**2
        doubt = 2 * sqrt(variance / count)
        rivals = [1 - share for share in shares]
        for gambler, hope, won in ((self._above, mean, shares), (self._below, 1 - mean, rivals)):
            edge = max(self._question.margin, hope - doubt - gambler.line)
            gambler.bet(edge / (variance + edge**2), won)  # about Kelly's stake
        self.deals += len(shares)
        self._sum += sum(shares)
        self._squares += sum(share**2 for share in shares)

    @property
    def finding(self) -> Finding:
        no_worse = self._question.no_worse
        if self._above.has_won:
            return Finding.NO_WORSE if no_worse else Finding.BETTER
        if self._below.has_won:
            return Finding.WORSE if no_worse else Finding.NOT_BETTER
        return Finding.UNDECIDED

    @property
    def share(self) -> float:
        return self._sum / self.deals

    def interval(self) -> tuple[float, float]:
        """The true share is below it with a chance of at most alpha, and above it of beta."""
        low, high = self._above.highest_line_beaten(), 1 - self._below.highest_line_beaten()
        return min(low, self.share), max(high, self.share)


class _Gambler:
    """Bets that shares lie above a line."""

    def __init__(self, line: float, error_rate: float) -> None:
        self.line = line
        self._goal = -log(error_rate)
        self._log_wealth = 0.0
        self._bets: list[tuple[float, float]] = []

    def bet(self, stake: float, shares: Sequence[float]) -> None:
        for share in shares:
            self._bets.append((stake, share))
            self._log_wealth += _log_gain(stake, share, self.line)

    @property
    def has_won(self) -> bool:
        return self._log_wealth >= self._goal

    def highest_line_beaten(self) -> float:
        """The same bets would have won against every line up to this one."""
        beaten, unbeaten = (self.line, 1.0) if self.has_won else (0.0, self.line)
        for _ in range(_BISECTIONS):
            line = (beaten + unbeaten) / 2
            if sum(_log_gain(*bet, line) for bet in self._bets) >= self._goal:
                beaten = line
            else:
                unbeaten = line
        return beaten


def _log_gain(stake: float, share: float, line: float) -> float:
    return log1p(min(stake, _MOST_AT_RISK / line) * (share - line))
