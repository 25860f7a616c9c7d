"""What a tournament's file leaves open. A stored run goes on as it began."""

from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, suppress
from dataclasses import replace
from pathlib import Path

from arena.games.openings import varied_openings
from arena.model.errors import InputError
from arena.model.listener import Listener
from arena.model.names import STORE_NAME
from arena.model.params import params_json
from arena.model.text import counted
from arena.store.reader import Run, read_run
from arena.tournament.settings import Settings


@contextmanager
def run_to_resume(folder: Path | None) -> Iterator[Run | None]:
    with ExitStack() as stack:
        run = None
        if folder and (folder / STORE_NAME).exists():
            # A damaged store is refused later, when it is opened for writing.
            with suppress(InputError):
                run = stack.enter_context(read_run(folder, inspect=False))
        yield run


def with_defaults(settings: Settings, folder: Path | None, listener: Listener) -> Settings:
    """Takes them from the run in the folder, if there is one, and else from the game."""
    with suppress(InputError), run_to_resume(folder) as run:
        if run:
            return _as_begun(settings, run, listener)
    if _names_openings(settings):
        for remark in settings.rules.openings.remarks:
            listener.warn(f"{settings.openings}: {remark}")
        return settings
    if (openings := varied_openings(settings.rules)).moves:
        moves = counted(openings.moves, "random move")
        listener.note(f"The game draws no chance, so each deal opens with {moves}")
    return replace(settings, rules=replace(settings.rules, openings=openings))


def _names_openings(settings: Settings) -> bool:
    return settings.opening_moves is not None or settings.openings is not None


def _as_begun(settings: Settings, run: Run, listener: Listener) -> Settings:
    stored = run.definition
    is_same_book = (
        stored.openings.digest and stored.openings.digest == settings.rules.openings.digest
    )
    if is_same_book or not _names_openings(settings):  # Each reading draws another sample.
        settings = replace(settings, rules=replace(settings.rules, openings=stored.openings))
    if settings.objective is None and settings.ranked_by != stored.objective:
        listener.note(
            f"The run goes on ranking by {stored.objective}, as it began; "
            f'objective = "{settings.ranked_by}" would change that'
        )
        settings = replace(settings, objective=stored.objective)
    # A run that began with a plain folder goes on with one, whatever its files are called.
    if settings.submissions and not settings.roster and run.bots and not run.course.system:
        settings = replace(settings, plain_folder=True)
    params = (it.fingerprint.entry.get("params", {}) for it in run.bots.values())
    withdrawn = tuple(it for it in run.bots.values() if it.status == "withdrawn")
    return replace(settings, stored_params=frozenset(map(params_json, params)), withdrawn=withdrawn)
