"""How a game describes its look, for replays in a browser."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Generic, NamedTuple, TypeVar

ViewT = TypeVar("ViewT")


class Shape(NamedTuple):
    """A box on the page. It holds text and other shapes, never markup."""

    style: str
    """CSS classes from the drawing's stylesheet."""
    parts: tuple["Shape | str", ...] = ()
    label: str = ""
    """What a screen reader says in place of the parts."""


class Picture(NamedTuple):
    """What one view shows.

    With all hands open, each seat is drawn as it sees itself, round the centre that seat 0 sees.
    """

    centre: Shape
    """What belongs to no seat, and is known to all."""
    seats: Sequence[Shape]


@dataclass(frozen=True)
class Drawing(Generic[ViewT]):
    draw: Callable[[ViewT], Picture]
    """It gets only a view, so it cannot show a seat anything hidden."""
    stylesheet: Path
