"""The figures and the order of a ranking."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from itertools import groupby
from math import inf

from arena.objectives.objective import Objective
from arena.results.count import GameCount
from arena.results.ladder.count import LadderCount
from arena.results.race import RaceProgress
from arena.results.records import Figures
from arena.results.totals import Totals
from arena.schedules.schedule import is_playable
from arena.stats.means import Mean
from arena.stats.race import Race
from arena.stats.ranges import RankRange, ranges_from, rank_ranges
from arena.stats.shares import Share
from arena.store.reader import Run
from arena.store.rows import GameSummary

METHOD = 4
"""Raise this when the same games would give another aggregate, so open runs are ranked anew."""


@dataclass(frozen=True)
class Line:
    bot: str
    score: Figures
    rank_low: int
    rank_high: int
    """With `rank_low`, the best and worst rank that the games leave plausible at 95%."""
    separated_from_next: bool
    """It is also true where no rated bot follows."""
    dropped_after: int | None
    """The deals a table that the bot had played when a race dropped it."""


@dataclass(frozen=True)
class Aggregate:
    """The figures of a run. A closed run keeps them, so these fields are part of the format."""

    method: int
    basis: str
    games: int
    decisions: int
    missing: int
    lines: list[Line]
    """There is a line for each bot, in the order of rank, and role by role if there are any."""
    head_to_head: dict[str, dict[str, Share]]
    scores_against: dict[str, dict[str, Mean]]
    """Each bot's mean score in its games with each rival. It is empty unless scores decide."""
    seats: list[Share]
    repeats: int
    """The games that only repeat others, and so are no evidence."""
    repeating: dict[str, list[str]]
    """For each bot of those games, the rivals in them."""
    forfeit_score: float | None
    """What a forfeit scores, if there is any, and if that is not the game's own score."""
    settled: bool
    """Whether a race has found its best bots and their order."""
    substituted: int = 0
    """The rated games in which the substitute played a seat."""
    corrected: bool = False
    """Whether the scores are corrected for the rivals that each bot has met."""
    first: "Aggregate | None" = None
    """In a closed run, the table with which it was closed, if a ban has changed that since."""


def basis_of(run: Run) -> str:
    """Describes all that the figures depend on. A closed run's table is found by it."""
    bots = [(name, bot.version, bool(bot.ban)) for name, bot in sorted(run.bots.items())]
    games = (run.last_order, run.game_count, run.counted_deals, run.definition.deals)
    ladder = () if run.quota is None else (run.quota, sorted(run.state.provisional))
    left_out = [(it.number, it.table) for it in run.left_out()]
    return ascii((*games, run.definition.objective, run.definition.top, bots, *ladder, *left_out))


def game_filter(run: Run) -> Callable[[GameSummary], bool]:
    """Returns the test of whether a stored game counts."""
    return RaceProgress(run).advance().counts if run.definition.top else lambda game: True


def aggregate_games(run: Run) -> Aggregate:
    if run.quota is not None:
        return aggregate_ladder(run, LadderCount(run))
    progress = RaceProgress(run).advance() if run.definition.top else None
    race = progress.race if progress else None
    count = GameCount(run, progress.counts if progress else lambda game: True)
    scores, corrected = count.totals.figures(run, count.objective, run.move_times())
    order = _in_order(run, count.objective, scores, race)
    rated = groupby(order[: len(count.meetings.bots)], lambda it: run.bots[it].fingerprint.role)
    ranges = [it for _, bots in rated for it in _ranges(run, count, scores, race, list(bots))]
    return _aggregate(
        run,
        count.totals,
        count.objective,
        _lines(order, scores, ranges, race.dropped if race else {}),
        count.meetings.head_to_head(),
        missing=progress.missing if progress else _games_due(run) - count.due,
        corrected=corrected,
        settled=bool(race and race.leaders),
    )


def _games_due(run: Run) -> int:
    schedule, out = run.schedule(), (run.banned, run.unbuilt)
    left_out = sum(is_playable(it.table, *out) for it in run.left_out())
    return schedule.rotations * (schedule.playable_tables(*out) * schedule.deals - left_out)


def aggregate_ladder(run: Run, count: LadderCount) -> Aggregate:
    """Takes a count that is up to date, and reads no game."""
    totals, objective, quota = count.totals, count.objective(run), run.quota or 0
    scores, corrected = totals.figures(run, objective, count.move_times())
    order = _in_order(run, objective, scores, None)
    live = order[: len(order) - len(run.banned)]
    above = _by_score(scores, live) if objective.ranks_by_score else totals.separations(live)
    lines = _lines(order, scores, ranges_from(above), {})
    credited = totals.credited + run.games_left_out()
    missing = max(totals.unfinished, sum(max(0, quota - credited[it]) for it in live))
    shares = count.head_to_head
    return _aggregate(run, totals, objective, lines, shares, missing=missing, corrected=corrected)


def _aggregate(
    run: Run,
    totals: Totals,
    objective: Objective,
    lines: list[Line],
    shares: Mapping[str, Mapping[str, Share]],
    *,
    missing: int,
    corrected: bool,
    settled: bool = False,
) -> Aggregate:
    repeating: dict[str, list[str]] = {}
    for bot, rival in sorted(+totals.repeating):
        repeating.setdefault(bot, []).append(rival)
    return Aggregate(
        method=METHOD,
        basis=basis_of(run),
        games=totals.games,
        decisions=totals.decisions,
        missing=missing,
        lines=lines,
        head_to_head=_by_rank(shares, [line.bot for line in lines]),
        scores_against=totals.means_by_rival(objective),
        seats=[seat.share() for seat in totals.seats if seat.games],
        repeats=totals.repeats,
        repeating=repeating,
        forfeit_score=objective.forfeit_value,
        settled=settled,
        substituted=totals.substituted,
        corrected=corrected,
    )


def _lines(
    order: list[str],
    scores: Mapping[str, Figures],
    ranges: list[RankRange],
    dropped: Mapping[str, int],
) -> list[Line]:
    """The disqualified come last, and have no range but their own rank."""
    rest = [RankRange(rank, rank, True) for rank in range(len(ranges) + 1, len(order) + 1)]
    return [
        Line(bot, scores[bot], it.low, it.high, it.separated_from_next, dropped.get(bot))
        for bot, it in zip(order, [*ranges, *rest], strict=True)
    ]


def _by_rank(
    shares: Mapping[str, Mapping[str, Share]], order: list[str]
) -> dict[str, dict[str, Share]]:
    return {
        bot: {rival: shares[bot][rival] for rival in order if rival in shares.get(bot, ())}
        for bot in order
    }


def _in_order(
    run: Run, objective: Objective, scores: Mapping[str, Figures], race: Race | None
) -> list[str]:
    """In a race, the dropped have met weaker rivals, so they stand below all who stayed longer."""
    leaders, dropped = (race.leaders, race.dropped) if race else ([], {})
    roles = run.definition.roles

    def position(bot: str) -> tuple[object, ...]:
        score, by_score = scores[bot], objective.ranks_by_score
        return (
            bool(run.bots[bot].ban),
            roles.index(role) if (role := run.bots[bot].fingerprint.role) else 0,
            leaders.index(bot) if bot in leaders else inf,
            -dropped.get(bot, inf),
            -score.mean_score if by_score and score.mean_score is not None else inf,
            -score.rating,
            bot,
        )

    return sorted(run.bots, key=position)


def _ranges(
    run: Run, count: GameCount, scores: Mapping[str, Figures], race: Race | None, rated: list[str]
) -> list[RankRange]:
    if race:
        return race.rank_ranges(rated)
    if run.baselines:  # A gauntlet shows no ranks.
        return [RankRange(1, len(rated), False)] * len(rated)
    if count.objective.ranks_by_score:
        return ranges_from(_by_score(scores, rated))
    return rank_ranges(count.meetings, rated)


def _by_score(scores: Mapping[str, Figures], rated: Sequence[str]) -> list[list[bool]]:
    return [[scores[it].outscores(scores[rival]) for rival in rated] for it in rated]
