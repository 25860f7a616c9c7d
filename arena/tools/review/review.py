"""A review: choosing who plays on, and sharing the time out among the stages."""

from collections.abc import Iterator, Sequence
from contextlib import closing, contextmanager
from dataclasses import dataclass
from itertools import chain, islice
from pathlib import Path
from time import time

from arena.games.guards.game import is_simultaneous, unguarded
from arena.games.interface.game import Game
from arena.games.interface.simulation import Simulation
from arena.games.rules import Rules
from arena.model.errors import ArenaError, InputError
from arena.model.listener import Listener
from arena.model.results import Failure, GameRecord
from arena.model.text import one_line
from arena.store.finding import find_game
from arena.store.reader import Run
from arena.store.records import StoredBot
from arena.system.child_pool import ChildPool
from arena.system.cores import default_concurrency
from arena.system.workspace import name_workspace, sweep
from arena.tools.review.decisions import (
    Decision,
    PlayedGame,
    count_decisions,
    decisions_of,
    played_game,
    worst_first,
)
from arena.tools.review.estimates import Estimate
from arena.tools.review.policy import Policy
from arena.tools.review.policy_bots import BotFinder, UnusableError
from arena.tools.review.simulator import Simulator, Tally
from arena.tools.review.stages import (
    Habit,
    Move,
    costly_first,
    measure_habits,
    measure_moves,
    narrow,
    screen_all,
)

SIMPLE = "simple"
"""What a user calls the game's own policy."""

_TRIAL_DECISIONS = 40
_SCREENING_SAMPLES, _ONE_GAME_SAMPLES = 16, 64
_FEWEST_SIMULATIONS = 1000
"""With time for fewer, a bot could confirm hardly any finding."""
_FEWEST_SCREENED = 80
"""A bot screens itself if it has time for so many. The simple policy misjudges a strong one."""
_LOOKS_PER_DECISION = 6
"""About so many simulations go into each of a decision's screening samples."""
_MOST_SPOILED = 0.05


@dataclass(frozen=True, kw_only=True)
class ReviewSetup:
    bot: str
    seconds: float
    moves: int
    game: str | None = None
    policy: str | None = None
    tournament: Path | None = None


@dataclass(frozen=True)
class Continuation:
    """Who played on in the simulations behind the costs."""

    bot: str | None
    """It is None for the game's simple policy."""
    setback: str = ""
    """Why the bot that should have played on did not."""
    plays_all_seats: bool = True
    is_told_the_past: bool = True


@dataclass(frozen=True)
class Review:
    bot: str
    simulation: Simulation
    continuation: Continuation
    screened_by_bot: bool
    tally: Tally
    decisions: int
    reviewed: int
    games: dict[str, PlayedGame]
    """Those that were reviewed, in that order."""
    moves: list[Move]
    habits: list[Habit]
    standings: dict[str, dict[int, float]]
    """For each game to be shown, the value of the move that the bot made at each of its steps."""


class _Budget:
    def __init__(self, seconds: float) -> None:
        self._ends = time() + seconds

    def share(self, part: float) -> float:
        """Returns the moment at which this part of the remaining time is spent."""
        return (now := time()) + part * (self._ends - now)


def review_bot(run: Run, setup: ReviewSetup, listener: Listener) -> Review:
    """Reviews the bot's games, the worst loss first, for as long as the time lasts."""
    bot, rules = run.find_bot(setup.bot), run.definition.rules()
    simulation = _simulation_of(rules)
    records, total = _games_of(run, bot.name, setup.game, listener)
    games: dict[str, PlayedGame] = {}

    def all_decisions() -> Iterator[Decision]:
        for record in records:
            game = played_game(record, bot.name)
            games[game.id] = game
            yield from decisions_of(rules, record, bot.name)

    first = list(islice(rest := all_decisions(), _TRIAL_DECISIONS))
    if not first:
        where = "that game" if setup.game else "this run"
        raise InputError(f"{run.folder}: {bot.name} made no decision in {where}")
    with _workspace() as workspace, closing(ChildPool(default_concurrency())) as pool:
        finder = BotFinder(run, setup.tournament, workspace, listener)
        simple = Simulator(Policy(rules), pool)
        judge, continuation = _start_judge(finder, bot, setup, simple)
        budget = _Budget(setup.seconds)
        simple.try_out(first, budget.share(0.02))
        if judge is not simple:
            judge.try_out(first, budget.share(0.1))
            if setback := _why_unfit(judge, setup, budget):
                judge, continuation = simple, Continuation(None, f"{continuation.bot} {setback}")
        if continuation.setback:
            listener.warn(f"{continuation.setback}, so a simple policy plays on in its place")

        samples = _ONE_GAME_SAMPLES if setup.game else _SCREENING_SAMPLES
        needed = min(total, _FEWEST_SCREENED) * samples * _LOOKS_PER_DECISION
        screener = judge if judge.affords(budget.share(0.5)) >= needed else simple
        until = budget.share(0.5 if screener is judge else 0.25)
        screened = screen_all(
            screener, chain(first, rest), samples, until, lambda it: listener.progress(it, total)
        )
        moves = _costliest(screened, screener, judge, simulation, setup.moves, budget)
        habits = measure_habits(judge, screened, simulation, budget.share(1))
    shown = list(games) if setup.game else [move.game for move in moves]
    reviewed = {it.decision.game for it in screened}.union(shown)
    return Review(
        bot.name,
        simulation,
        continuation,
        screener is not simple,
        judge.tally,
        max(total, len(screened)),
        len(screened),
        {name: game for name, game in games.items() if name in reviewed},
        moves,
        habits,
        _standings(screened, shown),
    )


def _simulation_of(rules: Rules) -> Simulation:
    game = unguarded(rules.game)
    if game.action_type is not None or is_simultaneous(rules.start(b"")):
        cause = "has open actions or simultaneous moves, which a review cannot value"
        raise InputError(f"the game '{rules.game_id}' {cause}")
    if type(game).imagine is Game.imagine:
        raise InputError(f"the game '{rules.game_id}' has no `imagine`, so it cannot be simulated")
    return game.simulation


def _games_of(
    run: Run, bot: str, typed: str | None, listener: Listener
) -> tuple[Iterator[GameRecord], int]:
    """Returns the games to review, and the number of the bot's decisions in them."""
    if typed is None:
        return map(run.game, worst_first(run, bot)), count_decisions(run, bot)
    record = find_game(run, typed, listener)
    if bot not in record.bots:
        cause = f"{bot} did not play in that game; it has {', '.join(dict.fromkeys(record.bots))}"
        raise InputError(cause, about="game")
    return iter([record]), len(list(decisions_of(run.definition.rules(), record, bot)))


@contextmanager
def _workspace() -> Iterator[Path]:
    workspace = name_workspace("review")
    workspace.mkdir(mode=0o700)
    try:
        yield workspace
    finally:
        sweep(workspace)


def _start_judge(
    finder: BotFinder, bot: StoredBot, setup: ReviewSetup, simple: Simulator
) -> tuple[Simulator, Continuation]:
    """Returns the simulator that measures the costs. Only a bot that the user named must start."""
    name, rules = setup.policy or bot.name, simple.policy.rules
    simple.start()
    if setup.policy == SIMPLE:
        return simple, Continuation(None)
    try:
        found = finder.named(setup.policy, bot) if setup.policy else finder.own(bot)
        judge = Simulator(Policy(rules, found), simple.pool)
        if failure := judge.start():
            raise UnusableError(f"did not start: {fault_in_words(failure)}")
    except UnusableError as error:
        if setup.policy:
            raise ArenaError(f"{name} {error}") from error
        return simple, Continuation(None, f"{name} {error}")
    has_events = isinstance(rules.start(b"").events, list)
    is_told = unguarded(rules.game).simulation.recall is not None or not has_events
    return judge, Continuation(name, "", len(found.seats) == rules.players, is_told)


def _why_unfit(judge: Simulator, setup: ReviewSetup, budget: _Budget) -> str | None:
    tally = judge.tally
    if tally.first_fault and tally.spoiled > _MOST_SPOILED * tally.samples:
        share = f"{tally.spoiled} of its first {tally.samples} samples"
        return f"had a fault in {share} ({fault_in_words(tally.first_fault)})"
    if setup.policy or judge.affords(budget.share(1)) >= _FEWEST_SIMULATIONS:
        return None
    if not judge.speed:
        return "is too slow for this much time"
    needed = 1.5 * _FEWEST_SIMULATIONS / judge.speed
    return f"is too slow for this much time, and needs at least {needed:,.0f} s"


def fault_in_words(failure: Failure) -> str:
    last = one_line(failure.last_output(1).rpartition("\n")[2], 200)
    return f"{failure.kind}: {one_line(failure.reason, 200)}" + (f"; {last}" if last else "")


def _costliest(
    screened: Sequence[Estimate],
    screener: Simulator,
    judge: Simulator,
    simulation: Simulation,
    count: int,
    budget: _Budget,
) -> list[Move]:
    suspects = costly_first(screened)
    if screener is not judge:  # The simple policy's noise should not use up the bot's time.
        suspects = narrow(screener, suspects, range(count, 30 * count), 100, budget.share(0.1))
    suspects = narrow(judge, suspects, range(count, 12 * count), 32, budget.share(0.3))
    suspects = narrow(judge, suspects, range(count, 3 * count), 120, budget.share(0.25))
    # A few are measured in reserve, for those that turn out to be unsure.
    chosen = suspects[: count + (count + 1) // 2]
    return measure_moves(judge, chosen, simulation, budget.share(0.7))[:count]


def _standings(screened: Sequence[Estimate], games: Sequence[str]) -> dict[str, dict[int, float]]:
    standings: dict[str, dict[int, float]] = {game: {} for game in games}
    for it in screened:
        standings.get(it.decision.game, {})[it.decision.step] = it.standing
    return standings
