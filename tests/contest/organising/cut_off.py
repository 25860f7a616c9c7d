"""Gives one command again and again, and kills it one write later each time.

The arguments are a contest's folder and the command, with RUN for the folder. Each try gets a copy
of the folder, named by its number. The last try is the one that was not killed.
"""

import os
import shutil
import signal
import sqlite3
import sys
from importlib import import_module
from itertools import count
from pathlib import Path

from arena.cli.main import arena

LOADED_LATE = ["cli.contest", "cli.runs", "cli.terminal", "contest.organising.execution"]
LOADED_LATE += ["contest.organising.organiser", "contest.settings", "reports.ranking"]


def kill_at(number):
    steps, connect = count(1), sqlite3.connect

    def step():
        if next(steps) == number:
            os.kill(os.getpid(), signal.SIGKILL)

    def traced(*arguments, **keywords):
        db = connect(*arguments, **keywords)
        last = [None]

        def note(sql):
            # One kill among like statements says as much as a kill at each.
            if (kind := sql.split()[:3]) != last[0] and "SELECT" not in kind:
                step()
            last[0] = kind

        db.set_trace_callback(note)
        return db

    sqlite3.connect = traced
    sys.addaudithook(lambda event, _: event in ("os.rename", "os.remove") and step())


if __name__ == "__main__":
    original, *words = sys.argv[1:]
    for name in LOADED_LATE:  # Each try would otherwise spend most of its time on these.
        import_module(f"arena.{name}")
    for number in count(1):
        copy = shutil.copytree(original, Path("tries", str(number)))
        if not (child := os.fork()):
            kill_at(number)
            arena([str(copy) if it == "RUN" else it for it in words])
        if (code := os.waitstatus_to_exitcode(os.waitpid(child, 0)[1])) != -signal.SIGKILL:
            sys.exit(code)
