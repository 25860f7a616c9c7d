"""The run that gives a contest its result."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import replace
from pathlib import Path

from arena.contest.organising.execution import LOCK_SECONDS, disqualify_stand_ins
from arena.contest.people.bans import apply_bans
from arena.contest.play.entrants import as_entrant, erased_bots
from arena.contest.settings import Contest, bounded
from arena.contest.submissions.table import SubmissionTable
from arena.sources.entrant import Entrant
from arena.store.reader import Run
from arena.store.writer import RunWriter, locked
from arena.system.log import LOG, LogListener
from arena.tournament.plan import define
from arena.tournament.resume import enter_version, resume_contest


@contextmanager
def open_final(
    contest: Contest, ladder: Run, house: Sequence[Entrant], scratch: Path
) -> Iterator[tuple[RunWriter, list[Entrant]]]:
    """Opens the final with its entrants. A new one gets a secret seed of its own."""
    in_play = SubmissionTable(contest.db).in_play()
    versions = {name: bot.version for name, bot in ladder.bots.items()}
    versions |= {it.entrant: it.version for it in in_play}
    entrants = [*house, *(as_entrant(contest, it, scratch) for it in in_play)]
    settings = replace(contest.settings, deals=contest.final_deals)
    with locked(contest.final_folder, LOCK_SECONDS) as place:
        if not place.has_store:
            place.create(define(bounded(settings, len(entrants)), entrants, LogListener()))
        with place.open() as final:
            if final.bots:
                disqualify_stand_ins(final)
                entrants += erased_bots(final)
                settings = replace(settings, deals=final.state.deals)
                if final.definition.design:
                    settings = bounded(settings, len(entrants))
                resume_contest(final, settings, entrants, ())
            else:
                for entrant in entrants:
                    enter_version(final, entrant, versions.get(entrant.name, 1))
            apply_bans(contest.db, final)
            final.commit()
            LOG.info(f"The final is on. Seed commitment: sha256:{final.definition.commitment}")
            yield final, entrants
