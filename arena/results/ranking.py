"""A run's ranking: its aggregate, joined with what is stored about each bot."""

from collections.abc import Iterable
from dataclasses import dataclass, replace
from itertools import count

from arena.formats import format_of
from arena.model.results import Failure, GameRecord, Usage
from arena.model.settings import Clock, ObjectiveName
from arena.objectives import objective_of
from arena.objectives.objective import Words
from arena.results.aggregate import METHOD, Aggregate, Line, aggregate_games
from arena.results.stored import keep_aggregate, stored_aggregate
from arena.results.warnings import OPEN_PHASE, RunWarning, warnings_for
from arena.sandbox.availability import sandbox_to_report
from arena.schedules.seating import record_id
from arena.stats.ratings import Parameters
from arena.store.reader import Run
from arena.store.records import Ban, Course, Protection
from arena.store.writer import RunWriter


@dataclass(frozen=True)
class Standing(Line):
    rank: int
    """Where bots have roles, it is the rank among those of this role."""
    role: str | None
    author: str
    version: int
    digest: str | None
    provisional: bool
    """In a contest, whether this version has yet to play all its games."""
    ban: Ban | None
    own_clock: Clock | None
    unbatched: bool
    """Whether it failed in a batch, and has played one game at a time since."""
    usage: Usage | None
    last_fault: tuple[str, Failure] | None
    """The id of the last game that the bot forfeited, and the failure."""

    @property
    def rating(self) -> float:
        return self.score.rating


@dataclass(frozen=True, kw_only=True)
class Ranking(Aggregate):
    title: str | None
    schedule: str
    game: str
    players: int
    in_teams: bool
    objective: ObjectiveName
    words: Words
    ranks_bots: bool
    """If not, ratings and ranks are never shown."""
    is_adaptive: bool
    format_notes: list[str]
    top: int | None
    quota: int | None
    """The games of each bot, on a ladder that is past its budget."""
    voids: int
    """The number of games that began, gave no result, and were to be played again."""
    seconds: float
    sandbox: Protection
    sandbox_kind: str | None
    commitment: str | None
    trueskill: Parameters
    standings: list[Standing]
    baselines: list[str]
    warnings: list[RunWarning]
    course: Course

    @property
    def is_current(self) -> bool:
        """It is false for the table of a closed run that an earlier arena worked out."""
        return self.method == METHOD

    @property
    def by_score(self) -> bool:
        return self.objective == "score"

    @property
    def by_role(self) -> bool:
        return any(standing.role for standing in self.standings)

    @property
    def is_open_phase(self) -> bool:
        """Whether this is the ladder of a contest that has a final."""
        return any(warning.kind == OPEN_PHASE for warning in self.warnings)

    @property
    def missing_is_a_bound(self) -> bool:
        return self.is_adaptive or self.quota is not None

    @property
    def has_adjusted_scores(self) -> bool:
        return any(standing.score.score_adjusted for standing in self.standings)

    @property
    def has_draws(self) -> bool:
        return any(standing.score.draws for standing in self.standings)


def rank(run: Run) -> Ranking:
    return _ranking(run, stored_aggregate(run) or aggregate_games(run))


def rank_and_cache(run: RunWriter) -> Ranking:
    return _ranking(run, keep_aggregate(run))


def _ranking(run: Run, aggregate: Aggregate) -> Ranking:
    forfeits = run.last_forfeits(it.bot for it in aggregate.lines if it.score.faults)
    return ranking_from(run, aggregate, forfeits)


def ranking_from(run: Run, aggregate: Aggregate, last_forfeits: Iterable[GameRecord]) -> Ranking:
    last_faults = {
        record.bots[fault.seat]: (record_id(record.deal, record.slot.rotation), fault.failure)
        for record in last_forfeits
        for fault in record.outcome.faults
    }
    provisional, own_clocks = run.state.provisional, run.own_clocks(run.bots)
    roles = run.roles_of(run.bots)
    positions = {role: count(1) for role in (None, *roles.values())}
    standings = [
        Standing(
            **vars(line),
            rank=next(positions[roles.get(line.bot)]),
            role=roles.get(line.bot),
            author=run.bots[line.bot].author,
            version=run.bots[line.bot].version,
            digest=run.bots[line.bot].fingerprint.digest,
            provisional=line.bot in provisional,
            ban=run.bots[line.bot].ban,
            own_clock=own_clocks.get(line.bot),
            unbatched=run.bots[line.bot].unbatched,
            usage=run.bots[line.bot].usage,
            last_fault=last_faults.get(line.bot),
        )
        for line in aggregate.lines
    ]
    standings = [
        replace(it, rank_low=it.rank, rank_high=it.rank) if it.ban else it for it in standings
    ]
    definition, played = run.definition, format_of(run)
    return Ranking(
        **vars(aggregate),
        title=definition.title,
        schedule=definition.format,
        game=definition.game,
        players=definition.players,
        in_teams=bool(definition.teams),
        objective=definition.objective,
        words=objective_of(definition).words,
        ranks_bots=played.ranks_bots,
        is_adaptive=played.is_adaptive,
        format_notes=played.notes(settled=aggregate.settled),
        top=definition.top,
        quota=run.quota,
        voids=run.void_count,
        seconds=run.seconds,
        sandbox=run.protection,
        sandbox_kind=None if run.protection == "off" else sandbox_to_report(run.sandbox_kinds).kind,
        commitment=definition.commitment,
        trueskill=definition.trueskill,
        standings=standings,
        baselines=run.baselines,
        warnings=warnings_for(run, aggregate),
        course=run.course,
    )
