"""A game's only source of randomness."""

import struct
from bisect import bisect_right
from collections.abc import Sequence
from hashlib import shake_256
from itertools import accumulate
from math import inf


class Chance:
    """Named draws from one deal. A draw depends on the seed, its name and its arguments alone.

    Stored games depend on these exact algorithms, so they use nothing from `random`, whose methods
    may change with Python. Seeing some draws tells a bot nothing about the others.
    """

    def __init__(self, seed: bytes) -> None:
        self._seed = seed

    def shuffle(self, name: str, size: int) -> list[int]:
        """An order of `range(size)`."""
        stream = shake_256(self._seed + name.encode()).digest(8 * size)
        keys = struct.unpack(f"<{size}Q", stream)
        return sorted(range(size), key=keys.__getitem__)

    def roll(self, name: str, sides: int) -> int:
        """A fair die: a whole number from 1 to `sides`."""
        if not 1 <= sides <= 2**128:
            raise ValueError(f"a die has 1 to 2**128 sides, not {sides}")
        return 1 + self._number(b"roll", name) % sides

    def pick(self, name: str, weights: Sequence[float]) -> int:
        """An index into `weights`, each as likely as its share of their total."""
        totals = list(accumulate(weights))  # unlike sum(), it rounds alike in every Python
        if not totals or min(weights) < 0 or not 0 < totals[-1] < inf:
            raise ValueError("weights must be finite, none below 0, and one above")
        share = self._number(b"pick", name) % 2**53 / 2**53
        return bisect_right(totals, share * totals[-1])

    def _number(self, kind: bytes, name: str) -> int:
        # No name in UTF-8 holds this byte, so draws of different kinds are independent.
        return int.from_bytes(shake_256(self._seed + b"\xff" + kind + name.encode()).digest(32))


class NoticedChance(Chance):
    """It notices whether the game has drawn anything."""

    was_drawn = False

    def shuffle(self, name: str, size: int) -> list[int]:
        self.was_drawn = True
        return super().shuffle(name, size)

    def _number(self, kind: bytes, name: str) -> int:
        self.was_drawn = True
        return super()._number(kind, name)
