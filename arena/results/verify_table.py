"""Checking the table that a run has stored against its games."""

from dataclasses import replace
from math import isclose
from typing import Any

import msgspec

from arena.model.errors import ArenaError
from arena.results.aggregate import METHOD, Aggregate, aggregate_games
from arena.results.records import Record, Records
from arena.results.stored import stored_aggregate
from arena.store.reader import Run


class AuditError(ArenaError):
    """The run has been altered, or its games cannot be played again."""


def verify_table(run: Run) -> str:
    """Returns what was compared, in words."""
    if (stored := stored_aggregate(run)) is None:
        return "No ranking was compared: none is stored, and `arena ranking` works it out anew."
    today = aggregate_games(run)
    if stored.method != METHOD:
        return _verify_earlier(run, stored, today)
    if not _alike(msgspec.to_builtins(replace(stored, first=None)), msgspec.to_builtins(today)):
        raise AuditError(f"{run.folder}: the stored ratings are not those that its games give")
    return "The stored ranking was worked out again from the games, and is the same."


def _verify_earlier(run: Run, stored: Aggregate, today: Aggregate) -> str:
    records = Records()
    for game in run.results():
        records.add(game)
    counts = {it.bot: _record(it.score) for it in stored.lines}
    if counts != {bot: _record(records.of(bot)) for bot in run.bots}:
        raise AuditError(f"{run.folder}: the stored table does not count the games that it holds")
    is_same = [it.bot for it in stored.lines] == [it.bot for it in today.lines]
    return (
        "The run is closed, and keeps the table that an earlier arena stored. Its games, first "
        "places and faults were compared; its ratings, scores and ranges were not. "
        f"Today's method gives {'the same' if is_same else 'another'} order."
    )


def _record(it: Record) -> tuple[int, ...]:
    return it.games, it.wins + it.draws, it.faults


def _alike(ours: Any, theirs: Any) -> bool:
    """Allows for another machine's rounding of the last digits."""
    if isinstance(ours, dict):
        return ours.keys() == theirs.keys() and all(_alike(ours[it], theirs[it]) for it in ours)
    if isinstance(ours, list):
        return len(ours) == len(theirs) and all(map(_alike, ours, theirs))
    if isinstance(ours, float) and isinstance(theirs, float):
        return isclose(ours, theirs, abs_tol=1e-6)
    return bool(ours == theirs)
