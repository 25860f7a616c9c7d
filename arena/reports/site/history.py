"""The ratings as the games accumulate."""

from collections.abc import Collection, Iterator
from dataclasses import dataclass
from math import ceil

from arena.results.aggregate import game_filter
from arena.stats.ratings import Ratings
from arena.store.reader import Run

MAX_POINTS = 60


@dataclass(frozen=True)
class History:
    games: list[int]
    """How many games each point follows."""
    ratings: list[list[float]]
    """For each bot, its rating at each point."""


def rating_history(run: Run, bots: Collection[str], stops: Collection[int]) -> History:
    """With a point before the first game, and after each of these numbers of games."""
    ratings = Ratings(run.bots, run.definition.trueskill)
    history = History([], [[] for _ in bots])
    for games in _rate(run, ratings):
        if games == 0 or games in stops:
            history.games.append(games)
            for line, bot in zip(history.ratings, bots, strict=True):
                line.append(ratings.skill(bot).rating)
    return history


def thinned(stops: range | list[int]) -> set[int]:
    """Evenly spread, with the last among them, and few enough for `MAX_POINTS`."""
    return set(stops[:: -max(1, ceil(len(stops) / (MAX_POINTS - 1)))])


def _rate(run: Run, ratings: Ratings) -> Iterator[int]:
    """Feeds the games as the ranking does, and yields how many have been fed, from 0."""
    banned, counts = run.banned, game_filter(run)
    yield 0
    for games, result in enumerate(run.results(), 1):
        if counts(result) and len(rated := result.places_without(banned)) >= 2:
            ratings.add_game(list(rated), list(rated.values()))
        yield games
