"""A worker's warm bot processes, none of which may meet a deal twice."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, field

from arena.model.results import Table
from arena.runtime.bot import HostedBot
from arena.runtime.host import Host
from arena.workers.jobs import Job, JobReport, Setup


@dataclass(eq=False)
class _Warm:
    name: str
    bot: HostedBot
    met: dict[Table, int] = field(default_factory=dict)
    """For each table, a bit for every deal number that the process was lent for."""


def _bits(numbers: Sequence[int]) -> int:
    lowest = min(numbers, default=0)  # shifted once, as a late deal's bit makes a long integer
    return sum(1 << number - lowest for number in numbers) << lowest


class Pool:
    def __init__(self, setup: Setup, host: Host) -> None:
        self._setup = setup
        self._host = host
        self._warm: list[_Warm] = []
        """The least recently used first."""
        self._starts = 0
        self._output: defaultdict[str, bytes] = defaultdict(bytes)

    def lend(self, name: str, job: Job) -> HostedBot:
        """A process that has met none of the job's deals. Raises BotError and StallError."""
        deals = _bits(job.numbers)
        remote = name in self._setup.dealer.remote
        fitting = (
            warm
            for warm in reversed(self._warm)
            if warm.name == name and (remote or not warm.met.get(job.table, 0) & deals)
        )
        if warm := next(fitting, None):
            self._warm.remove(warm)
        else:
            self._make_room(job)
            self._starts += 1
            warm = _Warm(name, self._host.start(self._setup.bots[name]))
        self._warm.append(warm)
        warm.met[job.table] = warm.met.get(job.table, 0) | deals
        return warm.bot

    def forget(self, bot: HostedBot, table: Table, numbers: list[int]) -> None:
        """The process was lent for these deals, but none of them began."""
        for warm in self._warm:
            if warm.bot is bot:
                warm.met[table] &= ~_bits(numbers)

    def _make_room(self, job: Job) -> None:
        if len(self._warm) >= self._setup.warm:
            older = self._warm[: len(self._warm) - len(job.table) + 1]
            leaving = next((it for it in older if it.name not in job.company), older[0])
            self._host.stop([leaving.bot])
            self.discard(leaving.bot)

    def discard(self, bot: HostedBot) -> None:
        bot.close()
        warm = next(warm for warm in self._warm if warm.bot is bot)
        self._warm.remove(warm)
        self._output[warm.name] += bot.take_output()

    def account(self, report: JobReport) -> JobReport:
        """Adds the starts and the output since the last report."""
        for warm in self._warm:
            self._output[warm.name] += warm.bot.take_output()
        report.output = {name: output for name, output in self._output.items() if output}
        report.starts, self._starts = self._starts, 0
        self._output.clear()
        return report

    def close(self) -> None:
        bots = [warm.bot for warm in self._warm]
        self._host.stop(bots)
        for bot in bots:
            self.discard(bot)
