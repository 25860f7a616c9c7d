"""A worker's warm bot processes, none of which may meet a deal twice."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import Protocol, TypeVar

from arena.model.results import Printed, Table
from arena.referee.player import Player
from arena.runtime.bot import HostedBot
from arena.runtime.host import Host
from arena.workers.jobs import Job, JobReport, ReadyBot

Seat = TypeVar("Seat", bound=Player)


class Lender(Protocol[Seat]):
    """Where a job gets its players. `Pool` says what each method does."""

    def may_cost_money(self, table: Table) -> bool: ...

    def lend(self, name: str, job: Job) -> Seat: ...

    def forget(self, bot: Seat, job: Job, numbers: list[int]) -> None: ...

    def discard(self, bot: Seat) -> None: ...

    def account(self, report: JobReport) -> JobReport: ...


@dataclass(eq=False)
class _Warm:
    name: str
    version: int
    bot: HostedBot
    met: dict[Table, int] = field(default_factory=dict)
    """By the bots that decide the deals, a bit for every deal number that it was lent for."""


def _bits(numbers: Sequence[int]) -> int:
    lowest = min(numbers, default=0)  # A late deal's bit makes a long integer, so shift only once.
    return sum(1 << number - lowest for number in numbers) << lowest


class Pool:
    def __init__(self, host: Host, size: int) -> None:
        self._host = host
        self._size = size
        self._bots: dict[str, ReadyBot] = {}
        self._warm: list[_Warm] = []
        """The least recently used comes first."""
        self._starts = 0
        self._reported_lag = 0.0
        self._output: defaultdict[tuple[str, int], list[Printed]] = defaultdict(list)

    def add_bots(self, bots: Mapping[str, ReadyBot]) -> None:
        """A new version ends the processes of the old one, and gives its tables new deals."""
        replaced = {
            it for it, old in self._bots.items() if bots.get(it, old).version != old.version
        }
        self._bots |= bots
        if replaced:
            self._stop([warm for warm in self._warm if warm.name in replaced])
            self._host.remove_copies(keeping=[bot.spec for bot in self._bots.values()])
            for warm in self._warm:
                warm.met = {it: bits for it, bits in warm.met.items() if replaced.isdisjoint(it)}

    def may_cost_money(self, table: Table) -> bool:
        return any(self._bots[it].spec.access.may_cost_money for it in table if it in self._bots)

    def _is_free(self, bot: HostedBot) -> bool:
        """Whether it can take a further job. Here a job is over before the next begins."""
        return True

    def lend(self, name: str, job: Job) -> HostedBot:
        """Gives a process that has met none of the job's deals. Raises BotError."""
        deals, remote = _bits(job.numbers), name in job.dealer.remote
        owners = job.dealer.deal_owners(job.table)
        fitting = (
            warm
            for warm in reversed(self._warm)
            if warm.name == name and (remote or not warm.met.get(owners, 0) & deals)
            if self._is_free(warm.bot)
        )
        if warm := next(fitting, None):
            self._warm.remove(warm)
        else:
            self._make_room(job)
            self._starts += 1
            version, spec = self._bots[name]
            warm = _Warm(name, version, self._host.start(spec, job.own_clocks.get(name)))
        self._warm.append(warm)
        warm.met[owners] = warm.met.get(owners, 0) | deals
        return warm.bot

    def forget(self, bot: HostedBot, job: Job, numbers: list[int]) -> None:
        """Frees deals that the process was lent for, but of which none began."""
        for warm in self._warm:
            if warm.bot is bot:
                warm.met[job.dealer.deal_owners(job.table)] &= ~_bits(numbers)

    def _make_room(self, job: Job) -> None:
        if len(self._warm) >= self._size:
            older = self._warm[: len(self._warm) - len(job.dealer.teams or job.table) + 1]
            self._stop([next((it for it in older if it.name not in job.keep_warm), older[0])])

    def discard(self, bot: HostedBot) -> None:
        bot.close()
        warm = next(warm for warm in self._warm if warm.bot is bot)
        self._warm.remove(warm)
        self._output[warm.name, warm.version] += bot.take_output()

    def account(self, report: JobReport) -> JobReport:
        """Adds the starts, the output and the lag since the last report."""
        for warm in self._warm:
            self._output[warm.name, warm.version] += warm.bot.take_output()
        report.output = {owner: output for owner, output in self._output.items() if output}
        report.starts, self._starts = self._starts, 0
        self._output.clear()
        report.lag_seconds = self._host.lag_seconds - self._reported_lag
        self._reported_lag += report.lag_seconds
        return report

    def stop_all(self) -> None:
        self._stop(list(self._warm))

    def _stop(self, leaving: list[_Warm]) -> None:
        self._host.stop([warm.bot for warm in leaving])
        for warm in leaving:
            self.discard(warm.bot)
