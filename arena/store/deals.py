"""The deals of a run as pieces of evidence, and those that only repeat another."""

from collections.abc import Iterable, Iterator, Sequence, Set
from dataclasses import dataclass
from itertools import groupby

from arena.model.results import Table
from arena.store.rows import GameSummary

Deal = Sequence[GameSummary]

STALE_DEALS = 30
"""After so many repeats in a row, playing on is taken to bring nothing new."""


def rotations_in(games: Iterable[GameSummary]) -> Iterator[list[GameSummary]]:
    """Groups games, in schedule order, by their table and deal number."""
    return (list(same) for _, same in groupby(games, lambda it: (it.number, sorted(it.bots))))


def is_whole(rotations: Sequence[GameSummary], count: int | None = None) -> bool:
    """Unless a `count` is given, a deal has one rotation for each bot."""
    return len(rotations) >= (count or len(rotations[0].bots))


def deals_in(rotations: Sequence[GameSummary], count: int | None = None) -> list[Deal]:
    """Returns one deal, or one for each game of a bot at an address.

    While a rotation is missing there is none, as the luck of a seat would pass for strength.
    """
    if not is_whole(rotations, count):
        return []
    return [list(games) for _, games in groupby(rotations, lambda it: it.deal)]


def rated_deals(
    games: Iterable[GameSummary], banned: Set[str], count: int | None = None
) -> Iterator[Deal]:
    """Yields the complete deals that hold at least two bots which are still in."""
    for rotations in rotations_in(games):
        if sum(bot not in banned for bot in rotations[0].bots) >= 2:
            yield from deals_in(rotations, count)


def table_of(deal: Deal) -> Table:
    return tuple(sorted(deal[0].bots))


@dataclass(slots=True)
class _Original:
    order: int
    copies: int = 0


class Repeats:
    """Finds the deals whose games equal those of another, move for move after the opening.

    Different openings can lead to one position, so their own moves do not count. Bots that
    randomise also repeat a game now and then. That is evidence like any other, so a table at
    which one opening has ever led to different games has no repeats.
    """

    def __init__(self, draws_chance: bool) -> None:
        self.varied: set[Table] = set()
        self.streak = 0
        """How many of the latest deals, in a row, were repeats."""
        self._draws_chance = draws_chance
        self._courses: dict[int, int] = {}
        """What first came of each start."""
        self._originals: dict[int, _Original] = {}

    def add(self, deal: Deal) -> int:
        """Takes deals in schedule order. Returns which copy of its games this one is, from 1."""
        copy = 1
        if self._may_repeat(deal):
            course = _course(deal)
            # A fault or the substitute changes a game, but does not show that the bots vary.
            is_disturbed = any(game.forfeited or game.absent for game in deal)
            if is_disturbed or self._courses.setdefault(_start(deal), course) == course:
                original = self._originals.setdefault(course, _Original(deal[0].order))
                copy = original.copies = original.copies + 1
            else:
                self.varied.add(table_of(deal))
        self.streak = self.streak + 1 if copy > 1 else 0
        return copy

    def copies_of(self, deal: Deal) -> int:
        """Returns how many of the added deals this one stands for, which for a repeat is none."""
        if not self._may_repeat(deal):
            return 1
        original = self._originals[_course(deal)]
        return original.copies if original.order == deal[0].order else 0

    def _may_repeat(self, deal: Deal) -> bool:
        return not self._draws_chance and table_of(deal) not in self.varied


def _start(deal: Deal) -> int:
    return hash(tuple((it.bots, it.actions[: it.opening] if it.opening else ()) for it in deal))


def _course(deal: Deal) -> int:
    """It holds the results, as the same choices may mean other moves after another opening."""
    moves = (it.actions[it.opening :] if it.opening else it.packed_actions for it in deal)
    results = [(it.bots, it.scores, it.places, it.forfeited, it.absent) for it in deal]
    return hash((*moves, repr(results)))  # Python gives -1 and -2 one hash.
