"""The ties of a knockout. A closed run keeps them, so these fields are part of the format."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from typing import Literal

Decision = Literal["play", "extra deals", "seed", "bye", "walkover"]


@dataclass(frozen=True)
class Side:
    bot: str
    seed: int
    """Its place in the seeding, from 1."""
    score: float = 0
    """By place, the games that it won, with a draw as half. By score, its total."""


@dataclass(frozen=True)
class Tie:
    sides: tuple[Side | None, Side | None]
    """A side is None at a bye, and while the tie before it is open."""
    deals: int = 0
    """The deal numbers that it has come to."""
    games: int = 0
    winner: str | None = None
    decided_by: Decision | None = None
    """It is None while the tie is open. If both sides are out, a walkover has no winner."""
    is_clear: bool = False
    """Whether the winner's lead is above zero at 95%."""

    @property
    def bots(self) -> tuple[str, ...]:
        return tuple(it.bot for it in self.sides if it)

    @property
    def may_be_luck(self) -> bool:
        return self.decided_by in ("play", "extra deals", "seed") and not self.is_clear


@dataclass(frozen=True)
class Bracket:
    rounds: list[list[Tie]]
    """The winners of two neighbouring ties meet in the next round."""

    @property
    def champion(self) -> str | None:
        return self.rounds[-1][0].winner

    def reached(self, bot: str) -> int:
        """Counts the rounds that the bot stands in, and one more for the champion."""
        rounds = sum(bot in tie.bots for ties in self.rounds for tie in ties)
        return rounds + (bot == self.champion)

    def renamed(self, new: Callable[[str], str]) -> "Bracket":
        def of(tie: Tie) -> Tie:
            upper, lower = (it and replace(it, bot=new(it.bot)) for it in tie.sides)
            return replace(tie, sides=(upper, lower), winner=tie.winner and new(tie.winner))

        return Bracket([list(map(of, ties)) for ties in self.rounds])
