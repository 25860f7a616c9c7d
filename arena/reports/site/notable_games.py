"""Finding each bot's worst losses and first faults, in one pass over a run's games."""

from bisect import insort
from dataclasses import dataclass, field
from itertools import groupby
from typing import NamedTuple

from arena.model.results import GameRecord
from arena.schedules.seating import record_id
from arena.store.reader import Run

LOSSES_LISTED = 5
FAULTS_LISTED = 5


class Notable(NamedTuple):
    """A game that stands out for the bot in one seat."""

    order: tuple[float, ...]
    id: str
    """The game's id breaks ties, since schedule order would hint at the names."""
    seat: int
    record: GameRecord
    played_out: bool
    """Whether no bot will meet its deal again."""


@dataclass
class Findings:
    losses: list[Notable] = field(default_factory=list)
    """The worst first: by place, then by the distance from the best score. Draws come last,
    so that a game which nobody loses still has replays."""
    faults: list[Notable] = field(default_factory=list)
    """The earliest first, and before all others those that may be replayed."""


@dataclass
class NotableGames:
    bots: dict[str, Findings]
    number_ends: list[int] = field(default_factory=list)
    """The number of games up to the end of each deal number."""
    withheld: int = 0
    """The number of games whose deal a bot may meet again."""


def find_notable_games(run: Run) -> NotableGames:
    notable = NotableGames({bot: Findings() for bot in run.bots})
    closed, games = run.state.closed, 0
    for _, same_number in groupby(run.games(), lambda it: it.slot.number):
        for _, same_deal in groupby(same_number, lambda it: it.slot.table):
            rotations = list(same_deal)
            played_out = closed or _is_played_out(rotations)
            games += len(rotations)
            notable.withheld += 0 if played_out else len(rotations)
            for record in rotations:
                _note(notable, record, played_out)
        notable.number_ends.append(games)
    return notable


def _is_played_out(rotations: list[GameRecord]) -> bool:
    """A game that a disqualified bot missed is played again, on that deal, if it is reinstated."""
    complete = len(rotations) == len(rotations[0].bots)
    return complete and not any(record.outcome.absent for record in rotations)


def _note(notable: NotableGames, record: GameRecord, played_out: bool) -> None:
    outcome = record.outcome
    name = record_id(record.deal, record.slot.rotation)
    forfeited = {fault.seat for fault in outcome.faults}
    is_draw = max(outcome.places) == 1
    for seat, bot in enumerate(record.bots):
        findings = notable.bots[bot]
        if seat in forfeited:
            fault = Notable((not played_out, record.slot.number), name, seat, record, played_out)
            _keep(findings.faults, fault, FAULTS_LISTED)
        elif played_out and (outcome.places[seat] > 1 or is_draw) and seat not in outcome.absent:
            order = (-outcome.places[seat], outcome.scores[seat] - max(outcome.scores))
            _keep(findings.losses, Notable(order, name, seat, record, played_out), LOSSES_LISTED)


def _keep(kept: list[Notable], game: Notable, limit: int) -> None:
    insort(kept, game, key=lambda it: (it.order, it.id))
    del kept[limit:]
