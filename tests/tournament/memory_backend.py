"""A backend without processes or a real clock. The pools, the referee and the store are real."""

from collections import Counter
from contextlib import contextmanager
from dataclasses import dataclass
from random import Random
from typing import NamedTuple
from unittest.mock import patch

from arena.model.errors import HarnessError
from arena.model.keys import chance_seed
from arena.model.listener import Listener
from arena.model.results import Failure, FaultKind
from arena.model.settings import Access, Limits
from arena.referee import game
from arena.referee.batching import AutomaticBatching, Batching
from arena.referee.game import RefereedGame
from arena.referee.player import BotError, Player
from arena.runtime.spec import Hosting
from arena.store.writer import write_run
from arena.tournament.coordinator import Coordinator
from arena.wire.v1.bot_pb2 import PlayResponse, Turn
from arena.workers import play
from arena.workers.jobs import ReadyBot, Setup, WorkerDeath
from arena.workers.pool import Pool
from tests.reports.site.runs import store_run


@dataclass(frozen=True)
class Trouble:
    """The chance of each kind, at each occasion for it."""

    illegal: float = 0
    crash: float = 0
    death: float = 0
    failure: float = 0
    join: float = 0


class Process(Player):
    """It remembers every deal that it has been told anything about."""

    def __init__(self, backend, name, version):
        self.backend, self.name, self.version = backend, name, version
        self.batching = AutomaticBatching() if backend.batch == "auto" else Batching(backend.batch)
        self.met = backend.met_at_address if backend.run.bots[name].remote else {}

    def ask(self, request, free, allowed):
        backend, response = self.backend, PlayResponse()
        backend.time += backend.cost.get(self.name, 0.01) * len(request.turns)
        for message in [*request.turns, *request.ended]:
            deal, attempt = backend.games[message.game_id]
            assert self.met.setdefault((self.name, deal), attempt) is attempt, "a deal came twice"
        if request.turns and backend.happens("crash"):
            raise BotError(Failure(FaultKind.CRASH, "scripted"))
        for turn in request.turns:
            response.choices.add(turn_id=turn.id, index=backend.choose(self.name, turn))
        return response, 0.0

    def take_output(self):
        return []

    def rest(self):
        pass

    def close(self):
        pass


class MemoryBackend:
    """Each call of `receive` moves one worker on, chosen at random."""

    def __init__(self, run, workers, seed=0, trouble=None, batch=1, warm=8):
        self.run, self.batch, self.trouble = run, batch, trouble or Trouble()
        self.setup = Setup(run.definition.rules(), Hosting("", 1, Limits(), None), warm)
        self.numbers = list(range(workers))
        self.time, self.cost = 0.0, {}
        self.games, self.met_at_address, self.reported = {}, {}, []
        self.happened = Counter()
        self._rng = Random(seed)
        self._pools, self._playing = {}, {}
        self._next_number, self._idle_seconds = workers, 0

    def happens(self, kind):
        happens = self._rng.random() < getattr(self.trouble, kind)
        self.happened[kind] += happens
        return happens

    def choose(self, bot, turn):
        return len(turn.legal) if self.happens("illegal") else turn.seed % len(turn.legal)

    @property
    def is_playing(self):
        return bool(self._playing)

    def now(self):
        return self.time

    def send(self, number, jobs):
        assert number in self.numbers and number not in self._playing
        self._idle_seconds = 0
        pool = self._pools.setdefault(number, Pool(_Host(self), self.setup.warm))
        versions = {name: it for job in jobs for name, it in job.dealer.versions.items()}
        pool.add_bots({name: ReadyBot(it, _Spec(name, it)) for name, it in versions.items()})
        self._playing[number] = [play.play_jobs(self.setup.rules, pool, jobs), len(jobs)]

    def receive(self, seconds):
        if len(self.numbers) < 16 and (self.happens("join") or not self.numbers):
            self.numbers = [*self.numbers, self._next_number]
            self._next_number += 1
            return None
        if not self._playing:
            self.time += 10
            self._idle_seconds += 10
            assert self._idle_seconds < 200, "the coordinator waits for ever"
            return None
        number = self._rng.choice(sorted(self._playing))
        report = next(self._playing[number][0])
        if self.happens("death"):
            return self._kill(number, None)
        if self.happens("failure"):
            return self._kill(number, HarnessError("scripted"))
        self._playing[number][1] -= report.job_over
        if not self._playing[number][1]:
            del self._playing[number]
        self.reported += report.records
        return number, report

    def _kill(self, number, error):
        """Its last report is lost. Like a local worker it may come back, or like Dask's not."""
        del self._playing[number], self._pools[number]
        if self._rng.random() < 0.5:
            self.numbers = [it for it in self.numbers if it != number]
        return number, WorkerDeath(error)

    def kill_all(self):
        self._playing.clear()
        self._pools.clear()

    def recall(self):
        pass

    def play(self, policy, until=lambda: False):
        games = self.games

        class Observed(RefereedGame):
            def __init__(self, rules, slot, deal, *rest):
                super().__init__(rules, slot, deal, *rest)
                self.attempt = (chance_seed(deal), object())

            def packed_turn(self, dialect):
                packed = super().packed_turn(dialect)
                games[Turn.FromString(packed).game_id] = self.attempt
                return packed

            def ending(self, seat):
                end = super().ending(seat)
                games[end.game_id] = self.attempt
                return end

        with (
            patch.object(game, "RefereedGame", Observed),
            patch.object(play, "monotonic", self.now),
        ):
            Coordinator(self.run, policy, self, "off", Listener(), self.now).play(until)


class _Spec(NamedTuple):
    name: str
    version: int
    access: Access = Access()


class _Host:
    lag_seconds = 0

    def __init__(self, backend):
        self._backend = backend

    def start(self, spec, own_clock):
        return Process(self._backend, spec.name, spec.version)

    def stop(self, bots):
        pass

    def remove_copies(self, keeping):
        pass


@contextmanager
def unplayed_run(folder, names, **keys):
    options = {"hand_size": 3, "turn_limit": 4}
    store_run(folder, names, options=options, skip=lambda slot: True, **keys)
    with write_run(folder) as run:
        yield run
