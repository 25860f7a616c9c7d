"""The table that a run has stored. For an open run it saves time; a closed run is held to it."""

from dataclasses import replace

from arena.model.names import CONTEST_DB_NAME, FINAL_NAME, PLAYOFF_NAME, SEASONS_NAME
from arena.results.aggregate import METHOD, Aggregate, aggregate_games, basis_of
from arena.store.reader import Run
from arena.store.writer import RunWriter


def stored_aggregate(run: Run) -> Aggregate | None:
    """Returns the stored table, if it is still the one to show."""
    if (latest := run.cached_aggregate(Aggregate)) is None:
        return None
    basis = basis_of(run)
    for table in filter(None, (latest.first, latest)):
        if table.basis == basis and (table.method == METHOD or is_closed(run, table)):
            return table
    return None


def keep_aggregate(run: RunWriter) -> Aggregate:
    """Returns the run's table, and stores it. Undoing a ban brings a closed run's table back."""
    if aggregate := stored_aggregate(run):
        return aggregate
    aggregate = aggregate_games(run)
    if (latest := run.cached_aggregate(Aggregate)) and is_closed(run, latest.first or latest):
        aggregate = replace(aggregate, first=latest.first or latest)
    run.cache_aggregate(aggregate)
    return aggregate


def is_closed(run: Run, table: Aggregate) -> bool:
    """Whether the run is revealed, of a contest's past season, or its finished final or playoff."""
    folder = run.folder.resolve()
    is_final = folder.name in (FINAL_NAME, PLAYOFF_NAME)
    ladder = folder.parent if is_final else folder
    if ladder.parent.name == SEASONS_NAME and (ladder.parent.parent / CONTEST_DB_NAME).exists():
        return True
    is_finished_final = is_final and not table.missing and (ladder / CONTEST_DB_NAME).exists()
    return run.state.closed or is_finished_final
