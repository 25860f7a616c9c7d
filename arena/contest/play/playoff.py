"""The knockout among the best of a contest's final. It has a secret seed of its own."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import replace
from pathlib import Path

from arena.contest.organising.execution import LOCK_SECONDS
from arena.contest.people.bans import apply_bans
from arena.contest.play.entrants import as_entrant, erased_bots
from arena.contest.settings import Contest
from arena.contest.submissions.table import SubmissionTable
from arena.results.ranking import rank
from arena.sources.entrant import Entrant
from arena.store.reader import read_run
from arena.store.writer import RunWriter, locked
from arena.system.log import LOG, LogListener
from arena.tournament.defaults import run_to_resume
from arena.tournament.plan import define
from arena.tournament.playoff import playoff_settings
from arena.tournament.resume import resume_contest
from arena.tournament.settings import Settings


def due_playoff(contest: Contest) -> Settings | None:
    """Returns its settings, if it has games to play. The final must be over."""
    if not contest.settings.playoff.top:
        return None
    with read_run(contest.final_folder, inspect=False) as final:
        order = [it.bot for it in rank(final).standings if not it.ban and it.score.games]
        settings = playoff_settings(replace(contest.settings, deals=final.state.deals), order)
    with run_to_resume(contest.db.playoff_folder) as run:
        ties = run.definition.ties if run and run.bots else None
        is_current = ties is not None and ties.seeding == settings.seeding
        if run and (run.state.closed or (is_current and not rank(run).missing)):
            return None
    return settings if len(settings.seeding) >= 2 else None


@contextmanager
def open_playoff(
    contest: Contest, settings: Settings, house: Sequence[Entrant], scratch: Path
) -> Iterator[tuple[RunWriter, list[Entrant]]]:
    """Yields the run, and those of its bots that are to be built."""
    with run_to_resume(contest.db.playoff_folder) as run:
        names = {*settings.seeding, *(run.bots if run else ())}
    in_play = (it for it in SubmissionTable(contest.db).in_play() if it.entrant in names)
    with read_run(contest.final_folder, inspect=False) as final:
        found = [*house, *(as_entrant(contest, it, scratch) for it in in_play), *erased_bots(final)]
        entrants = [
            replace(it, version=final.bots[it.name].version) for it in found if it.name in names
        ]
    with locked(contest.db.playoff_folder, LOCK_SECONDS) as place:
        if not place.has_store:
            place.create(define(settings, entrants, LogListener()))
        with place.open() as playoff:
            resume_contest(playoff, settings, entrants, ())
            apply_bans(contest.db, playoff)
            playoff.commit()
            LOG.info(f"The playoff is on. Seed commitment: sha256:{playoff.definition.commitment}")
            yield playoff, [it for it in entrants if not playoff.bots[it.name].has_left]
