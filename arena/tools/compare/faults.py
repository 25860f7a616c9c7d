"""Finding a kind of fault that the new bot has, and the old one does not."""

from typing import NamedTuple

from arena.model.results import FaultKind
from arena.schedules.seating import record_id
from arena.store.reader import Run
from arena.tools.compare.setup import NEW, OLD

_BUGS = (FaultKind.CRASH, FaultKind.ILLEGAL, FaultKind.PROTOCOL)
"""A timeout or a passed limit may be the machine's doing, so those only count as losses."""


class NewFault(NamedTuple):
    kind: FaultKind
    game: str | None
    """The id of the first game that it cost. One in a batch or after a game's end costs none."""


def new_fault(run: Run) -> NewFault | None:
    games: dict[tuple[str, FaultKind], str | None] = {}
    for record in run.games(only_with_faults=True):
        for fault in record.outcome.faults:
            game = record_id(record.deal, record.slot.rotation)
            games.setdefault((record.bots[fault.seat], fault.failure.kind), game)
    for side in (NEW, OLD):
        for kind in run.bots[side].other_faults:
            games.setdefault((side, kind), None)
    for (bot, kind), first in games.items():
        if bot == NEW and kind in _BUGS and (OLD, kind) not in games:
            return NewFault(kind, first)
    return None
