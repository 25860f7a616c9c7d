"""A contest's bots: those of the tournament file, and each entrant's version in play."""

import tempfile
from pathlib import Path

from arena.contest.checker import SHOWN_AS
from arena.contest.settings import Contest
from arena.contest.submissions import Submission, Submissions
from arena.contest.users import Users
from arena.model.errors import InputError
from arena.model.listener import LogListener
from arena.model.names import folded
from arena.model.text import one_line
from arena.sources.entrant import Broken, Entrant
from arena.sources.opening import open_source
from arena.store.records import Fingerprint
from arena.tournament.entrants import find_entrants


def house_bots(contest: Contest, scratch: Path) -> list[Entrant]:
    settings = contest.settings
    bots = find_entrants(settings, contest.hidden, scratch, LogListener())
    taken = {folded(user.name) for user in Users(contest.db).all()}
    for bot in bots:
        if folded(bot.name) in taken:
            cause = f"a token was issued for the name '{bot.name}'; give this bot another"
            raise settings.origin.error(("bots",), cause)
    return bots


def as_entrant(contest: Contest, submission: Submission, scratch: Path) -> Entrant:
    """Unpacks a submission. It takes the entrant's name, as its manifest is never published."""
    folder = Path(tempfile.mkdtemp(dir=scratch))
    source = Submissions(contest.db).save_source(submission, folder)
    try:
        bundle = open_source(source, SHOWN_AS, folder)
    except InputError as error:  # it passed with another version of arena
        return Entrant(submission.entrant, Broken(one_line(str(error), 500)), Fingerprint({}))
    return Entrant(submission.entrant, bundle, Fingerprint({}, digest=bundle.digest))
