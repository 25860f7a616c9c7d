"""The deal and the seats of each game, derived from the run's seed."""

from collections.abc import Mapping
from dataclasses import dataclass
from functools import cache

from arena.model.keys import derive, derive_number
from arena.model.results import Slot


@dataclass(frozen=True)
class Dealer:
    key: bytes
    versions: Mapping[str, int]
    """Each bot's version in this run. A replaced bot gets new deals."""
    remote: frozenset[str] = frozenset()
    """The bots at an address, which could remember any deal that they met."""

    def deal(self, slot: Slot, voids: int = 0) -> bytes:
        """The seed of the game in `slot`, after that many void attempts at it."""
        parts: list[str | int] = [slot.number]
        for name in slot.table:
            parts += [name, self.versions[name]]
        if self.remote.isdisjoint(slot.table):
            return derive(self.key, "deal", *parts)
        return derive(self.key, "single deal", slot.rotation, voids, *parts)

    def seats(self, slot: Slot) -> tuple[str, ...]:
        orders = orders_round_a_table(len(slot.table))
        # Each table enters the cycle elsewhere, so a short run favours no part of the alphabet.
        first = derive_number(self.key, "order", *slot.table)
        order = orders[(first + slot.number) % len(orders)]
        rotated = order[slot.rotation :] + order[: slot.rotation]
        return tuple(slot.table[position] for position in rotated)


@cache
def orders_round_a_table(size: int) -> list[tuple[int, ...]]:
    """A cycle of orders in which everyone follows everyone else equally often.

    This is Walecki's construction: one stays put, and a zigzag through the others turns round.
    """
    others = size - 1
    zigzag = [(step + 1) // 2 * (1 if step % 2 else -1) for step in range(others)]
    orders = []
    for turn in range(others):
        path = [(position + turn) % others for position in zigzag]
        orders.append((others, *path))
        if others % 2 and others > 1:  # the zigzag alone then takes each pair in one direction only
            orders.append((others, *reversed(path)))
    return orders


def deal_id(deal: bytes) -> str:
    return derive(deal, "deal id").hex()[:16]


def record_id(deal: bytes, rotation: int) -> str:
    return derive(deal, "game id", rotation).hex()[:16]
