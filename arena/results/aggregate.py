"""The figures and the order of a ranking."""

from ast import literal_eval
from collections.abc import Mapping, Set
from dataclasses import astuple, dataclass
from functools import partial
from itertools import groupby

from arena.formats import format_of
from arena.formats.format import RunProgress
from arena.model.bracket import Bracket
from arena.objectives.objective import Objective
from arena.results.count import GameCount
from arena.results.ladder.count import LadderCount
from arena.results.records import Figures
from arena.results.totals import Totals
from arena.stats.means import Mean
from arena.stats.ranges import RankRange, ranges_from, rank_ranges
from arena.stats.shares import Share
from arena.store.reader import Run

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
    """The number of games that resuming would play, or the most that it would."""
    lines: list[Line]
    """There is a line for each bot, in the order of rank, and role by role if there are any."""
    head_to_head: dict[str, dict[str, Share]]
    """Each bot's share of wins over each rival that it met. Disqualified bots have met none."""
    scores_against: dict[str, dict[str, Mean]]
    """Each bot's mean score in its games with each rival. It is empty unless scores decide."""
    seats: list[Share]
    """Each seat's share of the first places. It is empty until a deal has all its rotations."""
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
    bracket: Bracket | None = None
    first: "Aggregate | None" = None
    """In a closed run, the table with which it was closed, if a ban has changed that since."""

    @property
    def distinct_games(self) -> int:
        return self.games - self.repeats


def basis_of(run: Run, banned: Set[str] | None = None) -> str:
    """Describes all that the figures depend on. A closed run's table is found by it."""
    banned = run.banned if banned is None else banned
    bots = [(name, bot.version, name in banned) for name, bot in sorted(run.bots.items())]
    games = (run.last_order, run.game_count, run.counted_deals, run.definition.deals)
    ladder = () if run.quota is None else (run.quota, sorted(run.state.provisional))
    left_out = [(it.number, it.table) for it in run.left_out()]
    ties = [astuple(run.definition.ties)] if run.definition.ties else []
    judging = (run.definition.objective, run.definition.top)
    return ascii((*games, *judging, bots, *ladder, *left_out, *ties))


def bans_in(basis: str) -> set[str]:
    """Returns the bots that were disqualified when a table with this basis was worked out."""
    bots = next(part for part in literal_eval(basis) if isinstance(part, list))
    return {name for name, _, is_banned in bots if is_banned}


def aggregate_games(run: Run) -> Aggregate:
    if run.quota is not None:
        return aggregate_ladder(run, LadderCount(run))
    progress = format_of(run).progress(run)
    count = GameCount(run, progress.counts)
    objective = count.objective
    scores, corrected = count.totals.figures(run, objective, run.move_times())
    order = _in_order(progress, objective, scores)

    def ranges_among(rated: list[str]) -> list[RankRange]:
        means = [scores[bot].mean for bot in rated]
        by_places = partial(rank_ranges, count.meetings, rated)
        return progress.rank_ranges(rated, partial(objective.rank_ranges, means, by_places))

    peers = groupby(order[: len(count.meetings.bots)], lambda bot: run.bots[bot].fingerprint.role)
    ranges = [it for _, bots in peers for it in ranges_among(list(bots))]
    return _aggregate(
        progress,
        count.totals,
        objective,
        _lines(progress, order, scores, ranges),
        count.meetings.head_to_head(),
        missing=progress.missing(count.due),
        corrected=corrected,
    )


def aggregate_ladder(run: Run, count: LadderCount) -> Aggregate:
    """Takes a count that is up to date, and reads no game."""
    totals, objective, quota = count.totals, count.objective(run), run.quota or 0
    scores, corrected = totals.figures(run, objective, count.move_times())
    progress = format_of(run).progress(run)
    order = _in_order(progress, objective, scores)
    live = order[: len(order) - len(run.banned)]
    means = [scores[bot].mean for bot in live]
    ranges = objective.rank_ranges(means, lambda: ranges_from(totals.separations(live)))
    lines = _lines(progress, order, scores, ranges)
    credited = totals.credited + run.games_left_out()
    missing = max(totals.unfinished, sum(max(0, quota - credited[it]) for it in run.live))
    shares = count.head_to_head
    return _aggregate(
        progress, totals, objective, lines, shares, missing=missing, corrected=corrected
    )


def _aggregate(
    progress: RunProgress,
    totals: Totals,
    objective: Objective,
    lines: list[Line],
    shares: Mapping[str, Mapping[str, Share]],
    *,
    missing: int,
    corrected: bool,
) -> Aggregate:
    repeating: dict[str, list[str]] = {}
    for bot, rival in sorted(+totals.repeating):
        repeating.setdefault(bot, []).append(rival)
    return Aggregate(
        method=METHOD,
        basis=basis_of(progress.run),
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
        settled=progress.is_settled,
        substituted=totals.substituted,
        corrected=corrected,
        bracket=progress.bracket(),
    )


def _lines(
    progress: RunProgress, order: list[str], scores: Mapping[str, Figures], ranges: list[RankRange]
) -> list[Line]:
    """The disqualified come last, and have no range but their own rank."""
    rest = [RankRange(rank, rank, True) for rank in range(len(ranges) + 1, len(order) + 1)]
    return [
        Line(bot, scores[bot], it.low, it.high, it.separated_from_next, progress.dropped_after(bot))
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
    progress: RunProgress, objective: Objective, scores: Mapping[str, Figures]
) -> list[str]:
    bots, roles = progress.run.bots, progress.run.definition.seat_roles

    def position(bot: str) -> tuple[object, ...]:
        role, figures = roles.index(bots[bot].fingerprint.role), scores[bot]
        merit = objective.merit(figures.mean)
        return bool(bots[bot].ban), role, progress.tier(bot), -merit, -figures.rating, bot

    return sorted(bots, key=position)
