"""The run that a file asks for, and what playing it would take."""

import secrets
from collections.abc import Sequence
from dataclasses import dataclass, replace
from statistics import fmean

import msgspec

from arena.config.tournament_keys import EXTRA_DEALS, MAX_GAMES
from arena.formats import build_format, with_format
from arena.formats.format import Format
from arena.games.random_play import draws_chance, random_games, score_range
from arena.games.rules import Rules
from arena.model.errors import SettingError
from arena.model.listener import Listener
from arena.model.settings import OwnClock
from arena.runtime.spec import Remote
from arena.sources.entrant import Entrant
from arena.store.reader import Run
from arena.store.records import Definition, StoredBot, Ties, commitment_to
from arena.store.rows import to_json
from arena.system.cores import default_concurrency
from arena.system.workspace import temporary_workspace
from arena.tournament.entrants import Field, Finder, check_seats_are_filled, find_field
from arena.tournament.roles import table_roles
from arena.tournament.settings import Settings

LARGE = 1_000_000


@dataclass(frozen=True)
class Forecast:
    rules: Rules
    format: Format
    workers: int
    decisions_per_game: float
    """The mean number of decisions in games of random play."""
    own_clocks: Sequence[OwnClock]
    field: Field

    @property
    def worst_seconds(self) -> float:
        """The playing time if every move and every reserve is used to the full."""
        games, players = self.format.schedule().game_count, self.rules.players
        clocks = [replace(self.rules.clock, **it.given) for it in (OwnClock(), *self.own_clocks)]
        moves = self.decisions_per_game
        one = max(moves * (it.move_ms + it.increment_ms) + players * it.reserve_ms for it in clocks)
        return games * one / 1000 / min(self.workers, games)


def forecast(
    settings: Settings, listener: Listener, begun: Run | None = None, finder: Finder = find_field
) -> Forecast:
    """Checks the file as playing would, but builds and starts nothing."""
    with temporary_workspace("forecast") as scratch:
        entrants, _ = field = finder(settings, (), scratch, listener)
    check_seats_are_filled(settings, entrants)
    planned = _format_for(settings, entrants, listener, begun)
    workers = settings.concurrency or default_concurrency()
    decisions = fmean(game.decisions for game in random_games(settings.rules))
    own_clocks = [entry.clock for entry in settings.bots]
    return Forecast(settings.rules, planned, workers, decisions, own_clocks, field)


def define(
    settings: Settings, entrants: Sequence[Entrant], listener: Listener, begun: Run | None = None
) -> Definition:
    """Builds the definition that the settings ask for: of a new run, or of one that has begun."""
    return _format_for(settings, entrants, listener, begun).definition


def stored_bot(entrant: Entrant, version: int = 1) -> StoredBot:
    return StoredBot(
        entrant.name,
        entrant.fingerprint,
        entrant.author,
        version,
        remote=isinstance(entrant.source, Remote),
        baseline=entrant.baseline,
    )


def _format_for(
    settings: Settings, entrants: Sequence[Entrant], listener: Listener, begun: Run | None
) -> Format:
    bots = {entrant.name: stored_bot(entrant) for entrant in entrants}
    try:
        wanted = with_format(_draft(settings), bots, settings.max_games, begun, settings.schedule)
        chosen = build_format(wanted, bots)
    except SettingError as error:
        raise settings.origin.error((error.key,), error.cause) from error
    schedule, advice = chosen.schedule(), chosen.advice_if_large
    if (games := schedule.game_count) > MAX_GAMES:
        cause = f"makes {games:,} games with {len(bots)} bots, over the limit of {MAX_GAMES:,}"
        raise settings.origin.error(("deals",), f"{cause}; {advice}")
    is_bounded = settings.max_games or chosen.is_adaptive
    if schedule.table_count > len(bots) ** 2 and games > LARGE and not is_bounded:
        listener.warn(f"this schedule has {games:,} games; {advice}")
    return chosen


def _draft(settings: Settings) -> Definition:
    """It has yet to get its format."""
    drawn = settings.secret_seed or secrets.token_hex(16)
    seed = drawn if settings.seed is None else str(settings.seed)
    extra_deals = EXTRA_DEALS if settings.extra_deals is None else settings.extra_deals
    ties = Ties(settings.seeding, extra_deals, by_ranking=bool(settings.seeding))
    return Definition(
        game=settings.rules.game_id,
        rules_version=settings.rules.game.rules_version,
        players=settings.rules.players,
        deals=settings.deals,
        options=msgspec.json.decode(to_json(settings.rules.options)),
        clock=settings.rules.clock,
        limits=settings.limits,
        disqualify=settings.disqualify,
        sandbox=settings.sandbox,
        seed=seed,
        commitment=commitment_to(seed) if settings.seed is None else None,
        openings=settings.rules.openings,
        adjudication=settings.rules.adjudication,
        retries=settings.rules.retries,
        shared_deals=settings.shared_deals,
        single_deals=settings.single_deals,
        objective=settings.ranked_by,
        top=settings.top,
        score_range=score_range(settings.rules, settings.ranked_by),
        draws_chance=draws_chance(settings.rules),
        teams=settings.rules.teams,
        roles=table_roles(settings),
        ties=ties if settings.schedule == "knockout" else None,
        title=settings.title,
    )
