"""What the arena is measured against, beside the echo."""

import subprocess
import sys
import venv
from pathlib import Path
from time import perf_counter

from arena.sources.bundle import digest_of
from arena.system.cache import cached
from arena.system.cores import pin_to, usable_cores
from arena.system.platforms import python_in

KAGGLE = "kaggle-environments==1.33.2"

_PIPE_CHILD = """
import sys
read, out = sys.stdin.buffer.readline, sys.stdout.buffer
while line := read():
    out.write(line)
    out.flush()
"""
_KAGGLE_MATCHES = """
from time import perf_counter
from kaggle_environments import make

decisions = seconds = 0
for _ in range(2):
    game = make("rps")
    began = perf_counter()
    steps = game.run([lambda seen, settings: 0, lambda seen, settings: 1])
    seconds += perf_counter() - began
    assert [agent.status for agent in steps[-1]] == ["DONE", "DONE"]
    decisions += 2 * (len(steps) - 1)
print(decisions / seconds)
"""


def pipe_round_trips_per_second(count: int) -> float:
    """One short line to a Python child and back: the floor for any bot out of process."""
    command = [sys.executable, "-c", _PIPE_CHILD]
    with subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE) as child:
        assert child.stdin and child.stdout
        for trips in (500, count):
            began = perf_counter()
            for _ in range(trips):
                child.stdin.write(b"9 higher\n")
                child.stdin.flush()
                child.stdout.readline()
        return count / (perf_counter() - began)


def pipe_on_one_core(count: int) -> float:
    """Waking a process on another core costs a virtual machine more than the trip itself."""
    cores = usable_cores()
    pin_to(cores[:1])
    try:
        return pipe_round_trips_per_second(count)
    finally:
        pin_to(cores)


def kaggle_decisions_per_second() -> float:
    """Its agents run in its own process, and its start-up is not counted."""
    python = python_in(cached("benchmarks", digest_of(KAGGLE, sys.version), _install_kaggle))
    return float(subprocess.check_output([python, "-c", _KAGGLE_MATCHES]).splitlines()[-1])


def _install_kaggle(folder: Path) -> None:
    """Without the gigabytes that its other games depend on."""
    venv.create(folder)
    pip = [sys.executable, "-m", "pip", "--python", str(python_in(folder)), "install", "-q"]
    subprocess.run([*pip, "jsonschema", "requests"], check=True)
    subprocess.run([*pip, "--no-deps", KAGGLE], check=True)


def seconds_to_import_grpc() -> float:
    began = perf_counter()
    subprocess.run([sys.executable, "-c", "import grpc"], check=True)
    return perf_counter() - began
