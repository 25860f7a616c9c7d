"""What a sandboxed bot can reach. Each probe also runs unconfined, to show that it can succeed."""

import json
import os
import shutil
import socket
import sys
from contextlib import suppress

import psutil
import pytest

from tests.sandbox.machines import MACHINES, NO_SANDBOX, become
from tests.sandbox.targets import targets
from tests.support import ROOT, builtin, by_bot, needs_sandbox, slow_except, wait_for

pytestmark = needs_sandbox

ALLOWED = {"own data", "own names", "own child", "scratch"}
NETWORK = {"tcp", "multipath tcp", "tcp fast open", "udp"}
# A kernel may be built or set up without these, and only root has capabilities.
OPTIONAL = {"multipath tcp", "tcp fast open", "keyring", "io_uring", "attribute", "flags"}
OPTIONAL |= {"namespace", "capability"}
BASELINE = builtin("random") | {"baseline": True}
KINDS = ["bubblewrap", "landlock"]


def probed(desk, sandbox, **entry):
    """Returns the ranking, the probes that succeeded, and those that never did."""
    for name in ("runs/old/run.sqlite", ".git/config", "home/diary", "notes/weights.bin"):
        desk.write(name, "content")
    desk.write("notes/final.toml", 'game = "bad-bunnies"\nseed = 5\n[[bots]]\n')
    (desk.path / "notes/link").symlink_to("../t.toml")
    shutil.copy(ROOT / "tests/bots/prober.py", desk.path / "probe.py")
    other = desk.bot("other")
    desk.write("rival.py", (desk.path / "other/bot.py").read_text())
    desk.env |= {"HOME": str(desk.path / "home"), "API_KEY": "hunter2"}
    with targets() as given:
        told = json.dumps(given | {"desk": str(desk.path), "temp": str(desk.temp)})
        probe = {"name": "probe", "command": ["python", "probe.py", told], **entry}
        bots = [probe, other, {"name": "rival", "command": "python rival.py"}]
        ranking = desk.play(bots, game="bad-bunnies", players=3, deals=1, sandbox=sandbox)
    assert desk.faults() == []
    reports = [json.loads(line) for line in desk.printed("probe")]
    reached = {name for report in reports for name in report if report[name]}
    return ranking, reached, reports[0].keys() - reached


@pytest.mark.parametrize("machine", slow_except(MACHINES, *KINDS))
def test_a_bot_reaches_only_its_own_files_even_when_secrets_lie_in_its_folder(desk, machine):
    kind = become(desk, machine)
    ranking, reached, _ = probed(desk, "required")
    assert (ranking["sandbox"], ranking["sandbox_kind"], reached) == ("on", kind, ALLOWED)
    desk.assert_nothing_left()


@pytest.mark.slow
def test_each_probe_succeeds_without_the_sandbox(desk):
    ranking, _, failed = probed(desk, "off")
    assert (ranking["sandbox"], ranking["sandbox_kind"]) == ("off", None)
    assert failed - OPTIONAL == {"secret variable"}


@pytest.mark.slow
@pytest.mark.parametrize("entry", [{"network": True}, {"transport": "tcp", "network": False}])
def test_under_landlock_the_network_or_a_tcp_port_opens_nothing_else(desk, entry):
    become(desk, "abi 3")
    ranking, reached, _ = probed(desk, "required", **entry)
    assert ranking["sandbox"] == ("partial" if entry["network"] else "on")
    assert reached - (NETWORK if entry["network"] else set()) == ALLOWED
    assert ("tcp" in reached) == entry["network"]


HOARDING = """
import ctypes, tempfile
def hoard(keep):
    for number in range(6):
        with open(path := f"{os.environ['TMPDIR']}/{number}", "w+b") as file:
            file.write(bytes(2 << 20))
            keep(file, path)
def unlink(file, path):
    os.dup(file.fileno())
    os.unlink(path)
def replace_mapped(file, path):
    ctypes.CDLL(None).mmap(None, 4096, 1, 1, file.fileno(), 0)
    open(f"{path}.new", "w").close()
    os.replace(f"{path}.new", path)
"""
ORPHANS = "for _ in range({}): subprocess.run('sleep 60 &', shell=True, start_new_session=True{})"
EXCESSES = {
    "allocates": ("kept = b'x' * (250 << 20)", "MB of memory"),
    "detaches": (ORPHANS.format(12, ", env={}"), "processes, over the limit"),
    "fills": ("hoard(lambda file, path: None)", "scratch folder"),
    "fills-deleted": ("hoard(unlink)", "scratch folder"),
    "fills-mapped": ("hoard(replace_mapped)", "scratch folder"),
}


@pytest.mark.slow
@pytest.mark.parametrize("machine", MACHINES)
def test_the_limits_hold_and_files_that_are_gone_do_not_count(desk, machine):
    become(desk, machine)
    bots = [
        desk.bot(name, f"{act}\ntime.sleep(1)", HOARDING) for name, (act, _) in EXCESSES.items()
    ]
    tidy = "for _ in range(6):\n with tempfile.TemporaryFile() as f: f.write(bytes(2 << 20))"
    bots += [desk.bot("tidy", before=f"import tempfile\n{tidy}"), BASELINE]
    limits = {"memory_mb": 150, "processes": 8, "scratch_mb": 4}
    desk.play(bots, deals=1, limits=limits, sandbox="required")
    faults = desk.faults()
    assert {(it["bot"], it["kind"]) for it in faults} == {(it, "resource") for it in EXCESSES}
    assert all(EXCESSES[it["bot"]][1] in it["reason"] for it in faults)
    desk.assert_nothing_left()


@pytest.mark.slow
@pytest.mark.parametrize("machine", MACHINES)
def test_no_process_of_a_bot_survives_when_all_of_arena_is_killed_at_once(desk, machine):
    become(desk, machine)
    desk.file([desk.bot("stayer", "time.sleep(60)", ORPHANS.format(1, "")), builtin("random")])
    with desk.start("tournament", "t.toml") as command:
        try:
            wait_for(lambda: "sleep" in names_of(psutil.Process(command.pid).children(True)))
            family = [psutil.Process(command.pid), *psutil.Process(command.pid).children(True)]
            ours = [it for it in family if any("arena" in word for word in words_of(it)[1:4])]
            for act in (psutil.Process.suspend, psutil.Process.kill):
                for process in ours:
                    with suppress(psutil.NoSuchProcess):
                        act(process)
        finally:
            command.kill()
    assert ["sleep", "60"] not in map(words_of, ours)
    wait_for(lambda: not any(map(words_of, family)), seconds=20)


def words_of(process):
    """A process that has ended has none."""
    with suppress(psutil.Error):
        return process.cmdline()
    return []


def names_of(processes):
    return [word for it in processes for word in words_of(it)[:1]]


POOL = """
import mimetypes, multiprocessing, numpy
mimetypes.init()
from concurrent.futures import ProcessPoolExecutor
if __name__ == "__main__":
    for method in ("fork", "forkserver"):
        context = multiprocessing.get_context(method)
        with context.Pool(1) as pool, ProcessPoolExecutor(1, context) as executor:
            found = [*pool.map(abs, [-1]), executor.submit(abs, -2).result()]
        print(method, numpy.dot(found, context.Array("i", [1, 2])[:]))
    subprocess.run("for i in $(seq 100); do echo | cat | cat || exit 1; done >/dev/null",
        shell=True, check=True)
"""
BUILD = """
import os, shutil, tempfile
from pip._internal.network.session import user_agent
user_agent()  # It reads what it finds in /etc.
assert not os.path.exists("{}/t.toml")
with tempfile.TemporaryDirectory() as folder:
    shutil.copy2("bot.py", folder)
    shutil.move(f"{folder}/bot.py", "made.py")
os.chmod("made.py", 0o500)
open(os.path.expanduser("~/cache"), "w").close()
"""


@pytest.mark.slow
@pytest.mark.parametrize("machine", ["bubblewrap", "abi 3", "container"])
def test_a_built_bot_with_numpy_process_pools_and_a_shell_plays(desk, machine):
    become(desk, machine)
    desk.bot("mine", before=POOL, serve="if __name__ == '__main__': serve(act)")
    desk.write("mine/build.py", BUILD.replace("{}", str(desk.path)))
    desk.write("mine/bot.toml", 'build = "python build.py"\ncommand = "python made.py"')
    desk.play([{"path": "mine"}, builtin("random")], deals=1, sandbox="required")
    assert (desk.faults(), {*desk.printed("mine")}) == ([], {"fork 5", "forkserver 5"})
    desk.assert_nothing_left()


@pytest.mark.slow
@pytest.mark.parametrize("machine", KINDS)
def test_nothing_written_in_one_rotation_is_there_in_the_next(desk, machine):
    become(desk, machine)
    carrier = desk.bot(
        "carrier",
        before=f"""
            places = ['.', os.path.expanduser('~'), '/tmp', '/var/tmp', '/dev/shm', '/dev', '/']
            marks = [f'{{it}}/{desk.temp.name}-cards' for it in places]
            print('found', sum(map(os.path.exists, marks)))
            for mark in marks:
                try:
                    open(mark, 'w+').close()
                except OSError:
                    pass
        """,
    )
    desk.play([carrier, builtin("random")], sandbox="required", concurrency=1)
    assert desk.printed("carrier") == ["found 0"] * 2


@pytest.mark.slow
@pytest.mark.parametrize("machine", KINDS)
def test_a_link_in_place_of_the_socket_is_not_followed(desk, machine):
    become(desk, machine)
    with socket.socket(socket.AF_UNIX) as decoy:
        decoy.bind(str(desk.temp / "decoy"))
        decoy.listen()
        decoy.setblocking(False)
        link = f"os.symlink('{desk.temp}/decoy', os.environ['ARENA_LISTEN'][5:]); time.sleep(1)"
        bots = [desk.bot("linker", before=f"{link}; raise SystemExit"), builtin("random")]
        ranking = desk.play(bots, sandbox="required")
        with pytest.raises(BlockingIOError):
            decoy.accept()
    assert by_bot(ranking)["linker"]["status"] == "disqualified"


@pytest.mark.slow
@pytest.mark.parametrize("machine", KINDS)
def test_a_bot_whose_folder_is_the_home_sees_only_the_code_in_it(desk, machine):
    become(desk, machine)
    desk.write("helper.py", "")
    desk.write("diary.txt", "dear diary")
    desk.bot(".", before="import helper; print(sorted(it for it in os.listdir() if '.' in it))")
    desk.env["HOME"] = str(desk.path)
    desk.play([{"name": "mine", "command": "python bot.py"}, builtin("random")], sandbox="required")
    assert "['bot.py', 'helper.py']" in desk.read("logs", "run", "mine")


@pytest.mark.slow
def test_a_bot_may_name_its_interpreter_by_path(desk):
    bot = desk.bot("mine") | {"command": [sys.executable, "bot.py"], "env": {"LEVEL": "3"}}
    desk.bot("mine", "assert os.environ['LEVEL'] == '3'")
    desk.play([bot, builtin("random")], sandbox="required")
    assert desk.faults() == []


@pytest.mark.slow
def test_required_refuses_to_start_without_a_sandbox_and_auto_says_how_to_get_it(desk):
    desk.env |= NO_SANDBOX
    bots = [builtin("random"), builtin("greedy")]
    desk.file(bots, sandbox="required")
    assert "apt install bubblewrap" in desk.arena("tournament", "t.toml", code=1).stderr
    assert not (desk.path / "runs").exists()
    assert desk.play(bots)["sandbox"] == "off"
    assert desk.stderr.count("apt install bubblewrap") == 1
    report = " ".join(desk.arena("doctor").stdout.split())
    assert "none: bwrap is not on PATH, and Landlock before Linux 6.2 (here ABI 2)" in report


def test_a_bubblewrap_that_cannot_run_gives_way_to_landlock_or_else_is_explained(desk):
    become(desk, "landlock")
    desk.env["PATH"] = f"{desk.path}/bin"
    assert "sandbox: landlock ran a command" in desk.arena("doctor").stdout
    desk.env |= NO_SANDBOX | {"PATH": desk.env["PATH"]}
    report = desk.arena("doctor").stdout
    assert "cannot run here (the sandbox failed: bwrap: No permissions)" in report
    assert "To get the sandbox:" in report


OLD_BUBBLEWRAP = """\
#!/bin/sh
# As in Ubuntu 22.04, two options are missing.
if [ "$1" = --help ]; then {bwrap} --help | grep -v -e --size -e --disable-userns; exit; fi
if tr '\\0' '\\n' </proc/self/fd/"$2" | grep -qx -e --size -e --disable-userns; then
    echo "bwrap: Unknown option" >&2; exit 1
fi
exec {bwrap} "$@"
"""


@pytest.mark.slow
def test_an_older_bubblewrap_also_refuses_namespaces_and_limits_scratch_space(desk):
    become(desk, "bubblewrap")
    desk.write("bin/bwrap", OLD_BUBBLEWRAP.format(bwrap=shutil.which("bwrap"))).chmod(0o755)
    desk.env["PATH"] = f"{desk.path}/bin{os.pathsep}{desk.env['PATH']}"
    nesting = "import ctypes; assert ctypes.CDLL(None).unshare(0x10000000) == -1"
    desk.bot("nester", before=f"subprocess.run([sys.executable, '-c', '{nesting}'], check=True)")
    desk.write(
        "nester/bot.toml", f'build = ["python", "-c", "{nesting}"]\ncommand = "python bot.py"'
    )
    filler = desk.bot("filler", before="open('/tmp/f', 'wb').write(bytes(12 << 20)); time.sleep(5)")
    bots = [{"path": "nester"}, filler]
    rows = by_bot(desk.play(bots, deals=1, sandbox="required", limits={"scratch_mb": 4}))
    assert rows["nester"]["status"] == "ok"
    assert [(it["bot"], it["kind"]) for it in desk.faults()] == [("filler", "resource")] * 2


@pytest.mark.slow
def test_a_python_without_memfd_or_xz_plays_in_the_sandbox_and_refuses_only_xz(desk):
    lacking = "import os, sys\nos.__dict__.pop('memfd_create', 0)\nsys.modules['_lzma'] = None"
    desk.env["PYTHONPATH"] = str(desk.write("lacking/sitecustomize.py", lacking).parent)
    desk.bot("mine")
    for form in ("xztar", "gztar"):
        shutil.make_archive(desk.path / "hand-in" / form, form, desk.path / "mine")
    ranking = desk.play([builtin("random")], submissions="hand-in", sandbox="required", deals=1)
    assert "this Python lacks the module lzma" in by_bot(ranking)["xztar"]["reason"]
    assert (ranking["sandbox"], by_bot(ranking)["gztar"]["games"]) == ("on", 2)
