"""A review in three stages, each of which looks harder at fewer decisions."""

from collections import defaultdict, deque
from collections.abc import Iterator, Sequence
from concurrent.futures import Future
from contextlib import closing
from dataclasses import dataclass
from itertools import islice
from math import sqrt
from time import time
from typing import NamedTuple

from arena.games.guards.game import is_simultaneous, unguarded
from arena.games.interface.game import Game
from arena.games.interface.simulation import Simulation
from arena.games.rules import Rules
from arena.model.errors import InputError
from arena.model.listener import Listener
from arena.model.results import GameRecord
from arena.referee.replay import Replay
from arena.schedules.seating import record_id
from arena.store.reader import Run
from arena.system.child_pool import ChildPool
from arena.system.cores import default_concurrency
from arena.tools.review.valuing import Alternative, Decision, look_closer, measure, screen_all
from arena.wire.v1.bot_pb2 import Turn

_SCREENING_SHARE = 0.75
_SHORTLIST = 4
"""For each place in the list, so many decisions get a closer look."""
_TASK_DECISIONS = 16


class Moment(NamedTuple):
    game: str
    step: int
    decision: Decision


class Screened(NamedTuple):
    moment: Moment
    estimate: Alternative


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


@dataclass(frozen=True)
class Habit:
    """The decisions in which the bot made one kind of move, and another looked better."""

    action: str
    best: str
    decisions: int
    cost: float
    low: float
    high: float


@dataclass(frozen=True)
class Review:
    bot: str
    simulation: Simulation
    reviewed: int
    decisions: int
    moves: list[Move]
    habits: list[Habit]
    standings: dict[str, dict[int, float]]
    """For the game of each listed move, the value of the bot's position at each of its steps."""


def review_bot(run: Run, typed: str, seconds: float, count: int, listener: Listener) -> Review:
    """Reviews the bot's decisions in schedule order, for as long as the time lasts."""
    began, bot, rules = time(), run.find_bot(typed).name, run.definition.rules()
    game = unguarded(rules.game)
    if game.action_type is not None or is_simultaneous(rules.start(b"")):
        cause = "has open actions or simultaneous moves, which a review cannot value"
        raise InputError(f"the game '{rules.game_id}' {cause}")
    if type(game).imagine is Game.imagine:
        raise InputError(f"the game '{rules.game_id}' has no `imagine`, so it cannot be simulated")
    total = sum(run.move_times()[bot].values()) - _faults_of(run, bot)
    moments = (it for record in run.games() for it in decisions_of(rules, record, bot))
    with closing(ChildPool(default_concurrency())) as pool:
        screened = _screen(pool, moments, began + _SCREENING_SHARE * seconds, total, listener)
        moves = _costliest(pool, screened, count, began + seconds)
    standings: dict[str, dict[int, float]] = {move.game: {} for move in moves}
    for moment, estimate in screened:
        standings.get(moment.game, {})[moment.step] = estimate.standing
    habits = _habits(screened, game.simulation)
    total = max(total, len(screened))
    return Review(bot, game.simulation, len(screened), total, moves, habits, standings)


def _faults_of(run: Run, bot: str) -> int:
    """Counts the decisions that the bot was asked and did not make."""
    return sum(
        record.bots[fault.seat] == bot and bool(record.outcome.move_times[fault.seat])
        for record in run.games(only_with_faults=True)
        for fault in record.outcome.faults
    )


def decisions_of(rules: Rules, record: GameRecord, bot: str) -> Iterator[Moment]:
    if bot in record.bots:
        replay, game = Replay(rules, record), record_id(record.deal, record.slot.rotation)
        for step in replay.turns():
            if record.bots[step.seat] == bot and step.action is not None:
                replay.game.fill_turn(turn := Turn())
                seen = (step.seat, turn.view.value, tuple(step.legal), step.action)
                yield Moment(game, step.number, Decision(rules.game_id, *seen))


def _screen(
    pool: ChildPool, moments: Iterator[Moment], deadline: float, total: int, listener: Listener
) -> list[Screened]:
    screened: list[Screened] = []
    tasks: deque[tuple[list[Moment], Future[list[Alternative]]]] = deque()
    while True:
        while len(tasks) < 4 * pool.size and time() < deadline:
            if not (some := list(islice(moments, _TASK_DECISIONS))):
                break
            tasks.append((some, pool.submit(screen_all, [it.decision for it in some], deadline)))
        if not tasks:
            return screened
        some, estimates = tasks.popleft()
        screened += map(Screened, some, estimates.result())
        listener.progress(len(screened), total)


def _costliest(
    pool: ChildPool, screened: Sequence[Screened], count: int, deadline: float
) -> list[Move]:
    """The list is chosen before its costs are measured, so that choosing cannot flatter them."""
    shortlist = [it.moment for it in _worst(screened, _SHORTLIST * count)]
    ends = _deadlines(len(shortlist), pool.size, (time() + deadline) / 2)
    looks = [pool.submit(look_closer, it.decision, next(ends)) for it in shortlist]
    listed = _worst([*map(Screened, shortlist, (it.result() for it in looks))], count)
    ends = _deadlines(len(listed), pool.size, deadline)
    costs = [pool.submit(measure, it.decision, look.best, next(ends)) for it, look in listed]
    moves = [
        Move(it.game, it.step, it.decision.seat, it.decision.action, look.best, *cost.result())
        for (it, look), cost in zip(listed, costs, strict=True)
    ]
    return sorted(moves, key=lambda move: -move.cost)


def _worst(screened: Sequence[Screened], count: int) -> list[Screened]:
    costly = (it for it in screened if it.estimate.cost > 0)
    return sorted(costly, key=lambda it: -it.estimate.cost)[:count]


def _deadlines(tasks: int, workers: int, last: float) -> Iterator[float]:
    """Shares the time out, so that the first tasks leave some for the later ones."""
    now, rounds = time(), -(-tasks // workers)
    return (now + (last - now) * (at // workers + 1) / rounds for at in range(tasks))


def _habits(screened: Sequence[Screened], simulation: Simulation) -> list[Habit]:
    costs = defaultdict(list)
    for moment, (best, cost, _) in screened:
        if best != (action := moment.decision.action):
            costs[simulation.kind(action), simulation.kind(best)].append(cost)
    habits = []
    for kinds, own in costs.items():
        reach = 1.96 * sqrt(sum(cost**2 for cost in own))
        habits.append(Habit(*kinds, len(own), sum(own), sum(own) - reach, sum(own) + reach))
    return sorted(habits, key=lambda habit: -habit.cost)
