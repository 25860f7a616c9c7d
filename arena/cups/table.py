"""The overall table. It follows from the events' rankings and their weights alone."""

from collections.abc import Mapping
from dataclasses import astuple, dataclass
from itertools import groupby
from statistics import fmean
from typing import NamedTuple

from arena.results.ranking import Ranking, Standing
from arena.stats.ranges import ranges_from
from arena.store.records import Ban

RULE = (
    "An event gives its first bot 100 points, times its weight, and each next bot an equal step "
    "less: with four bots 100, 75, 50 and 25. Equal results share their points. A bot that sits "
    "out or is disqualified there gets none. Equal totals go by the share of rivals beaten, "
    "weighted alike."
)
_DIGITS = 6


class Placing(NamedTuple):
    """What a bot has of one event."""

    rank: int | None = None
    """It is None for a bot that is out, and while there are no games."""
    points: float = 0
    least: float = 0
    most: float = 0
    """These two are the points of the ends of its rank range."""
    share: float = 0
    """Its share of rivals beaten, times the weight."""
    ban: Ban | None = None


@dataclass(frozen=True)
class Row:
    bot: str
    author: str
    rank: int
    rank_low: int
    rank_high: int
    separated_from_next: bool
    points: float
    events: dict[str, Placing | None]
    """A bot has None where it sits out."""
    ban: Ban | None
    """It is set for a bot that is out of all its events."""


def placings(ranking: Ranking, weight: float) -> dict[str, Placing]:
    rated = [it for it in ranking.standings if not it.ban]
    found = {it.bot: Placing(ban=it.ban) for it in ranking.standings if it.ban}
    if not ranking.games:
        return found | {it.bot: Placing(most=100 * weight * bool(ranking.missing)) for it in rated}

    def points(rank: float) -> float:
        return 100 * weight * (len(rated) + 1 - rank) / len(rated)

    for _, group in groupby(rated, lambda it: _result_of(ranking, it)):
        equals = list(group)
        shared = points(fmean(it.rank for it in equals))
        least = points(max(it.rank_high for it in equals))
        most = points(min(it.rank_low for it in equals))
        for it in equals:
            shares = [share.share for share in ranking.head_to_head[it.bot].values()]
            share = weight * fmean(shares or [0])
            found[it.bot] = Placing(equals[0].rank, shared, least, most, share)
    return found


def _result_of(ranking: Ranking, standing: Standing) -> object:
    """Where this is equal, no game has put one of two bots above the other."""
    if ranking.bracket:
        return ranking.bracket.reached(standing.bot)
    score = (standing.score.mean_score or 0) if ranking.by_score else 0
    return standing.dropped_after, round(score, _DIGITS), round(standing.rating, _DIGITS)


def overall(rankings: Mapping[str, Ranking], weights: Mapping[str, float]) -> list[Row]:
    """One bot is surely above another if its fewest plausible points exceed the other's most."""
    events = {name: placings(it, weights[name]) for name, it in rankings.items()}
    authors = {it.bot: it.author for ranking in rankings.values() for it in ranking.standings}
    own = {bot: [it[bot] for it in events.values() if bot in it] for bot in authors}

    def total(bot: str, part: str) -> float:
        return round(float(sum(getattr(it, part) for it in own[bot])), _DIGITS)

    bans = {bot: it[0].ban for bot, it in own.items() if all(one.ban for one in it)}
    merit = {bot: (bot in bans, -total(bot, "points"), -total(bot, "share")) for bot in own}
    order = sorted(own, key=lambda bot: (merit[bot], bot))
    bounds = [(total(it, "least"), total(it, "most")) for it in order if it not in bans]
    ranges = ranges_from([[least > most for _, most in bounds] for least, _ in bounds])
    rows: list[Row] = []
    for at, bot in enumerate(order):
        is_level = at and bot not in bans and merit[bot] == merit[order[at - 1]]
        rank = rows[-1].rank if is_level else at + 1
        low, high, is_apart = (rank, rank, True) if bot in bans else astuple(ranges[at])
        placed = {name: it.get(bot) for name, it in events.items()}
        points, low = total(bot, "points"), min(low, rank)
        rows.append(
            Row(bot, authors[bot], rank, low, high, is_apart, points, placed, bans.get(bot))
        )
    return rows
