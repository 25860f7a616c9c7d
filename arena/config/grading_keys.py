"""The points that a teacher gives for results against the baselines, or takes off for late work."""

import re
from dataclasses import dataclass, field

from arena.model.errors import SettingError
from arena.model.settings import setting

_PERCENTAGE = re.compile(r"\s*(\d+(\.\d+)?)\s*%\s*")


@dataclass(frozen=True)
class Threshold:
    baseline: str
    points: float = field(metadata={"about": "for reaching it", "low": 0, "high": 1_000_000})
    share: float | None = setting(None, "of the games, to be finished ahead", 0, 1)
    score: float | None = setting(None, "the mean score to reach", -(10**12), 10**12)

    def __post_init__(self) -> None:
        if (self.share is None) == (self.score is None):
            raise SettingError("", "needs either share or score")

    @property
    def level(self) -> float:
        return (self.score or 0.0) if self.share is None else self.share


@dataclass(frozen=True)
class Grading:
    column: str | None = None
    thresholds: tuple[Threshold, ...] = ()
    late_penalty: float | str = 0
    """A number of points, or a percentage of the points earned."""
    excused: tuple[str | int, ...] = ()

    def __post_init__(self) -> None:
        if isinstance(typed := self.late_penalty, str):
            found = _PERCENTAGE.fullmatch(typed)
            is_valid = found is not None and float(found[1]) <= 100
        else:
            is_valid = 0 <= typed <= 1_000_000
        if not is_valid:
            cause = 'expected points such as 2, or a percentage up to 100 such as "20%"'
            raise SettingError("late_penalty", f"{cause}, got {typed!r}")

    def penalty_on(self, earned: float) -> float:
        if isinstance(self.late_penalty, str):
            return round(earned * float(self.late_penalty.partition("%")[0]) / 100, 6)
        return min(earned, self.late_penalty)
