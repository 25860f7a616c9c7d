"""Finding out whether a sandbox works, by running a command in it."""

import errno
import subprocess
from contextlib import closing
from pathlib import Path

from arena.model.errors import HarnessError
from arena.model.text import last_lines
from arena.sandbox.interface import Confinement, Sandbox
from arena.system.workspace import name_workspace


def complaint_of(sandbox: Sandbox, script: str) -> str | None:
    """Returns None if the shell script succeeds. It gets its temporary folder as $0."""
    try:
        with closing(sandbox.enclose(Confinement(name_workspace("trial")))) as enclosure:
            command = ["/bin/sh", "-c", script, enclosure.temp]
            pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.STDOUT}
            process = enclosure.start(command, Path("/"), {}, 64, **pipes)
            output = process.communicate()[0].decode(errors="replace")
        return last_lines(output, 1) if process.returncode else None
    except HarnessError as error:
        return str(error)
    except OSError as error:
        if error.errno in (errno.ENOSPC, errno.EDQUOT, errno.EAGAIN):
            raise  # The machine is short of something, which is no reason to drop the sandbox.
        return str(error)
