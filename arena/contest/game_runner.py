"""The process that plays a contest's games, and alone writes its runs."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import replace
from pathlib import Path

from arena.contest.entrants import as_entrant, house_bots
from arena.contest.helper import Send
from arena.contest.ladder import Ladder
from arena.contest.settings import Contest
from arena.contest.submissions import Submissions
from arena.model.errors import InputError
from arena.model.listener import LOG, LogListener
from arena.model.names import STORE_NAME
from arena.results.ranking import rank
from arena.sources.entrant import Entrant
from arena.store.reader import Run, read_run
from arena.store.writer import RunWriter, locked
from arena.system.cores import pin_to
from arena.system.workspace import sweep_all, temporary_workspace
from arena.tournament.play import build_bots, owner_of, play_out
from arena.tournament.resume import define, enter_version, resume_contest
from arena.tournament.settings import Settings

READY = "ready"
"""This message tells the server that the settings fit the run."""
_LOCK_SECONDS = 15  # A killed server's game runner may still be stopping its bots.


def run_games(send: Send, contest: Contest) -> None:
    pin_to(contest.cores.for_games)
    if _is_over(contest):
        send(READY)
        return
    with temporary_workspace(owner_of(contest.folder)) as scratch:
        house = house_bots(contest, scratch)
        with _opened(contest.folder, contest.ladder_settings, house) as run:
            sweep_all(owner_of(contest.folder), sparing=scratch)
            ladder = Ladder(contest, run, house)
            LOG.info(f"Seed commitment: sha256:{run.definition.commitment}")
            send(READY)
            ladder.play_until_the_final()
            _play_final(contest, run, house, scratch)
    LOG.info(f"The final is over; the result is the run {contest.final_folder}")


def _is_over(contest: Contest) -> bool:
    if not (contest.final_folder / STORE_NAME).exists():
        return False
    with read_run(contest.final_folder) as final:
        return bool(final.bots) and (final.state.closed or not rank(final).missing)


@contextmanager
def _opened(folder: Path, settings: Settings, bots: Sequence[Entrant]) -> Iterator[RunWriter]:
    """Opens the run in this folder, or creates one with a secret seed of its own."""
    with locked(folder, patience=_LOCK_SECONDS) as place:
        if not place.has_store:
            place.create(define(settings, bots, LogListener()))
        with place.open() as run:
            if run.definition.commitment is None:
                raise InputError(
                    f"{folder}: holds a run with a typed seed", out="names another folder"
                )
            yield run


def _play_final(contest: Contest, ladder: Run, house: Sequence[Entrant], scratch: Path) -> None:
    in_play = Submissions(contest.db).in_play()
    versions = {name: bot.version for name, bot in ladder.bots.items()}
    versions |= {it.entrant: it.version for it in in_play}
    entrants = [*house, *(as_entrant(contest, it, scratch) for it in in_play)]
    settings = replace(contest.settings, deals=contest.final_deals)
    with _opened(contest.final_folder, settings, entrants) as final:
        if final.bots:
            resume_contest(final, replace(settings, deals=final.state.deals), entrants, ())
        else:
            for entrant in entrants:
                enter_version(final, entrant, versions.get(entrant.name, 1))
            for name, bot in ladder.bots.items():
                if bot.ban and bot.ban.by == "organiser":
                    final.ban(name, bot.ban)
        final.commit()
        LOG.info(f"The final is on. Seed commitment: sha256:{final.definition.commitment}")
        backend = contest.backend()
        build_bots(final, entrants, backend, LogListener())
        play_out(final, backend, contest.protection, LogListener())
