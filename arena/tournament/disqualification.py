"""The rules by which faults disqualify a bot."""

from collections import Counter
from collections.abc import Iterable, Iterator

from arena.formats import format_of
from arena.model.results import Failure, FaultKind, GameRecord
from arena.store.records import Ban
from arena.store.rows import GameSummary
from arena.store.writer import RunWriter

_COULD_NOT_START = "could not start: "
"""Stored runs are read by these words, so they must stay."""


def is_for_starting(ban: Ban | None) -> bool:
    return ban is not None and ban.by == "faults" and ban.reason.startswith(_COULD_NOT_START)


class Disqualifier:
    """It reads the stored games once. After that it hears of those that come and go."""

    def __init__(self, run: RunWriter) -> None:
        self._run = run
        self._rule = run.definition.disqualify
        self._games: Counter[str] = Counter()
        self._forfeits: Counter[str] = Counter()
        for game in run.results():
            self._count(game, 1)
        run.on_retire = lambda game: self._count(game, -1)

    def _count(self, game: GameSummary, change: int) -> None:
        for seat, bot in enumerate(game.bots):
            if seat not in game.absent and game.order > self._run.bots[bot].pardoned_at:
                self._games[bot] += change
                self._forfeits[bot] += change * (seat in game.forfeited)

    def judge(self, records: Iterable[GameRecord]) -> Iterator[tuple[str, Ban]]:
        """Counts games that are about to be stored, and yields the bots that they put out."""
        for record in records:
            absent = record.outcome.absent
            self._games.update({bot for seat, bot in enumerate(record.bots) if seat not in absent})
            # Two partners may have a fault in one step, and their bot forfeits one game.
            failures = {record.bots[fault.seat]: fault.failure for fault in record.outcome.faults}
            for bot, failure in failures.items():
                self._forfeits[bot] += 1
                if not self._run.bots[bot].ban and (reason := self._reason(bot, failure)):
                    yield bot, Ban("faults", reason, failure.last_output())

    def _reason(self, bot: str, last: Failure) -> str | None:
        rule, forfeits = self._rule, self._forfeits[bot]
        scheduled = format_of(self._run).schedule().games_of(bot)
        if (quota := self._run.quota) is not None:
            scheduled = max(quota, self._games[bot])
        if last.kind is FaultKind.START:
            return _COULD_NOT_START + last.reason
        if forfeits == self._games[bot] >= rule.first_games:
            count = f"its first {forfeits} games"
        elif forfeits >= rule.min_faults and forfeits / scheduled > rule.fault_share:
            # It gives no count, since games that are in play may still add to that.
            count = f"over {rule.fault_share * 100:g}% of the {scheduled:,} games scheduled for it"
        else:
            return None
        return f"forfeited {count}; the last by {last.kind}: {last.reason}"
