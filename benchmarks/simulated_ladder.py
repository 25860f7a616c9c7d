"""A ladder with the real coordinator, policy and store, whose games need no bot processes."""

import math
from collections import deque
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import replace
from itertools import combinations
from random import Random
from time import monotonic

from arena.config.tournament_keys import RunKeys
from arena.model.listener import Listener
from arena.model.results import GameRecord, Outcome, Slot, places_by
from arena.referee.game import RefereedGame
from arena.sources.entrant import Broken, Entrant
from arena.store.records import Fingerprint
from arena.store.writer import RunWriter
from arena.tournament.coordinator import Coordinator
from arena.tournament.policies.fair_share import FairShare
from arena.tournament.resume import enter_version
from arena.workers.backend import setup_for
from arena.workers.jobs import Job, JobReport

Play = Callable[[Slot, bytes, tuple[str, ...]], GameRecord]


def by_strength(strengths: Mapping[str, float], rng: Random) -> Play:
    """A bot performs at its strength plus standard normal luck. Its score is its lead."""

    def play(slot: Slot, deal: bytes, bots: tuple[str, ...]) -> GameRecord:
        performances = [strengths[bot] + rng.gauss() for bot in bots]
        scores = tuple(round(it - sum(performances) / len(bots), 2) for it in performances)
        outcome = Outcome(scores, tuple(places_by(performances)), [], ((0.001,),) * len(bots))
        return GameRecord(slot, deal, bots, outcome)

    return play


def at_random(run: RunWriter, rng: Random) -> Play:
    """These are real games, which can be replayed and verified."""
    rules = run.definition.rules()

    def play(slot: Slot, deal: bytes, bots: tuple[str, ...]) -> GameRecord:
        game = RefereedGame(rules, slot, deal, bots)
        while game.waiting_for is not None:
            if (index := game.automatic_choice()) is None:
                game.charge(rng.lognormvariate(-7, 1))
                index = rng.randrange(len(game.legal))
            game.choose(index)
        return game.record()

    return play


class SimulatedWorkers:
    def __init__(self, run: RunWriter, play: Play, count: int = 4) -> None:
        self.setup = setup_for(run.definition.rules(), RunKeys(), None, count)
        self.numbers = range(count)
        self._play = play
        self._jobs: deque[tuple[int, Job]] = deque()

    def send(self, number: int, jobs: Sequence[Job]) -> None:
        self._jobs += [(number, job) for job in jobs]

    def receive(self, seconds: float) -> tuple[int, JobReport]:
        number, job = self._jobs.popleft()
        slots = map(job.slot, job.numbers)
        records = [self._play(it, job.dealer.deal(it), job.dealer.seats(it)) for it in slots]
        return number, JobReport(records, job_over=True)

    def stop(self) -> None:
        self._jobs.clear()

    close = stop

    def recall(self) -> None:
        """No job waits here for long."""

    def last_reports(self) -> Iterator[JobReport]:
        return iter(())


def upload(run: RunWriter, name: str) -> None:
    version = run.bots[name].version + 1 if name in run.bots else 1
    enter_version(run, Entrant(name, Broken(""), Fingerprint({}, digest=name)), version)
    run.make_provisional(name)


def play_ladder(
    run: RunWriter,
    play: Play,
    budget: int = 1000,
    games: float = math.inf,
    now: Callable[[], float] = monotonic,
) -> None:
    """Plays until nothing is due, or so many games have been added."""
    end = run.last_order + games
    run.put_state(replace(run.state, budget=budget))
    workers = SimulatedWorkers(run, play)
    coordinator = Coordinator(run, FairShare(run, Listener(), now), workers, "off", Listener(), now)
    coordinator.play(until=lambda: run.last_order >= end or not coordinator.is_busy)
    run.commit()


def kendall(order: Sequence[str], strengths: Mapping[str, float]) -> float:
    signs = [1 if strengths[a] > strengths[b] else -1 for a, b in combinations(order, 2)]
    return sum(signs) / len(signs)
