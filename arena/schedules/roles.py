"""Filling seats that have roles. Where bots have none, all of them share the role None."""

from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from math import comb, lcm, prod

from arena.model.results import Table

Role = str | None


def rotations_for(seats: Sequence[Role]) -> int:
    """Returns the games in which every bot gets each seat of its role equally often."""
    return lcm(*Counter(seats).values())


def count_tables(role_of: Mapping[str, Role], seats: Counter[Role]) -> int:
    bots = Counter(role_of.values())
    return prod(comb(bots[role], needed) for role, needed in seats.items())


def tables_filling(role_of: Mapping[str, Role], seats: Counter[Role]) -> Iterator[Table]:
    """Yields every combination of bots that fills these seats, sorted, and keeps none."""
    bots = sorted(role_of)
    positions = {role: [at for at, it in enumerate(bots) if role_of[it] == role] for role in seats}

    def starting_at(first: int, free: Counter[Role]) -> Iterator[Table]:
        if not free:
            yield ()
            return
        # After this position, too few bots of some role are left to fill its seats.
        last = min(positions[role][-needed] for role, needed in free.items())
        remaining = {role: free - Counter([role]) for role in free}
        for at in range(first, last + 1):
            if (rest := remaining.get(role_of[bots[at]])) is not None:
                yield from ((bots[at], *others) for others in starting_at(at + 1, rest))

    return starting_at(0, seats) if count_tables(role_of, seats) else iter(())
