"""Hosting a contest, from its file to the last request."""

import errno
import os
import socket
from collections.abc import Callable, Collection, Mapping
from contextlib import AbstractContextManager, ExitStack
from dataclasses import dataclass
from typing import Any

import uvicorn
from filelock import Timeout

from arena.contest.db import ContestDb
from arena.contest.deadline import normal_form, read_deadline, timestamp
from arena.contest.options import keep_options, read_options
from arena.contest.organising.organiser import Organiser
from arena.contest.settings import Contest
from arena.contest.submissions.build_cache import open_cache
from arena.contest.supervisor import Supervisor
from arena.contest.web.app import make_app
from arena.games.registry import plugin_distribution
from arena.model.errors import HarnessError, InputError
from arena.model.text import counted
from arena.system.cores import pin_to
from arena.system.hosts import is_loopback
from arena.system.log import LOG


@dataclass(frozen=True)
class Address:
    host: str
    port: int
    names: Collection[str]
    """The host names under which visitors reach the server, beside localhost."""
    allow_http: bool = False
    """Whether tokens may come from other machines unencrypted."""


def serve(
    contest: Contest,
    address: Address,
    organiser_of: Callable[[ContestDb], Organiser],
    deadline: str | None,
    options: Mapping[str, object],
    announce: Callable[[str], None],
) -> None:
    """Hosts the contest until an error or a KeyboardInterrupt ends it."""
    pin_to(contest.cores.for_the_rest)
    place = place_to_listen(address)
    with ExitStack() as stack:
        contest_db = ContestDb.open(contest.folder, create=True)
        stack.enter_context(_lock_out_other_servers(contest_db))
        listening = stack.enter_context(listen(address, place))
        if deadline is not None:
            flag = normal_form(deadline)
            if flag not in read_options(contest_db).deadline_flags:
                organiser_of(contest_db).move_deadline(flag)
            else:
                LOG.info("That deadline was given at the last start too, so it changes nothing")
            options = {**options, "deadline_flags": [flag]}
        assert contest.settings.origin.file
        keep_options(contest_db, options, contest.settings.origin.file)
        contest = contest.as_stored()
        open_cache(contest.cache)
        supervisor = Supervisor(contest)
        stack.callback(supervisor.stop)
        supervisor.start()
        host, port = listening.getsockname()[:2]
        _describe(contest)
        names = address.names if address.names or is_loopback(host) else None
        config = uvicorn.Config(
            make_app(supervisor, names, allow_http=address.allow_http),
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


def _lock_out_other_servers(contest_db: ContestDb) -> AbstractContextManager[object]:
    try:
        return contest_db.server_lock().acquire(timeout=1)  # An organiser's command may hold it.
    except Timeout:
        cause = "another `arena serve` is hosting this contest"
        raise InputError(f"{contest_db.folder}: {cause}") from None


def place_to_listen(address: Address) -> tuple[Any, ...]:
    """Resolves the address, and refuses one that would take tokens in the clear unasked."""
    try:
        found = socket.getaddrinfo(address.host, address.port, _family(address), socket.SOCK_STREAM)
    except (socket.gaierror, UnicodeError):
        raise InputError(f"'{address.host}' is no address of this machine", about="host") from None
    place = found[0][4]
    if not (address.allow_http or is_loopback(str(place[0]))):
        raise InputError(
            f"on {address.host}, anyone on the way could read the tokens; "
            "stay on 127.0.0.1, behind a proxy with TLS",
            about="host",
            allow_http="takes them unencrypted, on a network that you trust",
        )
    return place


def _family(address: Address) -> socket.AddressFamily:
    return socket.AF_INET6 if ":" in address.host else socket.AF_INET


def listen(address: Address, place: tuple[Any, ...]) -> socket.socket:
    try:
        listening = socket.create_server(place, family=_family(address), backlog=1024)
    except OSError as error:
        if error.errno == errno.EADDRINUSE:
            raise HarnessError(f"port {address.port} is in use", port="names another") from None
        cause = os.strerror(error.errno or 0)
        raise InputError(f"cannot listen on {address.host}, port {address.port}: {cause}") from None
    # Each connection inherits this. Without it, a small reply waits 40 ms for an acknowledgement.
    listening.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, True)
    return listening


def _describe(contest: Contest) -> None:
    at, final = read_deadline(contest.db).at, counted(contest.final_deals, "deal")
    if plugin_distribution(game := contest.settings.rules.game_id):
        if contest.options.share_game:
            LOG.info(f"Anyone can download the code of {game}, with its built-in bots")
        else:
            LOG.info(f"The code of {game} is private; until you share it, nobody can play at home")
    if at is None:
        LOG.info("No deadline, and so no final")
    else:
        LOG.info(f"Deadline: {timestamp(at)}, and then a final of {final} a table")
