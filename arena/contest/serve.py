"""Hosting a contest, from its file to the last request."""

import errno
import os
import socket
from collections.abc import Callable, Collection, Iterator
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass
from pathlib import Path

import uvicorn
from filelock import FileLock, Timeout

from arena.contest.build_cache import open_cache
from arena.contest.db import ContestDb
from arena.contest.deadline import move_deadline, read_deadline, timestamp
from arena.contest.hosts import is_loopback
from arena.contest.settings import Contest
from arena.contest.supervisor import Supervisor
from arena.contest.web.app import make_app
from arena.model.errors import HarnessError, InputError
from arena.model.listener import LOG
from arena.model.names import CONTEST_DB_NAME
from arena.model.text import counted
from arena.system.cores import pin_to


@dataclass(frozen=True)
class Address:
    host: str
    port: int
    names: Collection[str]
    """The host names under which visitors reach the server, beside localhost."""


def serve(
    contest: Contest,
    address: Address,
    deadline: str | None,
    announce: Callable[[str], None],
) -> None:
    """Hosts the contest until an error or a KeyboardInterrupt ends it."""
    pin_to(contest.cores.for_the_rest)
    with ExitStack() as stack:
        contest_db = ContestDb.open(contest.folder, create=True)
        stack.enter_context(_sole_server(contest.folder))
        listening = stack.enter_context(_listen(address))
        if deadline is not None:
            move_deadline(contest_db, deadline)
        open_cache(contest.cache)
        supervisor = Supervisor(contest)
        stack.callback(supervisor.stop)
        supervisor.start()
        host, port = listening.getsockname()[:2]
        _describe(contest, host)
        names = address.names if address.names or is_loopback(host) else None
        config = uvicorn.Config(
            make_app(contest, supervisor, names),
            log_config=None,
            log_level="error",
            access_log=False,
            server_header=False,
            lifespan="off",
            ws="none",
            timeout_keep_alive=15,
            timeout_graceful_shutdown=3,
        )
        announce(f"http://{f'[{host}]' if ':' in host else host}:{port}/")
        uvicorn.Server(config).run([listening])


@contextmanager
def _sole_server(folder: Path) -> Iterator[None]:
    try:
        lock = FileLock(folder / f"{CONTEST_DB_NAME}.lock").acquire(timeout=0)
    except Timeout:
        raise InputError(f"{folder}: another `arena serve` is hosting this contest") from None
    with lock:
        yield


def _listen(address: Address) -> socket.socket:
    family = socket.AF_INET6 if ":" in address.host else socket.AF_INET
    try:
        place = socket.getaddrinfo(address.host, address.port, family, socket.SOCK_STREAM)[0][4]
        return socket.create_server(place, family=family, backlog=1024)
    except (socket.gaierror, UnicodeError):
        raise InputError(f"'{address.host}' is no address of this machine", about="host") from None
    except OSError as error:
        if error.errno == errno.EADDRINUSE:
            raise HarnessError(f"port {address.port} is in use", port="names another") from None
        cause = os.strerror(error.errno or 0)
        raise InputError(f"cannot listen on {address.host}, port {address.port}: {cause}") from None


def _describe(contest: Contest, host: str) -> None:
    if not is_loopback(host):
        LOG.warning("tokens travel unencrypted; beyond a network that you trust, use a TLS proxy")
    at, final = read_deadline(contest.db).at, counted(contest.final_deals, "deal")
    if at is None:
        LOG.info("No deadline, and so no final")
    else:
        LOG.info(f"Deadline: {timestamp(at)}, and then a final of {final} a table")
