"""What `arena tournament` does, as a function."""

import os
from collections.abc import Collection, Mapping
from contextlib import ExitStack
from pathlib import Path

from arena.api.converting import public_ranking, warnings_of
from arena.api.ranking import Ranking
from arena.config.mapping import plain_data
from arena.config.origin import Origin
from arena.model.errors import explained
from arena.model.listener import WarningRecorder
from arena.system.log import LogListener
from arena.system.workspace import temporary_workspace
from arena.tournament.play import play_tournament
from arena.tournament.settings import Settings, read_settings, read_tournament


def run_tournament(
    file: str | os.PathLike[str] | Mapping[str, object],
    out: str | os.PathLike[str] | None = None,
    *,
    fresh: bool = False,
    replace: Collection[str] = (),
) -> Ranking:
    """Plays a tournament file, or a mapping with the keys of one, and returns the ranking.

    The run is kept in the folder `out`, and resumed if it is there; without `out` it is discarded.
    Raises InputError and HarnessError. A bot's fault is a result.
    """
    log = WarningRecorder(LogListener())
    replacing = [replace] if isinstance(replace, str) else replace
    try:
        with ExitStack() as stack:
            settings = _read(file)
            folder = Path(out or stack.enter_context(temporary_workspace("run")))
            result = play_tournament(settings, folder, log, fresh=fresh, replacing=replacing)
    except OSError as error:
        raise explained(error) from error
    for paragraph in warnings_of(result):
        log.warn(paragraph)
    return public_ranking(result, log.warnings)


def _read(file: str | os.PathLike[str] | Mapping[str, object]) -> Settings:
    if isinstance(file, Mapping):
        origin = Origin("the tournament mapping")
        return read_settings(origin, plain_data(origin, file))
    return read_tournament(Path(file))
