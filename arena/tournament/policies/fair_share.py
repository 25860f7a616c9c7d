"""The games of a standing round-robin, with the playing time shared equally between entrants."""

from collections import defaultdict
from collections.abc import Container, Iterator, Sequence
from itertools import combinations
from math import comb
from time import monotonic

from arena.model.results import Table
from arena.schedules.schedule import Block, Schedule
from arena.store.reader import Run
from arena.tournament.job_queue import JobQueue
from arena.workers.backend import Workers
from arena.workers.jobs import Job

TURN_SECONDS = 3


class _Visits(Schedule):
    """The tables of one bot with certain others."""

    kind = "visits"

    def __init__(self, bot: str, others: Sequence[str], players: int, deals: int) -> None:
        super().__init__([bot, *others], players, deals)
        self.table_count = comb(len(others), players - 1)
        self._bot = bot
        self._others = sorted(others)

    def tables(self) -> Iterator[Table]:
        for others in combinations(self._others, self.players - 1):
            yield tuple(sorted((self._bot, *others)))

    def tables_of(self, bot: str) -> int:
        return sum(bot in table for table in self.tables())

    def blocks(self, warm: int) -> Iterator[Block]:
        """Table by table, so that a deal's rotations follow each other and it can be shown soon."""
        return (Block(frozenset(table), [table].copy) for table in self.tables())


class Accounts:
    """The playing time of each name, whatever its versions. Time not used cannot be saved up."""

    def __init__(self) -> None:
        self._spent: defaultdict[str, float] = defaultdict(float)
        self._floor = 0.0

    def turns(self, name: str) -> float:
        return max(self._spent[name], self._floor) // TURN_SECONDS

    def serve(self, name: str) -> None:
        self._floor = max(self._floor, self.turns(name) * TURN_SECONDS)

    def charge(self, name: str, seconds: float) -> None:
        self._spent[name] = max(self._spent[name], self._floor) + seconds


class FairShare:
    """Each table is played on the time of one of its bots: the first of them in `order`."""

    def __init__(
        self,
        run: Run,
        order: Sequence[str],
        accounts: Accounts,
        workers: Workers,
        set_aside: Container[Table] = (),
    ) -> None:
        self._players = run.definition.players
        self._accounts = accounts
        self._set_aside = set_aside
        self._queues = {}
        for at, name in enumerate(order):
            visits = _Visits(name, order[at + 1 :], self._players, run.definition.deals)
            if visits.table_count:
                self._queues[name] = JobQueue(run, visits.passes(), workers, visits)
        self._at_work: dict[int, tuple[str, Table]] = {}
        """On whose time each worker plays, and where."""
        self._returned: dict[int, Job] = {}
        self._in_mid_table: str | None = None
        self._charged = monotonic()

    @property
    def tables_in_play(self) -> set[Table]:
        return {table for _, table in self._at_work.values()}

    def next_for(self, worker: int) -> Job | None:
        self.charge_accounts()
        if worker in self._returned:
            return self._returned.pop(worker)
        self._at_work.pop(worker, None)
        while self._queues:
            neediest = min(self._queues, key=self._accounts.turns)
            name, self._in_mid_table = self._in_mid_table or neediest, None
            if not (job := self._queues[name].next_for(worker)):
                del self._queues[name]
            elif job.table not in self._set_aside:
                if name == neediest:
                    self._accounts.serve(name)
                self._at_work[worker] = (name, job.table)
                self._in_mid_table = name if job.rotation < self._players - 1 else None
                return job
        return None

    def more_for(self, worker: int) -> None:
        """One job at a time, since after any of them it may be another's turn."""

    def give_back(self, worker: int, jobs: Sequence[Job]) -> None:
        self._returned.update((worker, job) for job in jobs)

    def release(self, worker: int) -> None:
        """On this machine a new worker takes a dead one's number, and so its job."""

    def charge_accounts(self) -> None:
        since, self._charged = self._charged, monotonic()
        for name, _ in self._at_work.values():
            self._accounts.charge(name, self._charged - since)
