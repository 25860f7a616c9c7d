"""What an organiser may decide about a stored run."""

from collections.abc import Callable
from dataclasses import replace
from pathlib import Path

from arena.model.errors import InputError
from arena.model.names import CONTEST_DB_NAME, FINAL_NAME, STORE_NAME, folded
from arena.model.text import one_line
from arena.results.ranking import Ranking, rank, rank_and_cache
from arena.results.stored import keep_aggregate
from arena.store.reader import Run
from arena.store.records import Ban, StoredBot
from arena.store.writer import write_run
from arena.tournament.roles import name_in_role


def reveal_seed(folder: Path, confirm: Callable[[str], None] = lambda loss: None) -> str:
    """Returns the seed, and closes the run, since whoever knows the seed knows every deal.

    If the run is unfinished, `confirm` hears what closing would lose, and may raise.
    """
    with write_run(folder) as run:
        if loss := unplayed(run):
            confirm(f"{folder}: {loss}")
        keep_aggregate(run)
        run.put_state(replace(run.state, closed=True))
        return run.definition.seed


def unplayed(run: Run) -> str | None:
    """Says what closing the run would lose. Raises InputError if that is most of its games."""
    if run.state.closed:
        return None
    if run.held_back > run.game_count / 2:
        raise InputError(
            f"{run.folder}: {run.held_back:,} of its {run.game_count:,} games do not count yet, "
            "as time ran out before all tables had played them; resume the run first"
        )
    if (run.folder / CONTEST_DB_NAME).exists():
        is_over = (run.folder / FINAL_NAME / STORE_NAME).exists()
        return None if is_over else "is a contest's open phase, and would play no more games"
    ranking = rank(run)
    if ranking.missing or run.counted_deals < run.state.deals:
        return "is unfinished, and its missing games could never be played"
    return None


def organisers_ban(reason: str) -> Ban:
    if not reason.strip():
        raise InputError("say why the bot is disqualified", about="reason")
    return Ban("organiser", one_line(reason, 500))


def disqualify(folder: Path, typed: str, reason: str) -> Ranking:
    return put_out(folder, typed, organisers_ban(reason))


def put_out(folder: Path, typed: str, ban: Ban) -> Ranking:
    with write_run(folder) as run:
        for bot in _in_every_role(run, typed):
            run.ban(bot.name, ban)
        return rank_and_cache(run)


def reinstate(folder: Path, typed: str) -> Ranking:
    with write_run(folder) as run:
        bots = _in_every_role(run, typed)
        if not any(bot.ban for bot in bots):
            raise InputError(f"{folder}: {typed} is not disqualified or withdrawn")
        for bot in bots:
            if bot.ban:
                run.pardon(bot.name)
        return rank_and_cache(run)


def _in_every_role(run: Run, typed: str) -> list[StoredBot]:
    """The name of a bot that plays several roles stands for all of them."""
    wanted = {folded(name_in_role(typed, role)) for role in run.definition.roles} | {folded(typed)}
    bots = [bot for name, bot in run.bots.items() if folded(name) in wanted]
    return bots or [run.find_bot(typed)]
