"""The voids that say more than that a game was lost. Their reasons are part of the format."""

from dataclasses import dataclass

import msgspec

from arena.model.results import Slot, Table

SET_ASIDE = "it was taken back, to be played again"
"""The reason of a void which allows a game to be retired, though none of its bots was replaced."""
LEFT_OUT = "its deal is left out: "
"""This begins the reason of a void that stands for a whole deal. A `Breakage` follows, as JSON."""


@dataclass(frozen=True)
class Breakage:
    """It names no bot, so that erasing one leaves nothing to rewrite."""

    cause: str
    seat: int | None
    """The seat whose bot made the last choice."""
    versions: int
    """The sum of the versions at the table. A new version raises it, and gets other deals."""

    def as_reason(self) -> str:
        return LEFT_OUT + msgspec.json.encode(self).decode()

    @classmethod
    def from_reason(cls, reason: str) -> "Breakage":
        return msgspec.json.decode(reason.removeprefix(LEFT_OUT), type=cls)


@dataclass(frozen=True)
class LeftOut:
    """A deal of one table that counts in no rotation, as the rules broke in one of its games."""

    slot: Slot
    """The game in which they broke."""
    breakage: Breakage
    mover: str | None
    """The bot that made the last choice, if any did and no bot of the table has been erased."""

    @property
    def table(self) -> Table:
        return self.slot.table

    @property
    def number(self) -> int:
        return self.slot.number

    def text(self) -> str:
        """The cause is the game's own text, so it may hold a path or a hidden card."""
        after = f", after a move of {self.mover}" if self.mover else ""
        return f"deal {self.number} of {', '.join(self.table)}{after}: {self.breakage.cause}"
