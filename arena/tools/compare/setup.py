"""Turning what a user types for a comparison into the settings of a tournament of one table."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from pathlib import Path

from arena.games.openings import read_openings, varied_openings
from arena.model.errors import InputError
from arena.model.listener import Listener
from arena.model.settings import Objective, Openings
from arena.model.text import counted
from arena.tools.named_bots import (
    Arguments,
    TableSetup,
    filling,
    find_named,
    table_settings,
    with_bots,
)
from arena.tournament.settings import Settings

NEW, OLD = "new", "old"
"""The names of the two sides in the run."""


@dataclass(frozen=True)
class CompareSetup(TableSetup):
    new: str
    old: str
    others: Sequence[str] = ()
    objective: Objective | None = None
    opening_moves: int | None = None
    openings: Path | None = None


def tournament_for(setup: CompareSetup, scratch: Path, listener: Listener) -> Settings:
    """Builds the settings. Revisions go to `scratch`, which must last until the bots are built."""
    bots = [find_named(it, scratch, listener) for it in (setup.new, setup.old, *setup.others)]
    settings = table_settings(setup, bots, len(bots))
    if len(bots) > (players := settings.rules.table_size):
        raise InputError(f"{len(bots)} bots do not fit at a table of {players}", about="other")
    others = {
        f"other {at}": it for at, it in enumerate(filling(settings, bots[2:], players - 2), 1)
    }
    return replace(
        with_bots(settings, {NEW: bots[0], OLD: bots[1], **others}, listener),
        rules=replace(settings.rules, openings=_openings(setup, settings, listener)),
        objective=setup.objective or settings.objective,
    )


def _openings(setup: CompareSetup, settings: Settings, listener: Listener) -> Openings:
    rules = settings.rules
    if setup.opening_moves is not None or setup.openings:
        book = str(setup.openings) if setup.openings else None
        return read_openings(Arguments(""), rules, setup.opening_moves, book)
    if settings.opening_moves is not None or settings.openings:
        return rules.openings
    if (openings := varied_openings(rules)).moves:
        moves = counted(openings.moves, "random move")
        listener.note(f"The game draws no chance, so each deal opens with {moves}")
    return openings
