"""The kinds of run. The rest of arena knows them only as a `Format`."""

from collections.abc import Mapping
from dataclasses import replace

from arena.formats.balanced import BalancedPart
from arena.formats.format import Format
from arena.formats.gauntlet import Gauntlet
from arena.formats.race import Race
from arena.formats.roles import ByRole
from arena.formats.round_robin import WholeRoundRobin
from arena.store.reader import Run
from arena.store.records import Definition, StoredBot

_FORMATS: list[type[Format]] = [Race, Gauntlet, ByRole, BalancedPart, WholeRoundRobin]
"""A new run gets the first that its settings ask for."""


def build_format(definition: Definition, bots: Mapping[str, StoredBot]) -> Format:
    by_name = {kind.name: kind for kind in _FORMATS}
    return by_name[definition.format](definition, bots)


def format_of(run: Run) -> Format:
    """It holds for as long as the run's bots and deals stay as they are."""
    return build_format(run.definition, run.bots)


def with_format(
    definition: Definition, bots: Mapping[str, StoredBot], max_games: int | None = None
) -> Definition:
    """Completes the definition of a new run. Raises SettingError if its format refuses it."""
    candidates = (build_format(replace(definition, format=it.name), bots) for it in _FORMATS)
    chosen = next(it for it in candidates if it.is_asked_for(max_games))
    chosen.check()
    if max_games is not None and chosen.schedule().game_count > max_games:
        return chosen.thinned(max_games)
    return chosen.definition
