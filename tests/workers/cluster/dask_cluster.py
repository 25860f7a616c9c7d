"""A real Dask scheduler and workers on loopback, each in a folder of its own."""

import json
import subprocess
import sys

from tests.support import wait_for

LOOPBACK = ["--host", "127.0.0.1", "--no-dashboard", "--dashboard-address", "127.0.0.1:0"]


class DaskCluster:
    def __init__(self, desk, folder):
        self._desk = desk
        self._folder = folder
        self._processes = []

    def start_scheduler(self, *flags):
        file = self._folder / "scheduler.json"
        self.scheduler = self._start(
            "scheduler", ["scheduler", "--port", "0", "--scheduler-file", file, *flags]
        )
        wait_for(lambda: file.exists() and file.read_text().rstrip().endswith("}"))
        self.address = json.loads(file.read_text())["address"]

    def add_worker(self, name, *flags, **env):
        """Returns its process, once the scheduler knows it."""
        arguments = ["worker", self.address, "--nthreads", "1", "--no-nanny"]
        process = self._start(name, [*arguments, "--local-directory", "spill", *flags], **env)
        wait_for(lambda: "Registered to" in (self._folder / name / "log").read_text())
        return process

    def cache_of(self, name):
        return self._folder / name / "cache"

    def _start(self, name, arguments, **env):
        folder, temp = self._folder / name, self._desk.temp / name
        folder.mkdir(exist_ok=True)
        temp.mkdir(exist_ok=True)
        own = {"ARENA_CACHE": str(self.cache_of(name)), "TMPDIR": str(temp)}
        with (folder / "log").open("w") as log:
            process = subprocess.Popen(
                [sys.executable, "-m", "dask", *map(str, arguments), *LOOPBACK],
                cwd=folder,
                env=self._desk.env | own | env,
                stdout=log,
                stderr=log,
            )
        self._processes.append(process)
        return process

    def assert_no_bot_left(self):
        own = {process.pid for process in self._processes}
        wait_for(lambda: all(it.pid in own for it in self._desk.processes()), seconds=20)
        wait_for(lambda: not list(self._desk.temp.glob("*/arena-*")), seconds=20)

    def close(self):
        for process in self._processes:
            process.kill()
            process.wait()
