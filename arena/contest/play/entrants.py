"""A contest's bots: those of the tournament file, and each entrant's version in play."""

import tempfile
from pathlib import Path

from arena.contest.db import ContestDb
from arena.contest.people.users import Users
from arena.contest.settings import Contest
from arena.contest.submissions.checker import SHOWN_AS
from arena.contest.submissions.table import Submission, SubmissionTable
from arena.model.errors import InputError
from arena.model.names import folded
from arena.model.text import one_line
from arena.sources.bot_files import open_source
from arena.sources.entrant import Broken, Entrant
from arena.store.erasing import ERASED
from arena.store.reader import Run
from arena.store.records import Fingerprint
from arena.system.log import LogListener
from arena.tournament.entrants import find_entrants
from arena.tournament.play import secrets_of
from arena.tournament.settings import Settings


def house_bots(settings: Settings, contest_db: ContestDb, scratch: Path) -> list[Entrant]:
    hidden = secrets_of(settings, contest_db.folder)
    bots = find_entrants(settings, hidden, scratch, LogListener())
    taken = {folded(user.name) for user in Users(contest_db).all() if not user.team}
    for bot in bots:
        if folded(bot.name) in taken:
            cause = f"a token was issued for the name '{bot.name}'; give this bot another"
            raise settings.origin.error(("bots",), cause)
    return bots


def as_entrant(contest: Contest, submission: Submission, scratch: Path) -> Entrant:
    """Unpacks a submission. It takes the entrant's name, as its manifest is never published."""
    folder = Path(tempfile.mkdtemp(dir=scratch))
    try:
        source = SubmissionTable(contest.db).save_source(submission, folder)
        bundle = open_source(source, SHOWN_AS, folder)
    except InputError as error:  # It passed with another version of arena, or is erased.
        return Entrant(submission.entrant, Broken(one_line(str(error), 500)), Fingerprint({}))
    return Entrant(submission.entrant, bundle, Fingerprint({}, digest=bundle.digest))


def erased_bots(run: Run) -> list[Entrant]:
    erased = (it for it in run.bots.values() if it.erased_at is not None)
    return [Entrant(it.name, Broken(ERASED), it.fingerprint) for it in erased]
