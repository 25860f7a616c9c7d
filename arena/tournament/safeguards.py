"""What a tournament does otherwise once it plays strangers' code, or hands them their results."""

import secrets
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace
from pathlib import Path

from arena.model.listener import Listener
from arena.model.names import STORE_NAME
from arena.store.reader import Run, read_run
from arena.store.writer import write_run
from arena.tournament.settings import Settings

SHORTEST_SEED = 20
_FEWEST_DIFFERENT = 6


def confined(settings: Settings) -> Settings:
    """Submissions play in the sandbox or not at all, unless the file turns it off."""
    if settings.submissions is not None and settings.sandbox == "auto":
        return replace(settings, sandbox="required")
    return settings


def check_seed(settings: Settings, resumed: Path | None, listener: Listener) -> None:
    """A bot can try seeds against its games' ids, and the right one tells it every card."""
    if settings.submissions is None or settings.seed is None:
        return
    seed = str(settings.seed)
    if len(seed) >= SHORTEST_SEED and len(set(seed)) >= _FEWEST_DIFFERENT:
        return
    danger = "can be guessed, and a submission that guesses it knows every card"
    if resumed and _has_played_submissions(resumed, settings):
        listener.warn(f"the seed of this run {danger}; to be safe, start over without it")
        return
    offer = f'seed = "{secrets.token_hex(16)}"'
    raise settings.origin.error(("seed",), f"{danger}; leave it out, or write {offer}")


def _has_played_submissions(folder: Path, settings: Settings) -> bool:
    """A run cannot change its seed, so one that an earlier arena began goes on with it."""
    if not (folder / STORE_NAME).exists():
        return False
    with read_run(folder) as run:
        # Format 1 did not store which bots were submissions.
        has_more = len(run.bots) > len(settings.bots) and not run.definition.roles
        has_submissions = bool(run.course.submissions) or has_more
        return has_submissions and run.definition.seed == str(settings.seed)


@contextmanager
def open_for_feedback(folder: Path) -> Iterator[Run]:
    """Feedback can give shared deals away, so the entrants who come after it get others."""
    with read_run(folder) as run:
        if run.state.closed or not run.definition.shared_deals:
            yield run
            return
    with write_run(folder) as writer:
        yield writer
        writer.begin_deal_set()
