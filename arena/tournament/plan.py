"""The schedule that a file asks for, and what playing it would take."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from statistics import fmean

from arena.config.tournament_keys import MAX_GAMES
from arena.games.random_play import random_games
from arena.games.rules import Rules
from arena.model.listener import Listener
from arena.model.settings import OwnClock
from arena.runtime.spec import Remote
from arena.schedules.balanced import Balanced, make_design, shape_count
from arena.schedules.by_role import ByRole
from arena.schedules.gauntlet import Gauntlet
from arena.schedules.race import race_schedule
from arena.schedules.round_robin import RoundRobin
from arena.schedules.schedule import Schedule
from arena.sources.entrant import Entrant
from arena.system.cores import default_concurrency
from arena.system.workspace import temporary_workspace
from arena.tournament.entrants import Field, check_seats_are_filled, find_field
from arena.tournament.roles import table_roles
from arena.tournament.settings import Settings

LARGE = 1_000_000
_ADVICE = "set max_games for a balanced part of it"


@dataclass(frozen=True)
class Forecast:
    rules: Rules
    schedule: Schedule
    workers: int
    decisions_per_game: float
    """The mean number of decisions in games of random play."""
    top: int | None
    own_clocks: Sequence[OwnClock]
    field: Field

    @property
    def worst_seconds(self) -> float:
        """The playing time if every move and every reserve is used to the full."""
        games, players = self.schedule.game_count, self.rules.players
        clocks = [replace(self.rules.clock, **it.given) for it in (OwnClock(), *self.own_clocks)]
        one = max(self.decisions_per_game * it.move_ms + players * it.reserve_ms for it in clocks)
        return games * one / 1000 / min(self.workers, games)


def schedule_for(
    settings: Settings, entrants: Sequence[Entrant], key: bytes, listener: Listener
) -> Schedule:
    players, names = settings.rules.table_size, [entrant.name for entrant in entrants]
    baselines = {entrant.name for entrant in entrants if entrant.baseline}
    _check_kind(settings, entrants, is_gauntlet=bool(baselines))
    if roles := table_roles(settings):
        role_of = {it.name: it.fingerprint.role or "" for it in entrants}
        schedule: Schedule = ByRole(role_of, roles, settings.deals)
    elif baselines:
        schedule = _gauntlet(settings, names, baselines)
    elif settings.top:
        schedule = race_schedule(names, players, settings.deals)
    else:
        schedule = RoundRobin(names, players, settings.deals)
        if settings.max_games is not None and schedule.game_count > settings.max_games:
            schedule = _balanced(settings, names, settings.max_games, key)
    games = schedule.game_count
    advice = "lower deals" if baselines or settings.top or roles else _ADVICE
    if games > MAX_GAMES:
        cause = f"makes {games:,} games with {len(names)} bots, over the limit of {MAX_GAMES:,}"
        raise settings.origin.error(("deals",), f"{cause}; {advice}")
    is_bounded = settings.max_games or settings.top
    if schedule.table_count > len(names) ** 2 and games > LARGE and not is_bounded:
        listener.warn(f"this schedule has {games:,} games; {advice}")
    return schedule


def _check_kind(settings: Settings, entrants: Sequence[Entrant], *, is_gauntlet: bool) -> None:
    error = settings.origin.error
    if table_roles(settings) and (is_gauntlet or settings.top or settings.max_games):
        other = "baselines" if is_gauntlet else "top" if settings.top else "max_games"
        raise error(("bots",), f"bots with roles play a whole round-robin, so leave out {other}")
    if settings.top and (is_gauntlet or settings.max_games):
        other = "baselines" if is_gauntlet else "max_games"
        raise error(("top",), f"a race plays whole round-robins, so it cannot have {other}")
    if settings.shared_deals and not is_gauntlet:
        raise error(("shared_deals",), "needs a gauntlet; mark some bots with baseline = true")
    for entrant in entrants if settings.shared_deals else ():
        if isinstance(entrant.source, Remote):
            cause = f"'{entrant.name}' runs at an address, so it could remember a deal"
            raise error(("shared_deals",), cause)


def _gauntlet(settings: Settings, names: list[str], baselines: set[str]) -> Gauntlet:
    players, budget = settings.rules.table_size, settings.max_games
    if len(baselines) < players - 1:
        cause = f"a gauntlet at {players} seats needs {players - 1} baselines, not {len(baselines)}"
        raise settings.origin.error(
            ("bots",), f"{cause}; one bot can be entered under several names"
        )
    if len(baselines) == len(names):
        raise settings.origin.error(("bots",), "all are baselines; a gauntlet needs an entrant")
    gauntlet = Gauntlet(names, players, settings.deals, baselines)
    if budget is not None and gauntlet.game_count > budget:
        cause = f"the gauntlet has {gauntlet.game_count:,} games and cannot be thinned; lower deals"
        raise settings.origin.error(("max_games",), cause)
    return gauntlet


def _balanced(settings: Settings, names: list[str], budget: int, key: bytes) -> Schedule:
    players, deals = settings.rules.table_size, settings.deals
    count = shape_count(len(names), players, budget // (players * deals))
    if count == 0:
        least = min(len(names), RoundRobin(names, players, 1).table_count) * players * deals
        cause = f"{len(names)} bots need at least {least:,} games at {deals:,} deals a table"
        raise settings.origin.error(("max_games",), f"{cause}; raise it, or lower deals")
    return Balanced(make_design(names, players, count, key), deals)


def forecast(settings: Settings, listener: Listener) -> Forecast:
    """Checks the file as playing would, but builds and starts nothing."""
    with temporary_workspace("forecast") as scratch:
        entrants, _ = field = find_field(settings, (), scratch, listener)
    check_seats_are_filled(settings, entrants)
    schedule = schedule_for(settings, entrants, b"", listener)
    workers = settings.concurrency or default_concurrency()
    decisions = fmean(game.decisions for game in random_games(settings.rules))
    own_clocks = [entry.clock for entry in settings.bots]
    return Forecast(settings.rules, schedule, workers, decisions, settings.top, own_clocks, field)
