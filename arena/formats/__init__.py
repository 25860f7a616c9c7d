"""The kinds of run. The rest of arena knows them only as a `Format`."""

from collections.abc import Mapping
from dataclasses import replace

from arena.formats.balanced import BalancedPart
from arena.formats.format import Format
from arena.formats.gauntlet import Gauntlet
from arena.formats.knockout import Knockout
from arena.formats.race import Race
from arena.formats.roles import ByRole
from arena.formats.round_robin import WholeRoundRobin
from arena.store.reader import Run
from arena.store.records import Definition, StoredBot

_FORMATS: list[type[Format]] = [Knockout, Race, Gauntlet, ByRole, BalancedPart, WholeRoundRobin]
"""A new run gets the one that its file names, or else the first that its settings imply."""


def build_format(definition: Definition, bots: Mapping[str, StoredBot]) -> Format:
    by_name = {kind.name: kind for kind in _FORMATS}
    return by_name[definition.format](definition, bots)


def format_of(run: Run) -> Format:
    """It holds for as long as the run's bots and deals stay as they are."""
    return build_format(run.definition, run.bots)


def with_format(
    definition: Definition,
    bots: Mapping[str, StoredBot],
    max_games: int | None = None,
    begun: Run | None = None,
    named: str = WholeRoundRobin.name,
) -> Definition:
    """Completes the definition that a file asks for. Raises SettingError if its format refuses.

    The bots are in the order of the file. `begun` is the stored run, if there is one.
    """
    candidates = (build_format(replace(definition, format=it.name), bots) for it in _FORMATS)
    chosen = next(it for it in candidates if it.name == named or it.is_asked_for(max_games))
    chosen.check()
    return chosen.completed(max_games, begun)
