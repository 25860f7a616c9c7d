"""Starting and stopping bots on this machine."""

import shutil
import time
from collections.abc import Collection
from contextlib import closing
from dataclasses import replace
from itertools import count
from pathlib import Path

from arena.games.rules import Rules
from arena.model.errors import HarnessError
from arena.model.params import params_in
from arena.model.results import Failure, FaultKind
from arena.model.settings import Clock, Limits
from arena.referee.player import BotError
from arena.runtime.bot import HostedBot
from arena.runtime.child import BAD_PROGRAM
from arena.runtime.process import BotProcess
from arena.runtime.spec import (
    MAX_THREADS,
    MIN_THREADS,
    TASKS_OF_A_HOST,
    BotSpec,
    Hosting,
    Program,
    Remote,
    hosting_for,
)
from arena.runtime.toolchains import MissingProgramError
from arena.runtime.watchdog import Watchdog
from arena.sandbox.interface import Sandbox
from arena.system.folders import is_disk_full, remove_folder
from arena.system.process_tracker import ProcessTracker
from arena.system.tasks import tightest_task_limit
from arena.system.workspace import name_workspace
from arena.transports import transport_named
from arena.transports.interface import OtherGameError, Peer

STOP_SECONDS = 1.0
START_ATTEMPTS = 3


class Host:
    def __init__(self, hosting: Hosting, workspace: Path) -> None:
        workspace.mkdir(mode=0o700)
        self._hosting = hosting
        self._workspace = workspace
        self._numbers = count()
        self._tracker = ProcessTracker()
        self._watchdog = Watchdog(self._tracker)

    def start(self, spec: BotSpec, own_clock: Clock | None = None) -> HostedBot:
        """Raises BotError, or HarnessError if the machine is why the bot could not start.

        A start can fail through no fault of the bot, as when the kernel kills it for memory. So it
        is tried again, though only once after it has used up its time.
        """
        hosting = self._hosting
        if own_clock:
            hosting = replace(hosting, start_seconds=own_clock.start_ms / 1000)
        last_try_at = time.monotonic() + 1.5 * hosting.start_seconds
        for _ in range(START_ATTEMPTS - 1):
            try:
                return self._start_once(spec, hosting)
            except BotError as error:
                is_final = isinstance(error, OtherGameError) or time.monotonic() > last_try_at
                if is_final or error.failure.kind is not FaultKind.START:
                    raise
        return self._start_once(spec, hosting)

    def _start_once(self, spec: BotSpec, hosting: Hosting) -> HostedBot:
        kind = transport_named(spec.transport)
        if isinstance(spec, Remote):
            process, address, params = None, spec.address, {}
        else:
            process = self._launch(spec, with_pipes=kind.uses_pipes)
            address, params = process.address, params_in(spec.env)
        peer = Peer(
            hosting.game_id, hosting.limits, address, process, params, hosting.rules_in_words
        )
        bot = HostedBot(kind(peer), process, spec.access, hosting, self._watchdog)
        try:
            bot.greet()
        except BaseException:
            bot.close()  # Whatever is short after that is not the bot's doing.
            self._check_machine()
            raise
        return bot

    def _check_machine(self) -> None:
        sandbox = self._hosting.sandbox
        if (not sandbox or sandbox.has_scratch_on_disk) and is_disk_full(self._workspace):
            raise HarnessError(f"the disk of {self._workspace.parent} is full")
        if (limit := tightest_task_limit()) and limit.free < MIN_THREADS:
            raise HarnessError(f"no bot can start, as the machine is at its {limit.name}")

    @property
    def lag_seconds(self) -> float:
        return self._watchdog.lag_seconds

    def _launch(self, program: Program, *, with_pipes: bool) -> BotProcess:
        scratch = self._workspace / str(next(self._numbers))
        with self._tracker.lock:
            if program.cached and not self._hosting.sandbox:
                program = self._own_copy(program)
            try:
                return BotProcess(program, self._hosting, self._tracker, scratch, with_pipes)
            except MissingProgramError as error:
                raise BotError(Failure(FaultKind.START, str(error))) from error
            except OSError as error:
                if error.errno not in BAD_PROGRAM:
                    raise
                reason = f"'{program.command[0]}' cannot be run: {error.strerror}"
                raise BotError(Failure(FaultKind.START, reason)) from error

    def _own_copy(self, program: Program) -> Program:
        copy = self._workspace / "copies" / program.folder.name
        if not copy.exists():
            shutil.copytree(program.folder, copy, symlinks=True)
        return replace(program, folder=copy)

    def remove_copies(self, keeping: Collection[BotSpec]) -> None:
        used = {it.folder.name for it in keeping if isinstance(it, Program)}
        for copy in self._workspace.glob("copies/*"):
            if copy.name not in used:
                remove_folder(copy)

    def stop(self, bots: Collection[HostedBot]) -> bool:
        """Asks, waits, then kills. Returns whether all went when asked."""
        for bot in bots:
            bot.ask_to_stop()
        deadline = time.monotonic() + STOP_SECONDS
        obeyed = True
        for bot in bots:
            if bot.process:
                wait = max(0.001, deadline - time.monotonic())
                obeyed &= bot.process.child.exit_code(wait) is not None
            bot.close()
        return obeyed

    def abandon(self) -> None:
        """Kills every bot, and lets no other start. Any thread may call it as the process exits."""
        self._watchdog.lock.acquire()
        self._tracker.lock.acquire()
        self._clear()

    def close(self) -> None:
        self._watchdog.close()
        self._clear()

    def _clear(self) -> None:
        self._tracker.kill_all()
        remove_folder(self._workspace)


def open_host(rules: Rules, limits: Limits, sandbox: Sandbox | None, owner: str) -> closing[Host]:
    """Hosts bots outside a worker. It keeps some of the machine's tasks, as if it ran one bot."""
    limit = tightest_task_limit()
    threads = min(MAX_THREADS, limit.free - TASKS_OF_A_HOST) if limit else MAX_THREADS
    hosting = replace(hosting_for(rules, limits, sandbox), threads=max(MIN_THREADS, threads))
    return closing(Host(hosting, name_workspace(owner)))
