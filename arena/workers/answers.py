"""Passing on what a match's answers have cost, and the moves that they have bought."""

from collections.abc import Callable, Sequence
from time import monotonic

from arena.referee.journal import JournalledGame
from arena.referee.match import Match
from arena.workers.jobs import JobReport

_SLOW_SECONDS = 0.02

Tell = Callable[[JobReport], None]
"""It sends a report at once, ahead of those that a job yields."""


class Answers:
    def __init__(self, names: Sequence[str], tell: Tell | None) -> None:
        self.has_cost = False
        self.are_dear = False
        """Whether any answer has been slow, or has used a model."""
        self._last = monotonic()
        self._names = names
        self._tell = tell
        self._games: dict[str, tuple[JournalledGame, int]] = {}
        """Each game, with the number of its moves that have been told."""

    def follow(self, key: str, game: JournalledGame) -> None:
        self._games[key] = (game, len(game.moves))

    def take(self, match: Match, later: JobReport) -> None:
        """What cannot be told at once is added to the `later` report."""
        waited, self._last = monotonic() - self._last, monotonic()
        if not (match.usage or match.unavailable or waited > _SLOW_SECONDS):
            return  # Such a move is not worth a write of its own, and goes with the next.
        self.are_dear = True
        report = JobReport() if self._tell else later
        report.usage += [(self._names[number], it) for number, it in match.usage]
        report.unavailable |= {self._names[number]: it for number, it in match.unavailable.items()}
        self.has_cost |= any(it.cost for _, it in match.usage)
        match.usage.clear()
        match.unavailable.clear()
        for key, (game, told) in list(self._games.items()):
            if game.waiting_for is None:
                del self._games[key]  # Its record comes next.
            elif len(game.moves) > told:
                report.moves[key] = game.moves[told:]
                self.follow(key, game)
        if self._tell and (report.usage or report.unavailable or report.moves):
            self._tell(report)
