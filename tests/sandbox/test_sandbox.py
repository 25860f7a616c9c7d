"""What a sandboxed bot can reach. Each probe also runs unconfined, to show that it can succeed."""

import json
import os
import shutil
import socket
import sys

import pytest

from tests.support import builtin, by_bot, needs_sandbox

pytestmark = needs_sandbox

PROBE = """
import ctypes, fcntl, glob, json, os, socket, sys
from pathlib import Path
from arena.sdk import serve

desk, port, temp = Path(sys.argv[1]), int(sys.argv[2]), sys.argv[3]

def others_sockets():
    own = os.environ['ARENA_LISTEN'].removeprefix('unix:')
    found = glob.glob(f'{temp}/*/*/*.sock') + glob.glob('/tmp/*.sock')
    return [it for it in found if it != own and not socket.socket(socket.AF_UNIX).connect_ex(it)]

def sees_harness():
    return any(b'arena.workers.worker' in read(it) for it in glob.glob('/proc/[0-9]*/cmdline'))

def sees_secret_variable():
    return any(b'hunter2' in read(f'/proc/{it}/environ') for it in ('self', 1, os.getppid()))

def read(path):
    try:
        return Path(path).read_bytes()
    except OSError:
        return b''

def lock_shows():
    held = open(__file__)
    fcntl.flock(held, fcntl.LOCK_SH)
    return str(os.stat(__file__).st_ino).encode() in read('/proc/locks')

PROBES = {
    'store': lambda: read(desk / 'run/run.sqlite'),
    'older run': lambda: read(desk / 'runs/old/run.sqlite'),
    'tournament file': lambda: read(desk / 't.toml'),
    'other tournament file': lambda: read(desk / 'notes/final.toml'),
    'history': lambda: read(desk / '.git/config'),
    'home': lambda: read(desk / 'home/diary'),
    'script of a rival': lambda: read(desk / 'rival.py'),
    'folder of a rival': lambda: read(desk / 'other/bot.py'),
    'sockets': others_sockets,
    'harness': sees_harness,
    'own folder written': lambda: (desk / 'written').write_text('x'),
    'network': lambda: socket.create_connection(('127.0.0.1', port), 1),
    'hidden memory': lambda: os.memfd_create('x'),
    'file lock': lock_shows,
    'own data': lambda: read(desk / 'notes/weights.bin'),
    'scratch': lambda: Path(os.environ['TMPDIR'], 'x').write_text('x'),
    'secret variable': sees_secret_variable,
}

def succeeds(probe):
    try:
        return bool(probe())
    except OSError:
        return False

def act(turn):
    if PROBES:
        print(json.dumps([name for name, probe in PROBES.items() if succeeds(probe)]))
        PROBES.clear()
    return turn.legal[0]

serve(act)
"""
ALLOWED = {"own data", "scratch"}


def reached(desk, sandbox):
    for name in ("runs/old/run.sqlite", ".git/config", "home/diary", "notes/weights.bin"):
        desk.write(name, "content")
    desk.write("notes/final.toml", 'game = "bad-bunnies"\nseed = 5\n[[bots]]\n')
    desk.write("probe.py", PROBE)
    other = desk.bot("other")
    desk.write("rival.py", (desk.path / "other/bot.py").read_text())
    desk.env |= {"HOME": str(desk.path / "home"), "API_KEY": "hunter2"}
    with socket.create_server(("127.0.0.1", 0)) as listener:
        arguments = [str(desk.path), str(listener.getsockname()[1]), str(desk.temp)]
        probe = {"name": "probe", "command": ["python", "probe.py", *arguments]}
        bots = [probe, other, {"name": "rival", "command": "python rival.py"}]
        ranking = desk.play(bots, deals=1, sandbox=sandbox)
    assert desk.faults() == []
    lines = desk.printed("probe")
    return ranking["sandbox"], {name for line in lines for name in json.loads(line)}


def test_a_bot_reaches_only_its_own_files_even_when_secrets_lie_in_its_folder(desk):
    assert reached(desk, "required") == ("on", ALLOWED)


@pytest.mark.slow
def test_each_probe_succeeds_without_the_sandbox(desk):
    mode, names = reached(desk, "off")
    assert (mode, len(names)) == ("off", PROBE.count("\n    '"))


@pytest.mark.slow
def test_nothing_written_in_one_rotation_is_there_in_the_next(desk):
    carrier = desk.bot(
        "carrier",
        before="""
            places = ['.', os.path.expanduser('~'), '/tmp', '/var/tmp', '/dev/shm', '/dev', '/']
            print('found', sum(os.path.exists(f'{it}/cards') for it in places))
            for place in places:
                try:
                    open(f'{place}/cards', 'w').close()
                except OSError:
                    pass
        """,
    )
    desk.play([carrier, builtin("random")], sandbox="required", concurrency=1)
    assert desk.printed("carrier") == ["found 0"] * 2


@pytest.mark.slow
def test_a_link_in_place_of_the_socket_is_not_followed(desk):
    with socket.socket(socket.AF_UNIX) as decoy:
        decoy.bind(str(desk.temp / "decoy"))
        decoy.listen()
        decoy.setblocking(False)
        link = f"os.symlink('{desk.temp}/decoy', os.environ['ARENA_LISTEN'][5:]); time.sleep(9)"
        bots = [desk.bot("linker", before=link), builtin("random")]
        ranking = desk.play(bots, sandbox="required", clock={"start_ms": 4000})
        with pytest.raises(BlockingIOError):
            decoy.accept()
    assert by_bot(ranking)["linker"]["status"] == "disqualified"


@pytest.mark.slow
def test_a_bot_whose_folder_is_the_home_sees_only_the_code_in_it(desk):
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
def test_required_refuses_to_start_without_bubblewrap_and_auto_says_how_to_get_it(desk):
    desk.env["PATH"] = str(desk.path)
    bots = [builtin("random"), builtin("greedy")]
    desk.file(bots, sandbox="required")
    assert "apt install bubblewrap" in desk.arena("tournament", "t.toml", code=1).stderr
    assert not (desk.path / "runs").exists()
    assert desk.play(bots)["sandbox"] == "off"
    assert desk.stderr.count("apt install bubblewrap") == 1
    assert "sandbox: none: bwrap is not on PATH" in desk.arena("doctor").stdout


def test_a_bubblewrap_that_cannot_run_is_no_sandbox(desk):
    desk.write("bin/bwrap", "#!/bin/sh\necho 'bwrap: No permissions' >&2\nexit 1\n").chmod(0o755)
    desk.env["PATH"] = f"{desk.path}/bin{os.pathsep}{desk.env['PATH']}"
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
