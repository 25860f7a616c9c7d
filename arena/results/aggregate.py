"""The figures and the order of a ranking. They are costly, so the store caches them."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from itertools import groupby
from math import inf, isclose
from typing import Any

import msgspec

from arena.results.count import GameCount, Score
from arena.results.ladder.count import LadderCount
from arena.results.race import RaceProgress
from arena.stats.means import Mean
from arena.stats.meetings import Meetings
from arena.stats.race import Race
from arena.stats.ranges import RankRange, ranges_from, rank_ranges
from arena.stats.ratings import Skill
from arena.stats.shares import Share
from arena.store.reader import Run
from arena.store.rows import GameSummary

METHOD = 3
"""Raise this when the same games would give another aggregate, so that cached ones are dropped."""


@dataclass(frozen=True)
class Line:
    bot: str
    score: Score
    rank_low: int
    rank_high: int
    """With `rank_low`, the best and worst rank that the games leave plausible at 95%."""
    separated_from_next: bool
    """It is also true where no rated bot follows."""
    dropped_after: int | None
    """The deals a table that the bot had played when a race dropped it."""


@dataclass(frozen=True)
class Aggregate:
    """The figures of a run. The store caches them for as long as `basis` describes the run."""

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
    """What a forfeit scores, if there is any."""
    settled: bool
    """Whether a race has found its best bots and their order."""

    def agrees_with(self, other: "Aggregate") -> bool:
        return _alike(msgspec.to_builtins(self), msgspec.to_builtins(other))


def _alike(ours: Any, theirs: Any) -> bool:
    """Compares two aggregates, allowing for another machine's rounding of the last digits."""
    if isinstance(ours, dict):
        return ours.keys() == theirs.keys() and all(_alike(ours[it], theirs[it]) for it in ours)
    if isinstance(ours, list):
        return len(ours) == len(theirs) and all(map(_alike, ours, theirs))
    if isinstance(ours, float) and isinstance(theirs, float):
        return isclose(ours, theirs, abs_tol=1e-6)
    return bool(ours == theirs)


def cached_aggregate(run: Run) -> Aggregate | None:
    aggregate = run.cached_aggregate(Aggregate)
    return aggregate if aggregate and aggregate.basis == _basis(run) else None


def _basis(run: Run) -> str:
    bots = [(name, bot.version, bool(bot.ban)) for name, bot in sorted(run.bots.items())]
    games = (run.last_order, run.game_count, run.horizon, run.definition.deals)
    ladder = () if run.quota is None else (run.quota, sorted(run.state.provisional))
    return ascii((METHOD, *games, run.definition.objective, run.definition.top, bots, *ladder))


def game_filter(run: Run) -> Callable[[GameSummary], bool]:
    """Returns the test of whether a stored game counts towards the ratings."""
    return RaceProgress(run).advance().counts if run.definition.top else lambda game: True


def aggregate_games(run: Run) -> Aggregate:
    if run.quota is not None:
        return aggregate_ladder(run, LadderCount(run))
    progress = RaceProgress(run).advance() if run.definition.top else None
    race = progress.race if progress else None
    count = GameCount(run, progress.counts if progress else lambda game: True)
    scores = count.scores()
    order = _in_order(run, scores, race)
    rated = groupby(order[: len(count.meetings.bots)], lambda it: run.bots[it].fingerprint.role)
    ranges = [it for _, bots in rated for it in _ranges(run, count.meetings, scores, race, [*bots])]
    shares, schedule = count.meetings.head_to_head(), run.schedule()
    due = schedule.playable_tables(run.banned) * schedule.rotations * schedule.deals
    return Aggregate(
        basis=_basis(run),
        games=count.total,
        decisions=count.decisions,
        missing=progress.missing if progress else due - count.due,
        lines=_lines(order, scores, ranges, race.dropped if race else {}),
        head_to_head=_by_rank(shares, order),
        scores_against=count.means.by_rival(),
        seats=[seat.share() for seat in count.seats if seat.games],
        repeats=count.repeats,
        repeating={bot: sorted(it - {bot}) for bot, it in sorted(count.repeating.items())},
        forfeit_score=count.scale.forfeit if count.scale.has_forfeits else None,
        settled=bool(race and race.leaders),
    )


def aggregate_ladder(run: Run, count: LadderCount) -> Aggregate:
    """Takes a count that is up to date. The work does not grow with the number of games."""
    from arena.results.ladder.estimates import Estimates  # NumPy is slow to load.

    estimates, totals, quota = Estimates(run, count), count.totals, run.quota or 0
    scores = estimates.scores()
    order = _in_order(run, scores, None)
    live = order[: len(order) - len(run.banned)]
    by_place = run.definition.objective == "place"
    ranges = ranges_from(estimates.separations(live) if by_place else _by_score(scores, live))
    repeating: dict[str, list[str]] = {}
    for bot, rival in sorted(+totals.repeating):
        repeating.setdefault(bot, []).append(rival)
    return Aggregate(
        basis=_basis(run),
        games=totals.games,
        decisions=totals.decisions,
        missing=max(totals.unfinished, sum(max(0, quota - totals.credited[it]) for it in live)),
        lines=_lines(order, scores, ranges, {}),
        head_to_head=_by_rank(count.head_to_head, order),
        scores_against={bot: dict(it) for bot, it in count.scores_against.items() if it},
        seats=[seat.share() for seat in totals.seats if seat.games],
        repeats=totals.repeats,
        repeating=repeating,
        forfeit_score=totals.scale.forfeit if totals.scale.has_forfeits else None,
        settled=False,
    )


def _lines(
    order: list[str],
    scores: Mapping[str, Score],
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


def _in_order(run: Run, scores: Mapping[str, Score], race: Race | None) -> list[str]:
    """In a race, the dropped have met weaker rivals, so they stand below all who stayed longer."""
    leaders, dropped = (race.leaders, race.dropped) if race else ([], {})
    roles = run.definition.roles

    def position(bot: str) -> tuple[object, ...]:
        score, by_score = scores[bot], run.definition.objective == "score"
        return (
            bool(run.bots[bot].ban),
            roles.index(role) if (role := run.bots[bot].fingerprint.role) else 0,
            leaders.index(bot) if bot in leaders else inf,
            -dropped.get(bot, inf),
            -score.mean_score if by_score and score.mean_score is not None else inf,
            -Skill(score.mu, score.sigma).rating,
            bot,
        )

    return sorted(run.bots, key=position)


def _ranges(
    run: Run, meetings: Meetings, scores: Mapping[str, Score], race: Race | None, rated: list[str]
) -> list[RankRange]:
    if race:
        return race.rank_ranges(rated)
    if run.definition.objective == "place":
        return rank_ranges(meetings, rated)
    return ranges_from(_by_score(scores, rated))


def _by_score(scores: Mapping[str, Score], rated: list[str]) -> list[list[bool]]:
    return [[scores[it].outscores(scores[rival]) for rival in rated] for it in rated]
