"""The schedule that a file asks for, and what playing it would take."""

from collections.abc import Sequence
from dataclasses import dataclass
from random import Random
from time import monotonic

from arena.model.listener import Listener
from arena.referee.game import Rules
from arena.schedules.balanced import Balanced, Design, make_design, shape_count
from arena.schedules.gauntlet import Gauntlet
from arena.schedules.round_robin import RoundRobin
from arena.schedules.schedule import Schedule
from arena.system.cores import default_concurrency
from arena.system.workspace import temporary_workspace
from arena.tournament.entrants import Entrant, find_entrants
from arena.tournament.settings import MAX_GAMES, TournamentFile

LARGE = 1_000_000
_SAMPLE_STEPS = 20_000
_SAMPLE_SECONDS = 3
_ADVICE = "set max_games for a balanced part of it"


@dataclass(frozen=True)
class Plan:
    schedule: Schedule
    design: Design | None = None


@dataclass(frozen=True)
class Forecast:
    rules: Rules
    schedule: Schedule
    workers: int
    decisions_per_game: float
    """In random play."""

    @property
    def worst_seconds(self) -> float:
        """With every move and every reserve used to the full."""
        clock, games = self.rules.clock, self.schedule.game_count
        one = self.decisions_per_game * clock.move_ms + self.rules.players * clock.reserve_ms
        return games * one / 1000 / min(self.workers, games)


def plan_for(
    file: TournamentFile, entrants: Sequence[Entrant], key: bytes, listener: Listener
) -> Plan:
    keys, names = file.keys, [entrant.name for entrant in entrants]
    if baselines := {entrant.name for entrant in entrants if entrant.baseline}:
        plan = Plan(_gauntlet(file, names, baselines))
    else:
        plan = Plan(RoundRobin(names, keys.players, keys.deals))
        if keys.max_games is not None and plan.schedule.game_count > keys.max_games:
            plan = _balanced(file, names, keys.max_games, key, listener)
    games = plan.schedule.game_count
    advice = "lower deals" if baselines else _ADVICE
    if games > MAX_GAMES:
        cause = f"makes {games:,} games with {len(names)} bots, over the limit of {MAX_GAMES:,}"
        raise file.toml.error(("deals",), f"{cause}; {advice}")
    if plan.schedule.table_count > len(names) ** 2 and games > LARGE and not keys.max_games:
        listener.warn(f"this schedule has {games:,} games; {advice}")
    return plan


def _gauntlet(file: TournamentFile, names: list[str], baselines: set[str]) -> Gauntlet:
    players, budget = file.keys.players, file.keys.max_games
    if len(baselines) < players - 1:
        cause = f"a gauntlet at {players} seats needs {players - 1} baselines, not {len(baselines)}"
        raise file.toml.error(("bots",), f"{cause}; one bot can be entered under several names")
    if len(baselines) == len(names):
        raise file.toml.error(("bots",), "all are baselines; a gauntlet needs an entrant")
    gauntlet = Gauntlet(names, players, file.keys.deals, baselines)
    if budget is not None and gauntlet.game_count > budget:
        cause = f"the gauntlet has {gauntlet.game_count:,} games and cannot be thinned; lower deals"
        raise file.toml.error(("max_games",), cause)
    return gauntlet


def _balanced(
    file: TournamentFile, names: list[str], budget: int, key: bytes, listener: Listener
) -> Plan:
    players, deals = file.keys.players, file.keys.deals
    count = shape_count(len(names), players, budget // (players * deals))
    if count == 0:
        least = min(len(names), RoundRobin(names, players, 1).table_count) * players * deals
        cause = f"{len(names)} bots need at least {least:,} games at {deals:,} deals a table"
        raise file.toml.error(("max_games",), f"{cause}; raise it, or lower deals")
    design = make_design(names, players, count, key)
    schedule = Balanced(design, deals)
    if min(schedule.meetings()) == 0:
        listener.warn("some pairs of bots never meet; raise max_games, or lower deals")
    return Plan(schedule, design)


def worker_count(file: TournamentFile) -> int:
    return file.keys.concurrency or default_concurrency()


def forecast(file: TournamentFile, listener: Listener) -> Forecast:
    """Checks the file as playing would, but builds and starts nothing."""
    with temporary_workspace("forecast") as scratch:
        entrants = find_entrants(file, (), scratch, listener)
    schedule = plan_for(file, entrants, b"", listener).schedule
    return Forecast(file.rules, schedule, worker_count(file), _decisions_per_game(file.rules))


def _decisions_per_game(rules: Rules) -> float:
    rng = Random(0)
    games = decisions = steps = 0
    deadline = monotonic() + _SAMPLE_SECONDS
    while max(steps, games) < _SAMPLE_STEPS and (not games or monotonic() < deadline):
        state = rules.start(rng.randbytes(16))
        games += 1
        while state.seat is not None:
            legal = state.legal()
            steps += 1
            decisions += len(legal) > 1
            state.apply(rng.choice(legal))
    return decisions / games
