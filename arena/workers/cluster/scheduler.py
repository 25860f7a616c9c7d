"""The connection to a Dask scheduler."""

import logging
import re
import warnings
from collections.abc import Iterator
from contextlib import ExitStack, closing, contextmanager, suppress
from threading import Event, Thread
from typing import Any

import dask.config
from distributed import Client
from distributed.versions import VersionMismatchWarning

from arena.model.errors import HarnessError, InputError
from arena.model.text import one_line
from arena.system.hosts import host_in, is_loopback
from arena.workers.cluster.machine import POLL_SECONDS, Machine, complaint
from arena.workers.cluster.versions import differences, software

CONNECT_SECONDS = 10
SAME_VERSIONS = "install the same Python, Dask and arena on every machine, and restart Dask there"

_LOGGERS = ("distributed", "distributed.client", "tornado", "tornado.application")
"""Dask gives each of these a handler of its own."""
_ADDRESS = re.compile(r"((tcp|tls)://)?(\[[0-9a-fA-F:]+\]|[\w.-]+):\d{1,5}/?")


class Scheduler:
    """Its thread keeps track of the machines, and marks those that have gone."""

    def __init__(self, client: Any, address: str) -> None:
        self._client = client
        self._address = address
        self._machines: dict[str, Machine] = {}
        self._closed = Event()
        try:
            mismatch = differences(software(), self._client.run_on_scheduler(software))
        except Exception as error:
            mismatch = complaint(error)
        if mismatch:
            raise HarnessError(f"{self} {mismatch}; {SAME_VERSIONS}")
        self._poll()
        Thread(target=self._keep_polling, daemon=True).start()

    def __str__(self) -> str:
        return f"the scheduler at {self._address}"

    def machines(self) -> list[Machine]:
        if self._closed.is_set():
            raise HarnessError(f"{self} no longer answers. The same command resumes the run.")
        return [machine for machine in self._machines.values() if not machine.gone.is_set()]

    def close(self) -> None:
        self._closed.set()
        for machine in self._machines.values():
            machine.gone.set()

    def _keep_polling(self) -> None:
        while not self._closed.wait(POLL_SECONDS):
            self._poll()

    def _poll(self) -> None:
        try:
            threads, known = self._client.nthreads(), {it.address: it for it in self.machines()}
        except Exception:
            self.close()
            return
        for address in known.keys() - threads.keys():
            known[address].gone.set()
        self._machines = {
            address: known.get(address) or Machine(self._client, address, threads[address])
            for address in sorted(threads)
        }


@contextmanager
def connect(address: str) -> Iterator[Scheduler]:
    if not _ADDRESS.fullmatch(address):
        raise InputError(
            f"expected tls://HOST:PORT or tcp://HOST:PORT, got '{address}'", about="scheduler"
        )
    _check_encryption(address)
    with ExitStack() as stack:
        for name in _LOGGERS:
            stack.enter_context(_quiet(name))
        client = _open(address)
        try:
            with closing(Scheduler(client, address)) as scheduler:
                yield scheduler
        finally:
            with suppress(Exception):
                client.close(timeout=3)


def _check_encryption(address: str) -> None:
    """The seed and the bots go there. Dask's own setting is unset unless someone has chosen."""
    is_waived = dask.config.get("distributed.comm.require-encryption", None) is False
    if not (address.startswith("tls://") or is_loopback(host_in(address)) or is_waived):
        raise InputError(
            f"{address} is not encrypted, so anyone on that network could read the seed and run "
            "code on the workers; use tls://. On a network that you trust, set "
            "DASK_DISTRIBUTED__COMM__REQUIRE_ENCRYPTION=False",
            about="scheduler",
        )


class _Client(Client):
    def __init__(self, address: str) -> None:
        try:
            options = {"set_as_default": False, "direct_to_workers": False}
            super().__init__(address, timeout=CONNECT_SECONDS, **options)  # type: ignore[no-untyped-call]
        except Exception:
            with suppress(Exception):  # Otherwise its thread lives on, and complains at exit.
                self.close(timeout=3)  # type: ignore[no-untyped-call]
            raise


def _open(address: str) -> Any:
    try:
        with warnings.catch_warnings():
            warnings.simplefilter("ignore", VersionMismatchWarning)  # Ours names the remedy.
            return _Client(address.rstrip("/"))
    except Exception as error:
        cause = one_line(str(error.__cause__ or error), 300)
        advice = "check the address, and that it uses TLS exactly if the address says tls://"
        raise HarnessError(f"cannot reach the scheduler at {address}: {cause}; {advice}") from error


@contextmanager
def _quiet(name: str) -> Iterator[None]:
    """Silences a logger. Dask logs a traceback for a lost connection, which we report in a line."""
    logger = logging.getLogger(name)
    handlers, propagate = logger.handlers, logger.propagate
    logger.handlers, logger.propagate = [logging.NullHandler()], False
    try:
        yield
    finally:
        logger.handlers, logger.propagate = handlers, propagate
