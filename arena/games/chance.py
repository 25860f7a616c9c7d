"""A game's only source of randomness."""

import struct
from hashlib import shake_256


class Chance:
    """Named shuffles of one deal.

    Stored games depend on this exact algorithm, so it uses nothing from `random`, whose methods may
    change with Python. Seeing some cards of a shuffle tells a bot nothing about the others.
    """

    def __init__(self, seed: bytes) -> None:
        self._seed = seed

    def shuffle(self, name: str, size: int) -> list[int]:
        """An order of `range(size)` that depends on the seed, the name and the size alone."""
        stream = shake_256(self._seed + name.encode()).digest(8 * size)
        keys = struct.unpack(f"<{size}Q", stream)
        return sorted(range(size), key=keys.__getitem__)
