"""A bot's process: where it listens, and whether it keeps to its limits."""

from pathlib import Path
from threading import Lock

from arena.games.registry import plugin_class, plugin_code
from arena.model.masking import Mask
from arena.model.protocol import LISTEN_VARIABLE, PLUGIN_PATH_VARIABLE, PLUGIN_VARIABLE
from arena.runtime.child import Child, ProcessLimits
from arena.runtime.environment import base_environment, limit_variables, read_secrets, with_limits
from arena.runtime.output import Output
from arena.runtime.spec import Hosting, Program
from arena.runtime.toolchains import game_path, locate, runs_python, sdk_paths, toolchain_paths
from arena.sandbox.interface import Confinement
from arena.sandbox.unconfined import enclose
from arena.system.pipes import Pipes
from arena.system.process_tracker import MARKER_VARIABLE, ProcessTracker
from arena.system.sockets import accepts_connections

# Seconds of CPU time beyond the time in which a bot was asked.
OUT_OF_TURN_ABOVE = 0.02
AWAKE_ABOVE = 0.1
_CONNECT_SECONDS = 0.02


class BotProcess:
    def __init__(
        self,
        program: Program,
        hosting: Hosting,
        tracker: ProcessTracker,
        scratch: Path,
        with_pipes: bool,
    ) -> None:
        """`scratch` is a new folder's name. Raises MissingProgramError and OSError."""
        self.runs_python = runs_python(program.command)
        self.never_rests = bool(program.access.in_flight)
        """Its turns overlap, so it is never suspended."""
        own_variables = {**program.env, **read_secrets(program.access)}
        self._checking = Lock()
        limits = limit_variables(hosting)
        command = [
            with_limits(it, limits)
            for it in locate(program.command, program.folder, program.python)
        ]
        tools = [*sdk_paths(), *plugin_code(hosting.game_id), *toolchain_paths(program.command[0])]
        confinement = Confinement(
            scratch,
            hosting.limits.scratch_mb,
            visible=(*tools, *program.visible),
            hidden=(Path.home(), *program.hidden),
            network=program.access.network,
            tcp=program.transport == "tcp",
        )
        enclosure = self._enclosure = enclose(hosting.sandbox, confinement)
        self.address = enclosure.address
        env = base_environment(program.python, program.command[0], enclosure) | limits
        env |= {**own_variables, MARKER_VARIABLE: str(scratch)}
        env |= {} if with_pipes else {LISTEN_VARIABLE: self.address}
        if plugin := plugin_class(hosting.game_id):
            env |= {PLUGIN_VARIABLE: plugin, PLUGIN_PATH_VARIABLE: game_path(hosting.game_id)}
        self.pipes = Pipes() if with_pipes else None
        processes = hosting.limits.processes + enclosure.helpers
        try:
            self.child = Child(
                command,
                program.folder,
                env,
                enclosure,
                ProcessLimits(hosting.limits.memory_mb, processes, hosting.threads),
                tracker,
                Output(hosting.limits.log_kb * 1024, Mask(own_variables, program.access.secrets)),
                self.pipes,
            )
        except BaseException:
            self._release()
            raise
        self.tree = self.child.tree
        self._asked_seconds = 0.0
        """The time in which it has had the right to run."""
        self._works_out_of_turn = False
        """It works out of turn, so it is suspended after every reply."""
        self._cpu_seen = self._asked_seen = self._debt = 0.0
        self._turns, self._in_turn = 0, True
        self._cpu_when_suspended = (-1, 0.0)
        self._cpu_checked = -1.0
        self.awaits_measuring = False
        """Whether its memory is to be measured thoroughly as soon as its next turn ends."""

    def reachable_at(self) -> str | None:
        """Returns the address to dial, or None while the bot does not listen yet."""
        address = self._enclosure.dialled_address()
        return address if address and accepts_connections(address, _CONNECT_SECONDS) else None

    def exit_code(self) -> int | None:
        return self.child.exit_code()

    def begin_turn(self) -> None:
        self._in_turn = True
        self._turns += 1
        self.tree.set_suspended(False)

    def end_turn(self, seconds: float) -> None:
        self._asked_seconds += seconds
        self._in_turn = False
        if self._works_out_of_turn:
            self.suspend()

    def suspend(self) -> None:
        self.tree.set_suspended(not self.never_rests)

    @property
    def may_be_over(self) -> bool:
        return self.child.memory.may_be_over

    def excess(self, *, thorough: bool) -> str | None:
        """Says in words which limit the bot is past. A `thorough` look may be slow."""
        with self._checking:
            turns, cpu = self._turns, self.tree.cpu_seconds()
            if not self._in_turn and self._works_while_suspended(turns, cpu):
                return "kept running while it was suspended"
            if cpu == self._cpu_checked and not (thorough and self.awaits_measuring):
                return None  # It has not run, so nothing has changed.
            self._cpu_checked = cpu
            excess = self.child.excess(thorough=thorough) or self._enclosure.excess(self.tree)
            self.awaits_measuring = self.child.memory.wants_measuring
            return excess

    def scratch_excess(self) -> str | None:
        with self._checking:
            return self._enclosure.excess(self.tree)

    def _works_while_suspended(self, turns: int, cpu: float) -> bool:
        unasked = (cpu - self._cpu_seen) - (self._asked_seconds - self._asked_seen)
        self._cpu_seen, self._asked_seen = cpu, self._asked_seconds
        self._debt = max(0.0, self._debt + unasked)
        self._works_out_of_turn |= self._debt > OUT_OF_TURN_ABOVE
        if not self.tree.suspended:
            return False
        # The referee may begin a turn meanwhile, so a reading holds for one pause between turns.
        if self._cpu_when_suspended[0] != turns:
            self._cpu_when_suspended = (turns, cpu)
        return cpu - self._cpu_when_suspended[1] > AWAKE_ABOVE and self._turns == turns

    def close(self) -> None:
        self.child.kill()
        self.child.output.wait_until_closed(0.2)
        self._release()

    def _release(self) -> None:
        if self.pipes:
            self.pipes.close()
        with self._checking:
            self._enclosure.close()
