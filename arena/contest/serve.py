"""Hosting a contest, from its file to the last request."""

import errno
import os
import socket
from collections.abc import Callable, Collection, Iterator, Mapping
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass

import uvicorn
from filelock import Timeout

from arena.contest.build_cache import open_cache
from arena.contest.commands.organiser import Organiser
from arena.contest.db import ContestDb
from arena.contest.deadline import read_deadline, timestamp
from arena.contest.hosts import is_loopback
from arena.contest.options import keep_options
from arena.contest.settings import Contest
from arena.contest.supervisor import Supervisor
from arena.contest.web.app import make_app
from arena.games.registry import plugin_distribution
from arena.model.errors import HarnessError, InputError
from arena.model.listener import LOG
from arena.model.text import counted
from arena.system.cores import pin_to


@dataclass(frozen=True)
class Address:
    host: str
    port: int
    names: Collection[str]
    """The host names under which visitors reach the server, beside localhost."""


@dataclass(frozen=True)
class KeptFlags:
    given_by: str
    deadline: str | None
    options: Mapping[str, object]


def serve(
    contest: Contest,
    address: Address,
    flags: KeptFlags,
    announce: Callable[[str], None],
) -> None:
    """Hosts the contest until an error or a KeyboardInterrupt ends it."""
    pin_to(contest.cores.for_the_rest)
    with ExitStack() as stack:
        contest_db = ContestDb.open(contest.folder, create=True)
        stack.enter_context(_sole_server(contest_db))
        listening = stack.enter_context(_listen(address))
        if flags.deadline is not None:
            Organiser(contest_db, flags.given_by).move_deadline(flags.deadline)
        assert contest.settings.origin.file
        keep_options(contest_db, flags.options, contest.settings.origin.file)
        contest = contest.as_stored()
        open_cache(contest.cache)
        supervisor = Supervisor(contest)
        stack.callback(supervisor.stop)
        supervisor.start()
        host, port = listening.getsockname()[:2]
        _describe(contest, host)
        names = address.names if address.names or is_loopback(host) else None
        config = uvicorn.Config(
            make_app(supervisor, names),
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
def _sole_server(contest_db: ContestDb) -> Iterator[None]:
    try:
        lock = contest_db.server_lock().acquire(timeout=1)  # An organiser's command may hold it.
    except Timeout:
        cause = "another `arena serve` is hosting this contest"
        raise InputError(f"{contest_db.folder}: {cause}") from None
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
    if contest.options.share_game and plugin_distribution(game := contest.settings.rules.game_id):
        LOG.info(f"Anyone can download the code of {game}, with its built-in bots")
    if at is None:
        LOG.info("No deadline, and so no final")
    else:
        LOG.info(f"Deadline: {timestamp(at)}, and then a final of {final} a table")
