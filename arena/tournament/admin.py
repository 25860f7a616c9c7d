"""What an organiser may decide about a stored run."""

from dataclasses import replace
from pathlib import Path

from arena.model.errors import InputError
from arena.model.text import one_line
from arena.results.ranking import Ranking, rank_and_cache
from arena.store.records import Ban
from arena.store.writer import write_run


def reveal_seed(folder: Path) -> str:
    """Returns the seed, and closes the run, since whoever knows the seed knows every deal."""
    with write_run(folder) as run:
        if not run.state.closed and run.held_back > run.game_count / 2:
            raise InputError(
                f"{folder}: {run.held_back:,} of its {run.game_count:,} games do not count yet, as "
                "time ran out before all tables had played them; resume the run first"
            )
        run.put_state(replace(run.state, closed=True))
        return run.definition.seed


def disqualify(folder: Path, typed: str, reason: str) -> Ranking:
    if not reason.strip():
        raise InputError("say why the bot is disqualified", about="reason")
    with write_run(folder) as run:
        run.ban(run.find_bot(typed).name, Ban("organiser", one_line(reason, 500)))
        return rank_and_cache(run)


def reinstate(folder: Path, typed: str) -> Ranking:
    with write_run(folder) as run:
        bot = run.find_bot(typed)
        if bot.ban is None:
            raise InputError(f"{folder}: {bot.name} is not disqualified")
        run.pardon(bot.name)
        return rank_and_cache(run)
