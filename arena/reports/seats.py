"""A run as one flat table, with a row for each seat of each game."""

from collections.abc import Iterator
from typing import NamedTuple

from arena.formats import format_of
from arena.model.text import printable
from arena.schedules.seating import deal_id, record_id
from arena.store.reader import Run


class SeatRow(NamedTuple):
    """These names are public: they head the CSV's columns."""

    number: int
    game: str
    deal: str
    rotation: int
    seat: int
    bot: str
    team: int | None
    role: str | None
    baseline: bool
    score: float
    place: int
    fault: str | None
    fault_step: int | None
    fault_reason: str | None
    absent: bool
    counted: bool
    """Whether the game is among this bot's in the ranking."""


def seat_rows(run: Run) -> Iterator[SeatRow]:
    """It needs no rules, so it also serves a run whose game is not installed."""
    counts, teams = format_of(run).progress(run).counts, run.definition.teams
    for number, (summary, record) in enumerate(zip(run.results(), run.games(), strict=True), 1):
        outcome, rotation, is_counted = record.outcome, record.slot.rotation, counts(summary)
        game, deal = record_id(record.deal, rotation), deal_id(record.deal)
        faults = {fault.seat: fault for fault in outcome.faults}
        for seat, bot in enumerate(record.bots):
            fault = faults.get(seat)
            yield SeatRow(
                number,
                game,
                deal,
                rotation,
                seat,
                bot,
                team=teams[seat] if teams else None,
                role=run.bots[bot].fingerprint.role,
                baseline=run.bots[bot].baseline,
                score=outcome.scores[seat],
                place=outcome.places[seat],
                fault=str(fault.failure.kind) if fault else None,
                fault_step=fault.step if fault else None,
                fault_reason=printable(fault.failure.reason) if fault else None,
                absent=seat in outcome.absent,
                counted=is_counted and seat not in outcome.absent,
            )
