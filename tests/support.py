"""Running the real `arena` command on files that a test writes."""

import json
import os
import subprocess
import sys
import tempfile
import textwrap
import time
from importlib.util import find_spec
from pathlib import Path

import psutil
import pytest
import tomlkit
from click.testing import CliRunner

from arena.cli import main as cli
from arena.sandbox.availability import SANDBOXES, find_sandbox
from arena.sandbox.interface import Sandbox
from arena.store.reader import read_run

ROOT = Path(__file__).resolve().parent.parent
BUNNIES = "bad-bunnies"
JOKERS = "good-joker-bad-joker"
LONG_SEED = "5b0c7e1d94a2f63848d1c09be7a53f26"
# Tests share the cores, so a test that is about the clock must set the limit that it is about.
GENEROUS_CLOCK = {"reserve_ms": 20_000, "start_ms": 60_000}

# CI sets the variable, so that a missing sandbox fails there instead of skipping.
_FOUND = SANDBOXES[0] if os.environ.get("ARENA_TEST_SANDBOX") else find_sandbox()
HAS_SANDBOX = SANDBOX = _FOUND if isinstance(_FOUND, Sandbox) else None
needs_sandbox = pytest.mark.skipif(not HAS_SANDBOX, reason="no sandbox works here")
HAS_OPENSPIEL = bool(os.environ.get("ARENA_TEST_OPENSPIEL") or find_spec("pyspiel"))
needs_openspiel = pytest.mark.skipif(not HAS_OPENSPIEL, reason="OpenSpiel is not installed")
needs_linux = pytest.mark.skipif(sys.platform != "linux", reason="needs signals and /proc")


def builtin(kind, name=None):
    return {"name": name or kind, "builtin": kind}


def slow_except(cases, *quick):
    """Parameters of which only a few run in the quick suite."""
    return [pytest.param(it, marks=[] if it in quick else pytest.mark.slow) for it in cases]


def wait_for(condition, seconds=180, pause=0.02):
    deadline = time.monotonic() + seconds
    while not (result := condition()):
        assert time.monotonic() < deadline, "the condition never came true"
        time.sleep(pause)
    return result


class Desk:
    """A user's folder, with a cache and a folder for temporary files of its own."""

    def __init__(self, path, cache):
        self.path = path
        self.python = sys.executable
        self.temp = Path(tempfile.mkdtemp(prefix="t-"))  # short, since sockets go in it
        self.env = {**os.environ, "ARENA_CACHE": str(cache), "TMPDIR": str(self.temp)}

    def write(self, name, text):
        path = self.path / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text(textwrap.dedent(text), encoding="utf-8")
        return path

    def bot(self, name, act="pass", before="", serve="serve(act)"):
        """An entry for a Python bot that runs `act`, and then takes the first legal action."""
        body = textwrap.indent(textwrap.dedent(act), "    ")
        self.write(
            f"{name}/bot.py",
            "import os, signal, subprocess, sys, time\nfrom arena.sdk import serve\n"
            f"{textwrap.dedent(before)}\ndef act(turn):\n{body}\n"
            f"    return turn.legal[0]\n{serve}\n",
        )
        return {"name": name, "command": ["python", "bot.py"], "dir": name}

    def raw_bot(self, name, trick):
        """An entry for the bot without the SDK, playing one of its tricks."""
        self.write(f"{name}/bot.py", (ROOT / "tests/bots/raw_bot.py").read_text())
        self.write(f"{name}/bot.toml", f'command = ["python", "bot.py", "{trick}"]')
        return {"name": name, "path": name}

    def file(self, bots, name="t.toml", **keys):
        """Writes a tournament file. A key that is None is left out, so it has arena's default."""
        if "submissions" in keys:
            keys = {"seed": LONG_SEED, "sandbox": None if HAS_SANDBOX else "off", **keys}
        if (clock := keys.get("clock", {})) is not None:
            keys["clock"] = GENEROUS_CLOCK | clock
        keys = {"game": JOKERS, "deals": 2, "seed": 1, **keys, "bots": bots}
        return self.write(name, tomlkit.dumps({k: v for k, v in keys.items() if v is not None}))

    def start(self, *arguments, **popen):
        return subprocess.Popen(
            [self.python, "-m", "arena", *map(str, arguments)],
            cwd=self.path,
            env=self.env,
            stdout=subprocess.PIPE,
            stderr=subprocess.PIPE,
            encoding="utf-8",
            **popen,
        )

    def arena(self, *arguments, code=0, **popen):
        with self.start(*arguments, **popen) as process:
            try:
                out, err = process.communicate()
            finally:
                process.kill()
        assert process.returncode == code, f"{out}\n{err}"
        assert not any(line.startswith("Traceback") for line in err.splitlines()), err
        return subprocess.CompletedProcess(arguments, code, out, err)

    def shell(self, command):
        return subprocess.run(command, cwd=self.path, env=self.env, capture_output=True, text=True)

    def stored_games(self, run="run"):
        if not (self.path / run / "run.sqlite").exists():
            return 0
        with read_run(self.path / run) as stored:
            return stored.game_count

    def refused(self, *arguments):
        return self.arena(*arguments, code=2).stderr

    def play(self, bots, *flags, out="run", **keys):
        """Plays a tournament, and returns its ranking as JSON."""
        self.file(bots, **keys)
        result = self.arena("tournament", "t.toml", "--out", out, "--format", "json", *flags)
        self.stderr = result.stderr
        return json.loads(result.stdout)

    def read(self, command, run, *arguments):
        """The output of a command that only reads. It runs in this process, which is quicker."""
        result = CliRunner().invoke(cli.arena, [command, str(self.path / run), *arguments])
        assert result.exit_code == 0, result.output
        return result.stdout

    def printed(self, bot):
        """The lines that a bot without faults has written."""
        lines = self.read("logs", "run", bot).splitlines()
        return [line.removeprefix("  | ") for line in lines if line.startswith("  | ")]

    def ranking(self, run="run"):
        return json.loads(self.read("ranking", run, "--format", "json"))

    def export(self, run="run", *flags):
        return [json.loads(line) for line in self.read("export", run, *flags).splitlines()]

    def faults(self, run="run"):
        """Each fault, with the name of its bot."""
        games = self.export(run)
        return [{**it, "bot": game["bots"][it["seat"]]} for game in games for it in game["faults"]]

    def processes(self):
        """Those that commands of this desk have started and that still live."""
        found = []
        for process in psutil.process_iter(["environ", "status"]):
            env = process.info["environ"] or {}
            marks = (env.get("TMPDIR", ""), env.get("ARENA_PROCESS", ""))
            alive = process.info["status"] != psutil.STATUS_ZOMBIE
            if alive and any(mark.startswith(str(self.temp)) for mark in marks):
                found.append(process)
        return found

    def assert_nothing_left(self):
        wait_for(lambda: not self.processes(), seconds=10)
        assert list(self.temp.iterdir()) == []


def by_bot(ranking):
    return {row["bot"]: row for row in ranking.get("ranking", ranking.get("grades"))}
