"""Choosing where games are played. No other module knows the cluster's backend."""

from collections.abc import Iterator, Sequence
from contextlib import AbstractContextManager, contextmanager
from pathlib import Path
from tempfile import TemporaryFile
from typing import TYPE_CHECKING

from arena.model.errors import InputError, needing_extra
from arena.model.listener import Listener
from arena.sources.entrant import Broken, Entrant
from arena.tournament.settings import Settings
from arena.workers.backend import Backend
from arena.workers.local import LocalBackend

if TYPE_CHECKING:
    from arena.workers.cluster.scheduler import Scheduler


def connect_to_cluster(address: str) -> AbstractContextManager["Scheduler"]:
    with needing_extra("cluster", "a Dask cluster"):
        from arena.workers.cluster.scheduler import connect
    return connect(address)


@contextmanager
def open_backend(
    address: str | None,
    settings: Settings,
    entrants: Sequence[Entrant],
    hidden: tuple[Path, ...],
    owner: str,
    listener: Listener,
) -> Iterator[Backend]:
    """Without a scheduler's address, the games are played on this machine."""
    if address is None:
        yield LocalBackend(settings.rules, settings, hidden, owner, listener)
        return
    connection = connect_to_cluster(address)
    from arena.workers.cluster.backend import ClusterBackend
    from arena.workers.cluster.packing import Archives

    with TemporaryFile() as file:
        archives = Archives(file)
        for at, entrant in enumerate(entrants):
            try:
                if not isinstance(entrant.source, Broken):
                    archives.pack(entrant)
            except InputError as error:
                cause = f"'{entrant.name}' cannot play on a cluster: {error}"
                raise settings.origin.error(("bots", at), cause) from error
        with connection as scheduler:
            yield ClusterBackend(scheduler, settings.rules, settings, archives, owner, listener)
