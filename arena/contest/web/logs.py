"""A bot's faults and output, for its owner."""

from arena.contest.settings import Contest
from arena.contest.submissions.table import Submission
from arena.model.text import printable
from arena.reports.logs import log_lines


def log_of(contest: Contest, submission: Submission) -> str | None:
    """Returns the log of the version on the board, without the deals that are still in play."""
    with contest.current_run() as run:
        bot = run.bots.get(submission.entrant)
        if bot is None or bot.version != submission.version:
            return None
        lines = log_lines(run, bot, before=run.first_open_game(bot.name))
        return contest.within_the_bot("".join(f"{printable(line)}\n" for line in lines))
