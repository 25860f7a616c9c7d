"""A running command, confined or not, with all the processes that it starts."""

import errno
import signal
import subprocess
from collections.abc import Mapping, Sequence
from contextlib import suppress
from pathlib import Path
from typing import Any, NamedTuple

from arena.model.errors import HarnessError
from arena.model.text import last_lines
from arena.runtime.output import Output, StreamName
from arena.sandbox.interface import Enclosure
from arena.system.memory import MemoryMeter
from arena.system.pipes import Pipes
from arena.system.process_tracker import MARKER_VARIABLE, ProcessTracker
from arena.system.processes import UNREADABLE, detached, kill_group

BAD_PROGRAM = (errno.ENOENT, errno.EACCES, errno.ENOEXEC, errno.ENOTDIR, errno.E2BIG)
"""The reasons for a failed start that lie with the program, and not with the machine."""


class ProcessLimits(NamedTuple):
    memory_mb: int
    processes: int
    tasks: int
    """Threads and processes together."""


class Child:
    """Start it from a thread that outlives it: a sandbox dies with that thread."""

    def __init__(
        self,
        command: Sequence[str],
        folder: Path,
        env: Mapping[str, str],
        enclosure: Enclosure,
        limits: ProcessLimits,
        tracker: ProcessTracker,
        output: Output,
        pipes: Pipes | None = None,
        *,
        merge_output: bool = False,
    ) -> None:
        self.output = output
        self.memory = MemoryMeter(limits.memory_mb * 2**20)
        self._limits = limits
        self._tracker = tracker
        self.enclosure = enclosure
        popen: dict[str, Any] = {
            "stdin": pipes.child_stdin if pipes else subprocess.DEVNULL,
            "stdout": pipes.child_stdout if pipes else subprocess.PIPE,
            "stderr": subprocess.STDOUT if merge_output else subprocess.PIPE,
            **detached(),
        }
        with tracker.lock:
            self._process = enclosure.start(command, folder, env, limits.tasks, **popen)
            self.tree = tracker.adopt(self._process.pid, env[MARKER_VARIABLE])
        if pipes:
            pipes.hand_over()
        self._keepers = enclosure.keepers
        self._errors: StreamName = "stdout" if merge_output else "stderr"
        if self._process.stdout:
            output.follow(self._process.stdout, "stdout")
        if self._process.stderr:
            output.follow(self._process.stderr, "stderr")

    def excess(self, *, thorough: bool) -> str | None:
        """Says in words which limit the processes are past. A `thorough` look may be slow."""
        limits, members = self._limits, self.tree.members
        if (count := len(members.keys() - self._keepers)) > limits.processes:
            return f"had {count} processes, over the limit of {limits.processes}"
        samples = self.memory.sample(members.values())
        if (threads := sum(sample.threads for sample in samples)) >= limits.tasks:
            return f"had {threads:,} threads, all of its share of this machine's limit on tasks"
        used = max((sample.resident for sample in samples), default=0)
        if thorough and self.memory.wants_measuring:
            used = max(used, self.memory.measure(members.values()))
        if used > limits.memory_mb * 2**20:
            return (
                f"used {used / 2**20:,.0f} MB of memory, over the limit of {limits.memory_mb:,} MB"
            )
        return None

    def exit_code(self, wait: float = 0) -> int | None:
        with suppress(subprocess.TimeoutExpired):
            return self._process.wait(wait) if wait else self._process.poll()
        return None

    def describe_exit(self) -> str:
        code = self._process.returncode
        # A sandbox reports a signal as a shell does.
        number = code - 128 if self._keepers else -code
        if number in set(signal.Signals):
            return f"was killed by {signal.Signals(number).name}"
        return f"exited with code {code}"

    def check_sandbox(self) -> None:
        """Raises HarnessError if the child has ended because the sandbox could not be set up."""
        if cause := self.enclosure.breakage(last_lines(self.output.tail(self._errors), 1)):
            raise HarnessError(f"the sandbox has stopped working: {cause}; see `arena doctor`")

    def ask_to_stop(self) -> None:
        with self._tracker.lock:
            self._tracker.update()
            self.tree.set_suspended(False)
            for pid, process in self.tree.members.items():
                if pid not in self._keepers:
                    with suppress(*UNREADABLE):
                        process.terminate()

    def kill(self) -> None:
        self.enclosure.kill()
        self._tracker.kill(self.tree)
        if self._process.returncode is None:
            kill_group(self._process.pid)
        self.exit_code(wait=5)
