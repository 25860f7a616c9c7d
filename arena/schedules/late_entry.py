"""Further tables for bots that join a thinned schedule, whose own tables all stay."""

from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from heapq import merge, nsmallest
from itertools import chain
from math import comb, prod
from random import Random

from arena.model.keys import derive
from arena.model.results import Table
from arena.schedules.roles import Role
from arena.schedules.schedule import Schedule

MOST_TABLES = 12_000
"""For one newcomer. No bot of a balanced part has more."""
_TRIES = 20


class Extended(Schedule):
    def __init__(self, first: Schedule, added: Sequence[Table]) -> None:
        self._first, self._added = first, sorted(added)
        self._founders, self._seats = set(first.bots), Counter(chain(*added))
        super().__init__(self._founders | self._seats.keys(), first.players, first.deals)
        self.kind, self.rotations = f"{first.kind}, with late entrants", first.rotations
        self.table_count = first.table_count + len(added)

    def tables(self) -> Iterator[Table]:
        return merge(self._first.tables(), self._added)

    def tables_of(self, bot: str) -> int:
        return self._seats[bot] + (self._first.tables_of(bot) if bot in self._founders else 0)


def tables_for_newcomers(
    so_far: Schedule,
    newcomers: Sequence[str],
    role_of: Mapping[str, Role],
    seats: Sequence[Role],
    spare: int,
    key: bytes,
) -> Iterator[Table]:
    """Each gets as many tables as the bots of its role have, or its share of the `spare` ones."""
    load = Counter({bot: so_far.tables_of(bot) for bot in so_far.bots})
    fewest = {role: min(load[it] for it in load if role_of[it] == role) for role in set(seats)}
    # The seed decides, so that nobody picks their rivals by their name.
    for bot in sorted(newcomers, key=lambda it: derive(key, "late", it)):
        rivals = Counter(seats) - Counter([role_of[bot]])
        groups = [([it for it in load if role_of[it] == role], rivals[role]) for role in rivals]
        wanted = max(fewest[role_of[bot]], spare // len(newcomers))
        possible = prod(comb(len(bots), count) for bots, count in groups)
        rng = Random(derive(key, "late tables", bot))
        for others in _rivals(groups, min(wanted, possible, MOST_TABLES), load, rng):
            load.update(table := (bot, *others))
            yield tuple(sorted(table))


def _rivals(
    groups: list[tuple[list[str], int]], count: int, load: Counter[str], rng: Random
) -> Iterator[frozenset[str]]:
    """Takes those that the newcomer has met least, and among them those with the fewest tables."""
    met: Counter[str] = Counter()
    taken: set[frozenset[str]] = set()

    def choose(slack: float) -> frozenset[str]:
        def need(bot: str) -> tuple[float, int, float]:
            return met[bot] + slack * rng.random(), load[bot], rng.random()

        return frozenset(it for bots, seats in groups for it in nsmallest(seats, bots, key=need))

    while len(taken) < count:
        # No table may come twice, so each further try cares less about evenness.
        choices = (choose(slack**2) for slack in range(_TRIES))
        if (chosen := next((it for it in choices if it not in taken), None)) is None:
            return
        taken.add(chosen)
        met.update(chosen)
        yield chosen
