"""Turning what a user types for a tuning into the settings of a gauntlet."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, replace
from pathlib import Path

from arena.model.errors import InputError
from arena.model.listener import Listener
from arena.model.names import DEFAULT_RUNS, file_name
from arena.model.settings import ObjectiveName
from arena.schedules.seating import orders_round_a_table
from arena.tools.named_bots import TableSetup, filling, find_named, table_settings, with_bots
from arena.tournament.settings import Settings

UNTUNED = "untuned"
_MOST_MARGIN = {"place": 0.5, "score": math.inf}


@dataclass(frozen=True, kw_only=True)
class TuneSetup(TableSetup):
    bot: str
    others: Sequence[str] = ()
    objective: ObjectiveName | None = None
    trials: int
    deals: int
    """For each trial, at each of its tables."""
    margin: float | None = None
    max_deals: int
    """These two are for the test, as in a comparison."""
    out: Path | None = None
    fresh: bool = False


def gauntlet_for(setup: TuneSetup, scratch: Path, listener: Listener) -> tuple[Settings, Path]:
    """Returns the settings, whose first bot is the untuned one, and the run's folder."""
    bot, *given = (find_named(it, scratch, listener) for it in (setup.bot, *setup.others))
    settings = table_settings(setup, [bot, *given], 2)
    seats = settings.rules.table_size
    if seats < 2:
        raise InputError("a tuning needs a table with a rival", about="players")
    rivals = filling(settings, given, max(len(given), seats - 1))
    others = {f"other {at}": it for at, it in enumerate(rivals, 1)}
    settings = with_bots(settings, {UNTUNED: bot, **others}, listener)
    untuned, *baselines = settings.bots
    ranked_by = setup.objective or settings.ranked_by
    if setup.margin is not None and not 0 < setup.margin < _MOST_MARGIN[ranked_by]:
        raise InputError("must be above 0, and by place below 0.5", about="margin")
    if untuned.address:
        raise InputError(f"{setup.bot}: params cannot reach a bot that is already running")
    settings = replace(
        settings,
        bots=(untuned, *(replace(it, baseline=True) for it in baselines)),
        # A bot at an address could remember a deal, so with one each trial gets its own.
        shared_deals=not any(it.address for it in baselines),
        objective=setup.objective or settings.objective,
        deals=setup.deals + -setup.deals % len(orders_round_a_table(seats)),
    )
    return settings, setup.out or Path(DEFAULT_RUNS, f"tune-{file_name(bot.name)}")
