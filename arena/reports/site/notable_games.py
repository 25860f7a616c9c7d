"""Finding each bot's worst losses and first faults, in one pass over a run's games."""

from bisect import insort
from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from heapq import nsmallest
from itertools import groupby
from typing import NamedTuple

from arena.model.results import Table
from arena.results.ladder.count import TableWatcher
from arena.schedules.seating import record_id
from arena.store.deals import rotations_in
from arena.store.reader import Run
from arena.store.rows import GameSummary

LISTED = 5
"""So many losses are kept for each bot, and so many faults."""


class Notable(NamedTuple):
    """A game that stands out for one bot. The most notable sorts first."""

    merit: tuple[float, ...]
    id: str
    """The game's id breaks ties, since schedule order would hint at the names."""
    bot: str
    order: int
    """The game's number in the order of storing."""
    played_out: bool
    """Whether no bot will meet its deal again."""


@dataclass(slots=True)
class Findings:
    losses: list[Notable] = field(default_factory=list)
    """The worst first: by place, then by the distance from the best score. Draws come last,
    so that a game which nobody loses still has replays."""
    faults: list[Notable] = field(default_factory=list)
    """The earliest first, and before all others those that may be replayed."""


@dataclass
class NotableGames:
    bots: defaultdict[str, Findings] = field(default_factory=lambda: defaultdict(Findings))
    number_ends: list[int] = field(default_factory=list)
    """The number of games up to the end of each deal number."""
    withheld: int = 0
    """The number of games whose deal a bot may meet again."""


def find_notable_games(games: Iterable[GameSummary], run: Run) -> NotableGames:
    """Takes games of the run, in schedule order."""
    notable, count = NotableGames(), 0
    for _, same_number in groupby(games, lambda it: it.number):
        for rotations in rotations_in(same_number):
            played_out = run.state.closed or _is_played_out(rotations, run.definition.rotations)
            count += len(rotations)
            notable.withheld += 0 if played_out else len(rotations)
            for game in rotations:
                _note(notable, game, played_out)
        notable.number_ends.append(count)
    return notable


class NotableByTable(TableWatcher):
    """The notable games of a ladder, whose tables come and go."""

    def __init__(self) -> None:
        self.clear()

    def clear(self) -> None:
        self._tables: defaultdict[str, dict[Table, Findings]] = defaultdict(dict)
        self._withheld: dict[Table, int] = {}
        self._best: dict[str, Findings] = {}

    def put(self, run: Run, table: Table, games: list[GameSummary]) -> None:
        found = find_notable_games(games, run)
        self._withheld.pop(table, None)
        self._withheld |= {table: found.withheld} if found.withheld else {}
        for bot in table:
            self._best.pop(bot, None)
            self._tables[bot].pop(table, None)
            self._tables[bot] |= {table: found.bots[bot]} if games else {}

    def overall(self) -> NotableGames:
        for bot in self._tables.keys() - self._best.keys():
            own = self._tables[bot].values()
            losses = nsmallest(LISTED, (game for it in own for game in it.losses))
            faults = nsmallest(LISTED, (game for it in own for game in it.faults))
            self._best[bot] = Findings(losses, faults)
        return NotableGames(defaultdict(Findings, self._best), [], sum(self._withheld.values()))


def _is_played_out(rotations: Sequence[GameSummary], count: int) -> bool:
    """A game that a disqualified bot missed is played again, on that deal, if it is reinstated."""
    return len(rotations) == count and not any(it.absent for it in rotations)


def _note(notable: NotableGames, game: GameSummary, played_out: bool) -> None:
    name = record_id(game.deal, game.rotation)
    is_draw = max(game.places) == 1
    for seat, bot in enumerate(game.bots):
        merit: tuple[float, ...]
        if seat in game.forfeited:
            kept, merit = notable.bots[bot].faults, (not played_out, game.number)
        elif played_out and (game.places[seat] > 1 or is_draw) and seat not in game.absent:
            kept = notable.bots[bot].losses
            merit = (-game.places[seat], game.scores[seat] - max(game.scores))
        else:
            continue
        insort(kept, Notable(merit, name, bot, game.order, played_out))
        del kept[LISTED:]
