"""The tables of a balanced part.

Two bots meet as often as their distance on the circle occurs in the shapes, so these are chosen to
hold all distances alike.
"""

from collections.abc import Iterable, Sequence
from itertools import combinations
from math import comb, gcd
from random import Random

from arena.model.keys import derive
from arena.schedules.circle import Shape, Turned
from arena.store.records import Design

MAX_SHAPES = 2000
_TRIES = 30_000


class Balanced(Turned):
    kind = "balanced"

    def __init__(self, design: Design, deals: int) -> None:
        super().__init__(design.circle, design.shapes, deals)

    def meetings(self) -> list[int]:
        """The tables that a pair shares, for each distance."""
        return _Meetings(len(self.bots), self.shapes).counts[1:]


def shape_count(bots: int, players: int, tables: int) -> int:
    """The most that stay within a number of tables."""
    return min(tables // bots, _asymmetric(bots, players) // bots, MAX_SHAPES)


def _asymmetric(bots: int, players: int) -> int:
    """The sets of places that only a full turn brings back onto themselves."""
    common = gcd(bots, players)
    folds = (fold for fold in range(2, common + 1) if common % fold == 0)
    return comb(bots, players) - sum(_asymmetric(bots // it, players // it) for it in folds)


def make_design(bots: Iterable[str], players: int, count: int, key: bytes) -> Design:
    """The seed decides the circle, so nobody picks their rivals by their name."""
    circle = tuple(sorted(bots, key=lambda bot: derive(key, "circle", bot)))
    return Design(circle, tuple(_find_shapes(len(circle), players, count)))


def _find_shapes(size: int, players: int, count: int) -> list[Shape]:
    """Takes any shapes, then moves one place at a time while that leaves the pairs no less even."""
    rng = Random(0)
    shapes = [tuple(range(players))]
    taken = set(shapes)
    while len(shapes) < count:
        if (shape := _upright(rng.sample(range(size), players), size)) and shape not in taken:
            taken.add(shape)
            shapes.append(shape)
    meetings = _Meetings(size, shapes)
    for _ in range(_TRIES):
        if max(meetings.counts[1:]) - min(meetings.counts[1:]) <= 1:
            break
        at = rng.randrange(count)
        places = list(old := shapes[at])
        places[rng.randrange(players)] = rng.randrange(size)
        new = _upright(places, size)
        if not new or new in taken:
            continue
        worse = meetings.add(old, -1) + meetings.add(new, 1) > 0
        # Without a common step, the bots would fall into groups that never meet.
        if worse or gcd(size, *(step for step, met in enumerate(meetings.counts) if met)) > 1:
            meetings.add(new, -1)
            meetings.add(old, 1)
        else:
            taken ^= {old, new}
            shapes[at] = new
    return shapes


def _upright(places: Sequence[int], size: int) -> Shape | None:
    """The same for all turnings of a shape. None if turning it would give some table twice."""
    turnings = {tuple(sorted((place - anchor) % size for place in places)) for anchor in places}
    return min(turnings) if len(turnings) == len(places) else None


class _Meetings:
    def __init__(self, size: int, shapes: Iterable[Shape]) -> None:
        self.counts = [0] * size
        """By distance, clockwise."""
        for shape in shapes:
            self.add(shape, 1)

    def add(self, shape: Shape, times: int) -> int:
        """Returns the growth of the sum of squares, which is least where all pairs meet alike."""
        growth = 0
        for first, second in combinations(shape, 2):
            for distance in (second - first, first - second):
                growth += 2 * times * self.counts[distance] + 1
                self.counts[distance] += times
        return growth
