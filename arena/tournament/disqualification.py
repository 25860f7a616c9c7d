"""The rules by which faults disqualify a bot."""

from collections import Counter
from collections.abc import Iterable, Iterator

from arena.formats import format_of
from arena.model.results import Failure, FaultKind, GameRecord
from arena.store.reader import Run
from arena.store.records import Ban

_COULD_NOT_START = "could not start: "
"""Stored runs are read by these words, so they must stay."""


def is_for_starting(ban: Ban | None) -> bool:
    return ban is not None and ban.by == "faults" and ban.reason.startswith(_COULD_NOT_START)


class Disqualifier:
    def __init__(self, run: Run) -> None:
        self._run = run
        self._rule = run.definition.disqualify
        self._count_stored_games()

    def _count_stored_games(self) -> None:
        run = self._run
        self._dealer, self._schedule = run.dealer(), format_of(run).schedule()
        self._games: Counter[str] = Counter()
        self._forfeits: Counter[str] = Counter()
        for result in run.results():
            for seat, bot in enumerate(result.bots):
                if seat not in result.absent and result.order > run.bots[bot].pardoned_at:
                    self._games[bot] += 1
                    self._forfeits[bot] += seat in result.forfeited

    def judge(self, records: Iterable[GameRecord]) -> Iterator[tuple[str, Ban]]:
        """Counts games that are about to be stored, and yields the bots that they put out."""
        if self._dealer != self._run.dealer():  # A bot has come, or replaced its earlier games.
            self._count_stored_games()
        for record in records:
            absent = record.outcome.absent
            self._games.update({bot for seat, bot in enumerate(record.bots) if seat not in absent})
            for fault in record.outcome.faults:
                bot = record.bots[fault.seat]
                self._forfeits[bot] += 1
                if not self._run.bots[bot].ban and (reason := self._reason(bot, fault.failure)):
                    yield bot, Ban("faults", reason, fault.failure.last_output())

    def _reason(self, bot: str, last: Failure) -> str | None:
        rule, forfeits, scheduled = self._rule, self._forfeits[bot], self._schedule.games_of(bot)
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
