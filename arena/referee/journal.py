"""A game that can go on from its last move, so that no paid answer is asked for twice."""

from collections.abc import Iterable
from typing import Any

from arena.model.results import Action, Failure, Move
from arena.referee.game import RefereedGame


class JournalledGame(RefereedGame):
    def __init__(self, *arguments: Any) -> None:
        super().__init__(*arguments)
        self.moves: list[Move] = []
        """All since the opening."""
        self._answer: dict[str, Any] = {}

    def go_on_from(self, moves: Iterable[Move]) -> None:
        for move in moves:
            if move.is_rejected and move.failure:
                self.reject(move.failure, move.seconds or 0.0)
                continue
            if move.note is not None:
                self._keep_note(move.note)
            if move.seconds is not None:
                self.evaluation = move.evaluation
                self.charge(move.seconds)
            if move.failure:
                self.forfeit(move.seat, move.failure)
            elif move.action is not None:
                self.choose(move.action)

    def reject(self, failure: Failure, seconds: float) -> bool:
        if has_another_try := super().reject(failure, seconds):
            self.moves.append(Move(self._seat, None, failure, is_rejected=True, seconds=seconds))
        return has_another_try

    def charge(self, seconds: float) -> None:
        self._answer = {"seconds": seconds, "note": self.last_note, "evaluation": self.evaluation}
        super().charge(seconds)

    def choose(self, action: Action, *, earns_time: bool = True) -> None:
        if earns_time:  # The opening's moves do not, and are drawn again from the deal.
            self._add(self._seat, action=action)
        super().choose(action, earns_time=earns_time)

    def forfeit(self, seat: int, failure: Failure) -> None:
        self._add(seat, failure=failure)
        super().forfeit(seat, failure)

    def _add(self, seat: int, **outcome: Any) -> None:
        self.moves.append(Move(seat, **outcome, **self._answer))
        self._answer = {}
