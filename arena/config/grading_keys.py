"""The points that a teacher gives for results against the baselines."""

from dataclasses import dataclass, field

from arena.model.errors import SettingError
from arena.model.settings import setting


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
