"""The deal and the seats of each game, derived from the run's seed."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from functools import cache
from itertools import count
from math import gcd

from arena.model.keys import chance_seed, derive, derive_number
from arena.model.results import Slot, Table
from arena.model.settings import Openings


@dataclass(frozen=True)
class Dealer:
    key: bytes
    versions: Mapping[str, int]
    """Each bot's version in this run. A replaced bot gets new deals."""
    remote: frozenset[str] = frozenset()
    """The bots at an address, which could remember any deal that they met."""
    sharing: frozenset[str] = frozenset()
    """The baselines of a gauntlet in which all the entrants get the same deals."""
    teams: tuple[int, ...] = ()
    roles: tuple[str, ...] = ()
    """These two are as in the run's definition."""
    role_of: Mapping[str, str] = field(default_factory=dict)
    deal_sets: Mapping[str, int] = field(default_factory=dict)
    """An entrant who came after feedback was written shares only with those who came then too."""
    single_deals: bool = False
    """Whether each rotation of shared deals has cards of its own."""

    def deal_owners(self, table: Table) -> Table:
        """Returns the bots that decide a table's deals. Tables with the same ones share theirs."""
        return tuple(name for name in table if name in self.sharing) or table

    def deal(self, slot: Slot, voids: int = 0) -> bytes:
        """The seed of the game in `slot`, after that many void attempts at it."""
        parts = self._parts(slot.number, slot.table)
        if not self.remote.isdisjoint(slot.table):
            return derive(self.key, "single deal", slot.rotation, voids, *parts)
        own = derive(self.key, "deal", *parts)
        if not self.sharing:
            return own
        shared = self._parts(slot.number, self.deal_owners(slot.table))
        # The first set adds nothing, so that a run from before there were sets keeps its deals.
        shared += [self.deal_sets[it] for it in slot.table if self.deal_sets.get(it)]
        shared += ["rotation", slot.rotation] if self.single_deals else []
        return derive(self.key, "shared deal", *shared) + own

    def _parts(self, number: int, names: Table) -> list[str | int]:
        return [number, *(part for name in names for part in (name, self.versions[name]))]

    def seats(self, slot: Slot) -> tuple[str, ...]:
        """Returns the bot in each seat."""
        if self.roles:
            groups = {
                role: iter(
                    self._rotated(slot, [it for it in slot.table if self.role_of[it] == role])
                )
                for role in set(self.roles)
            }
            bots = tuple(next(groups[role]) for role in self.roles)
        else:
            bots = self._rotated(slot, sorted(slot.table, key=self.sharing.__contains__))
        return tuple(bots[team] for team in self.teams) if self.teams else bots

    def _rotated(self, slot: Slot, bots: Sequence[str]) -> tuple[str, ...]:
        orders = orders_round_a_table(len(bots)) or [(0,)]
        # Each table enters the cycle elsewhere, so a short run favours no part of the alphabet.
        first = derive_number(self.key, "order", *self.deal_owners(slot.table))
        order, turn = orders[(first + slot.number) % len(orders)], slot.rotation % len(bots)
        return tuple(bots[position] for position in order[turn:] + order[:turn])

    def opening(self, slot: Slot, deal: bytes, openings: Openings) -> Sequence[int | str]:
        """Returns a row of the book, or for each step a number to take modulo its labels."""
        if not (book := openings.book):
            return [derive_number(chance_seed(deal), "opening", it) for it in range(openings.moves)]
        # A stride that shares no factor with the size comes to every row before any repeats.
        owners = self.deal_owners(slot.table)
        first, drawn = (derive_number(self.key, it, *owners) for it in ("first row", "stride"))
        stride = next(it for it in count(drawn) if gcd(it, len(book)) == 1)
        return book[(first + stride * slot.number) % len(book)]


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
    return derive(chance_seed(deal), "deal id").hex()[:16]


def record_id(deal: bytes, rotation: int) -> str:
    return derive(deal, "game id", rotation).hex()[:16]


def seat_game_id(deal: bytes, rotation: int, seat: int) -> str:
    """The id by which the bot in that seat knows the game."""
    return derive(deal, "game", rotation, seat).hex()[:16]
