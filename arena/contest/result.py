"""Whether a contest has its result."""

from arena.contest.db import ContestDb
from arena.results.ranking import rank
from arena.store.reader import read_run


def has_result(contest_db: ContestDb) -> bool:
    """Whether this season's final has been played to its end."""
    if contest_db.final_folder not in contest_db.runs():
        return False
    with read_run(contest_db.final_folder, inspect=False) as final:
        return bool(final.bots) and (final.state.closed or not rank(final).missing)
