"""Samples of a decision: states that fit the seat's view, and what each move is worth in them."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from itertools import cycle, islice
from random import Random
from statistics import fmean
from time import time
from typing import Any, NamedTuple

from arena.games.interface.game import AnyGame
from arena.model.results import Failure
from arena.tools.review.decisions import Decision


class Question(NamedTuple):
    """It asks how other moves compare with the one that was made."""

    decision: Decision
    others: tuple[str, ...]

    @property
    def labels(self) -> tuple[str, ...]:
        return self.decision.action, *self.others


@dataclass(frozen=True)
class Request:
    questions: Sequence[Question]
    """The samples take them in turn."""
    purpose: str
    """Each purpose gets other samples."""
    samples: int
    until: float
    """No sample is begun after this time, except the first."""
    deadline: float
    """A bot's simulations are given up at this time."""

    def drawn(self) -> Iterator[tuple[Question, Random]]:
        first = self.questions[0].decision
        rng = Random(f"{self.purpose} {first.game} {first.step}")
        for at, question in enumerate(islice(cycle(self.questions), self.samples)):
            if at and time() > self.until:
                return
            yield question, rng


@dataclass
class Samples:
    rows: list[list[float]] = field(default_factory=list)
    """The value of each label in each sample. They meet the same state, so its luck cancels."""
    spoiled: int = 0
    """The samples that a bot's fault left without a row."""
    faults: list[Failure] = field(default_factory=list)

    def means(self) -> list[float]:
        return [fmean(column) for column in zip(*self.rows, strict=True)]

    def gains(self, column: int = 1) -> list[float]:
        return [row[column] - row[0] for row in self.rows]


def imagined(game: AnyGame, decision: Decision, rng: Random) -> Any:
    return game.imagine(game.view_type.FromString(decision.view), rng)
