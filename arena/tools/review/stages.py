"""The stages of a review, each of which looks harder at fewer decisions.

What is reported is measured on samples that chose nothing, so that choosing cannot flatter it.
"""

from collections import defaultdict, deque
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import Future
from dataclasses import dataclass
from itertools import islice
from random import Random
from time import time

from arena.games.interface.simulation import Simulation
from arena.tools.review.decisions import Decision
from arena.tools.review.estimates import Estimate, estimate, screen, sure_cost
from arena.tools.review.samples import Samples
from arena.tools.review.simulator import Simulator

_TASK_DECISIONS = 8
_FEWEST_FINAL, _USUAL_FINAL, _MOST_FINAL = 60, 200, 2000
_HABITS, _HABIT_DECISIONS, _HABIT_SAMPLES = 6, 3, 500


@dataclass(frozen=True)
class Move:
    game: str
    step: int
    seat: int
    action: str
    best: str
    cost: float
    low: float
    high: float
    value: float
    """That of the move that was made. The better one's is higher by the cost."""


@dataclass(frozen=True)
class Habit:
    """The decisions in which the bot made one kind of move, and another kind was better."""

    action: str
    best: str
    decisions: int
    chances: int
    """The decisions in which it made that kind of move, and could have made the other."""
    cost: float
    low: float
    high: float


def screen_all(
    simulator: Simulator,
    decisions: Iterator[Decision],
    samples: int,
    until: float,
    progress: Callable[[int], None],
) -> list[Estimate]:
    screened: list[Estimate] = []
    pool = simulator.pool
    tasks: deque[Future[tuple[list[Estimate], list[Samples]]]] = deque()
    while True:
        while len(tasks) < 3 * pool.size and time() < until:
            if not (some := list(islice(decisions, _TASK_DECISIONS))):
                break
            tasks.append(pool.submit(screen, simulator.policy, some, samples, until))
        if not tasks:
            return screened
        estimates, taken = tasks.popleft().result()
        screened += estimates
        simulator.tally.add(taken)
        progress(len(screened))


def costly_first(estimates: Sequence[Estimate | None]) -> list[Estimate]:
    return sorted((it for it in estimates if it and it.cost > 0), key=lambda it: -it.cost)


def narrow(
    simulator: Simulator, suspects: list[Estimate], wanted: range, samples: int, until: float
) -> list[Estimate]:
    """Looks again at the worst. With too little time for the fewest `wanted`, it does nothing."""
    # A decision has up to three moves left, and a third of the samples will do.
    room = simulator.affords(until) // samples
    if room < min(wanted.start, len(suspects)):
        return suspects
    questions = [it.question for it in suspects[: min(room, wanted.stop)]]
    purpose = f"narrow to {wanted.stop}"
    taken = simulator.sample([([it], samples) for it in questions], purpose, until)
    return costly_first(list(map(estimate, questions, taken)))


def measure_moves(
    simulator: Simulator, suspects: Sequence[Estimate], simulation: Simulation, until: float
) -> list[Move]:
    chosen = suspects[: max(1, simulator.affords(until) // (2 * _FEWEST_FINAL))]
    wanted = [([it.best_only], _samples_for(it, simulation)) for it in chosen]
    moves = []
    for it, samples in zip(chosen, simulator.sample(wanted, "measure", until), strict=True):
        if cost := sure_cost(samples, len(chosen), simulation.scale):
            made, best = it.decision, it.question.others[0]
            value = samples.means()[0]
            moves.append(Move(made.game, made.step, made.seat, made.action, best, *cost, value))
    return sorted(moves, key=lambda move: -move.cost)


def _samples_for(suspect: Estimate, simulation: Simulation) -> int:
    """Aims at an interval of a quarter of the cost either way."""
    lowest, highest = simulation.scale or (0, 0)
    for_noise = min(_MOST_FINAL, 12 * suspect.spread / suspect.cost) ** 2
    for_rare_outcomes = 20 * (highest - lowest) / suspect.cost
    return int(min(_MOST_FINAL, max(_USUAL_FINAL, for_noise, for_rare_outcomes)))


def measure_habits(
    simulator: Simulator, screened: Sequence[Estimate], simulation: Simulation, until: float
) -> list[Habit]:
    """Each sample is of one of the habit's decisions, drawn at random."""
    kind, groups = simulation.kind, defaultdict(list)
    for it in costly_first(screened):
        groups[kind(it.decision.action), kind(it.question.others[0])].append(it)
    frequent = [kinds for kinds, group in groups.items() if len(group) >= _HABIT_DECISIONS]
    frequent.sort(key=lambda kinds: -sum(it.cost for it in groups[kinds]))
    chosen = frequent[: min(_HABITS, max(1, simulator.affords(until) // (2 * _FEWEST_FINAL)))]
    drawn = (Random(0).choices(groups[kinds], k=_HABIT_SAMPLES) for kinds in chosen)
    wanted = [([it.best_only for it in some], _HABIT_SAMPLES) for some in drawn]
    habits = []
    for kinds, samples in zip(chosen, simulator.sample(wanted, "habit", until), strict=True):
        if each := sure_cost(samples, len(chosen), simulation.scale):
            count = len(groups[kinds])
            chances = sum(_was_open(it.decision, *kinds, kind) for it in screened)
            habits.append(Habit(*kinds, count, chances, *(count * it for it in each)))
    return sorted(habits, key=lambda habit: -habit.cost)


def _was_open(decision: Decision, made: str, better: str, kind: Callable[[str], str]) -> bool:
    others = (it for it in decision.legal if it != decision.action)
    return kind(decision.action) == made and better in map(kind, others)
