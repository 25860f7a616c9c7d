"""A stored game, played again from its deal and actions."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Literal

from arena.games.interface import State
from arena.model.errors import HarnessError
from arena.model.results import GameRecord
from arena.referee.game import Rules


class ReplayError(HarnessError):
    """The stored actions do not fit the rules."""


@dataclass(frozen=True)
class Step:
    number: int
    seat: int
    legal: Sequence[str]
    index: int
    by: Literal["bot", "forced", "substitute"]

    @property
    def action(self) -> str:
        return self.legal[self.index]


class Replay:
    def __init__(self, rules: Rules, record: GameRecord) -> None:
        self._outcome = record.outcome
        self.state: State = rules.start(record.deal)

    def steps(self) -> Iterator[Step]:
        """Yields each step while `state` stands just before it."""
        out_from = dict.fromkeys(self._outcome.absent, 0)
        out_from |= {fault.seat: fault.step for fault in self._outcome.faults}
        for number, index in enumerate(self._outcome.actions):
            seat = self.state.seat
            legal = () if seat is None else self.state.legal()
            if seat is None or not 0 <= index < len(legal):
                raise ReplayError(f"the stored action at step {number} is not legal")
            if len(legal) == 1:
                yield Step(number, seat, legal, index, "forced")
            elif seat in out_from and number >= out_from[seat]:
                yield Step(number, seat, legal, index, "substitute")
            else:
                yield Step(number, seat, legal, index, "bot")
            self.state.apply(legal[index])
