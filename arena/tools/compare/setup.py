"""Turning what a user types for a comparison into the settings of a tournament."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from pathlib import Path

from arena.games.openings import read_openings
from arena.model.errors import InputError
from arena.model.listener import Listener
from arena.model.settings import ObjectiveName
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
    objective: ObjectiveName | None = None
    opening_moves: int | None = None
    openings: Path | None = None


def tournament_for(setup: CompareSetup, scratch: Path, listener: Listener) -> Settings:
    """Builds the settings. Revisions go to `scratch`, which must last until the bots are built."""
    bots = [find_named(it, scratch, listener) for it in (setup.new, setup.old, *setup.others)]
    settings = table_settings(setup, bots, len(bots))
    players = settings.rules.table_size
    if len(bots) > (players + 1 if players > 2 else players):
        raise InputError(f"{len(bots)} bots do not fit at a table of {players}", about="other")
    rivals = filling(settings, bots[2:], players - 1) if players > 2 else []
    others = {f"other {at}": it for at, it in enumerate(rivals, 1)}
    settings = with_bots(settings, {NEW: bots[0], OLD: bots[1], **others}, listener)
    return _with_openings(replace(settings, objective=setup.objective or settings.objective), setup)


def paired(settings: Settings) -> Settings:
    """Makes the other bots, if any, the baselines of a gauntlet that both sides play alike."""
    bots = tuple(replace(bot, baseline=bot.name not in (NEW, OLD)) for bot in settings.bots)
    # A bot at an address could remember a deal, so with one the two sides get different deals.
    can_share = len(bots) > 2 and not any(bot.address for bot in bots)
    # Pairing cancels the luck of a seat, so further cards tell more than the same ones again.
    # A row of a book holds for all the rotations, whose games would then not be independent.
    is_single = can_share and not settings.rules.openings.book
    return replace(settings, bots=bots, shared_deals=can_share, single_deals=is_single)


def _with_openings(settings: Settings, setup: CompareSetup) -> Settings:
    if setup.opening_moves is None and not setup.openings:
        return settings
    book = str(setup.openings) if setup.openings else None
    wanted = (setup.opening_moves, book, settings.deals, settings.seed)
    rules = replace(settings.rules, openings=read_openings(Arguments(""), settings.rules, *wanted))
    return replace(settings, rules=rules, opening_moves=rules.openings.moves, openings=book)
