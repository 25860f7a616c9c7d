"""What Landlock needs beyond the rules that hold for every sandbox."""

import socket
import subprocess
import sys
from contextlib import closing, contextmanager

import psutil
import pytest

from arena.runtime.toolchains import sdk_paths
from arena.sandbox.interface import Confinement
from arena.sandbox.landlock.sandbox import Landlock
from tests.sandbox.machines import become
from tests.support import builtin, needs_sandbox

pytestmark = needs_sandbox


@contextmanager
def running(desk, script, tasks=64, **keys):
    become(desk, "landlock")
    confinement = Confinement(desk.temp / "scratch", visible=tuple(sdk_paths()), **keys)
    with closing(Landlock().enclose(confinement)) as enclosure:
        pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "text": True}
        env = {"ADDRESS": enclosure.address}
        with enclosure.start([sys.executable, "-c", script], desk.path, env, tasks, **pipes) as it:
            yield enclosure, it


FORKING = """
import os, time
for count in range(40):
    try:
        if not os.fork():
            time.sleep(20)
            os._exit(0)
    except BlockingIOError:
        break
print(count)
"""


def test_a_fork_fails_at_the_commands_share_of_tasks_also_under_root(desk):
    with running(desk, FORKING, tasks=12) as (_, process):
        # The keeper and the command are two of the twelve. The output ends with the last child.
        assert (process.stdout.read(), process.wait()) == ("10\n", 0)


SERVING = """
import os, socket
server = socket.create_server(("0.0.0.0", int(os.environ["ADDRESS"].split(":")[1])))
print(*server.getsockname(), flush=True)
server.settimeout(20)
print(server.accept()[0].recv(7).decode())
"""


def test_a_bots_tcp_port_takes_the_referee_and_no_other_process(desk):
    with running(desk, SERVING, tcp=True) as (enclosure, process):
        host, port = process.stdout.readline().split()
        assert host == "127.0.0.1"
        with pytest.raises(TimeoutError):
            socket.create_connection((host, int(port)), 0.2)
        with socket.socket(socket.AF_UNIX) as referee:
            referee.connect(enclosure.dialled_address().removeprefix("unix:"))
            referee.sendall(b"referee")
            assert process.stdout.readline() == "referee\n"


def test_the_command_has_the_standard_streams_to_itself(desk):
    script = "import os; print(input().upper(), flush=True); os.close(1); os.read(0, 1); exit(3)"
    with running(desk, script) as (_, process):
        print("go", file=process.stdin, flush=True)
        assert process.stdout.read() == "GO\n"
        process.stdin.close()
        assert process.wait() == 3


PEEKING = """
import os
own = os.path.dirname(os.environ["ADDRESS"].removeprefix("unix:"))
for name in ("there", "missing"):
    try:
        os.chmod("/proc/{}/cwd/" + name + "/.." * 30 + own, 0o700)
    except OSError as error:
        print(error.strerror)
"""


def test_the_keeper_does_not_look_into_another_process_for_a_bot(desk, monkeypatch):
    (desk.path / "there").mkdir()
    monkeypatch.chdir(desk.path)
    script = PEEKING.format(psutil.Process().pid)
    with running(desk, script) as (_, process):
        assert process.stdout.read() == "Permission denied\n" * 2


@pytest.mark.slow
def test_a_program_whose_memory_cannot_be_measured_forfeits(desk):
    become(desk, "container")
    hiding = """
        copy = __import__("shutil").copy("/bin/sleep", os.environ["TMPDIR"])
        os.chmod(copy, 0o100)
        subprocess.run([copy, "2"])
    """
    desk.play([desk.bot("hider", hiding), builtin("random")], deals=1)
    assert ["cannot be measured" in it["reason"] for it in desk.faults()] == [True] * 2


@pytest.mark.slow
def test_a_run_that_used_both_kinds_is_named_for_landlock(desk):
    bots, path = [builtin("random"), builtin("greedy")], desk.env["PATH"]
    become(desk, "bubblewrap")
    assert desk.play(bots, deals=1)["sandbox_kind"] == "bubblewrap"
    become(desk, "landlock")
    desk.play(bots, deals=2)
    desk.env["PATH"] = path
    ranking = desk.play(bots, deals=3)
    assert (ranking["sandbox"], ranking["sandbox_kind"]) == ("on", "landlock")
    assert "sandbox was on (landlock)" in desk.read("ranking", "run")
