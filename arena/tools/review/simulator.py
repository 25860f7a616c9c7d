"""Sharing a policy's simulations out among the cores, and keeping count of them."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from math import ceil
from random import Random
from time import time

from arena.model.results import Failure
from arena.system.child_pool import ChildPool
from arena.system.cores import core_shares
from arena.tools.review.decisions import Decision
from arena.tools.review.policy import Policy
from arena.tools.review.samples import Question, Request, Samples

_TRIAL_SAMPLES = 200


@dataclass
class Tally:
    samples: int = 0
    spoiled: int = 0
    """Those of the samples that a fault of the bot left without a value."""
    faults: int = 0
    first_fault: Failure | None = None

    def add(self, taken: Iterable[Samples]) -> None:
        for it in taken:
            self.samples += len(it.rows) + it.spoiled
            self.spoiled += it.spoiled
            self.faults += len(it.faults)
            self.first_fault = self.first_fault or next(iter(it.faults), None)


class Simulator:
    def __init__(self, policy: Policy, pool: ChildPool) -> None:
        self.policy = policy
        self.pool = pool
        self.tally = Tally()
        self.speed = 0.0
        """The simulations in a second, on all cores. `try_out` measures it first."""

    def start(self) -> Failure | None:
        """The pool takes its idle children in turn, so each gets one share of the cores."""
        starts = [self.pool.submit(self.policy.start, it) for it in core_shares(self.pool.size)]
        return next(filter(None, [it.result() for it in starts]), None)

    def try_out(self, decisions: Sequence[Decision], until: float) -> None:
        pairs = ((it, other) for it in decisions for other in it.legal if other != it.action)
        questions = [Question(it, (other,)) for it, other in pairs]
        Random(0).shuffle(questions)
        requests = (
            Request(questions, f"trial {at}", _TRIAL_SAMPLES, until, until)
            for at in range(self.pool.size)
        )
        self._run(requests)

    def affords(self, until: float) -> int:
        """Returns how many simulations there is time for."""
        return int(self.speed * max(0.0, until - time()))

    def sample(
        self, wanted: Sequence[tuple[Sequence[Question], int]], purpose: str, until: float
    ) -> list[Samples]:
        """Takes so many samples of each, or the same part of each if time is short."""
        now, size = time(), self.pool.size
        needed = sum(samples * len(questions[0].labels) for questions, samples in wanted)
        # A bot has many samples in play at once, so a deadline alone would starve the later ones.
        part = min(1.0, self.affords(until) / max(1, needed)) if self.speed else 1.0
        share = (until - now) / max(1, -(-len(wanted) // size))
        requests = (
            Request(questions, purpose, ceil(part * samples), now + share * (at // size + 1), until)
            for at, (questions, samples) in enumerate(wanted)
        )
        return self._run(requests)

    def _run(self, requests: Iterable[Request]) -> list[Samples]:
        """It measures the speed anew, since that changes with the load of the machine."""
        tasks = [self.pool.submit(self.policy.timed, it) for it in requests]
        done = [it.result() for it in tasks]
        self.tally.add(taken := [samples for samples, _ in done])
        if simulations := sum(len(row) for it in taken for row in it.rows):
            self.speed = self.pool.size * simulations / max(1e-6, sum(it for _, it in done))
        return taken
