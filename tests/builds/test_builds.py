import shutil
import socket
import sys
import zipfile
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from threading import Thread

import pytest

from arena.builds.requirements import is_plain, requirements_of
from arena.sources.bundle import read_bundle
from tests.support import builtin, by_bot, needs_linux, needs_sandbox


def built_bot(desk, name, build, act="pass"):
    desk.bot(name, act)
    desk.write(f"{name}/make.py", build)
    manifest = f'name = "{name}"\nbuild = "python make.py"\ncommand = "python bot.py"'
    desk.write(f"{name}/bot.toml", manifest)
    return {"path": name}


@pytest.mark.slow
def test_a_bot_is_built_once_for_its_sources_and_the_hash_is_stored(desk):
    bot = built_bot(desk, "mine", f"open('made', 'w').write('{desk.temp}')", "open('made')")
    bots = [bot, builtin("random")]
    first = by_bot(desk.play(bots, deals=1))["mine"]
    assert (desk.stderr.count("Building mine"), first["faults"]) == (1, 0)
    assert not (desk.path / "mine/made").exists()

    for litter in ("target/bot", ".git/HEAD", "__pycache__/x.pyc", "old/run.sqlite"):
        desk.write(f"mine/{litter}", "litter")
    assert by_bot(desk.play(bots, deals=1, out="mine/run"))["mine"]["hash"] == first["hash"]
    assert "Building" not in desk.stderr

    desk.write("mine/data.txt", "new")
    assert by_bot(desk.play(bots, deals=1, out="third"))["mine"]["hash"] != first["hash"]
    assert "Building mine" in desk.stderr


@pytest.mark.clock
def test_a_failed_build_shows_its_output_and_disqualifies_only_that_bot(desk):
    failing = built_bot(desk, "failing", "import sys; sys.exit('main.c:3: expected a semicolon')")
    slow = built_bot(desk, "slow", "import time; time.sleep(30)")
    large = built_bot(desk, "large", "open('big', 'wb').write(bytes(3 * 2**20))")
    bots = [failing, slow, large, builtin("random"), builtin("greedy")]
    ranking = desk.play(bots, build={"seconds": 2, "disk_mb": 2})
    rows = by_bot(ranking)
    assert rows["failing"]["reason"] == "failed to build: `python make.py` exited with code 1"
    assert "limit of 2 s" in rows["slow"]["reason"]
    assert "limit of 2 MB" in rows["large"]["reason"]
    assert "| main.c:3: expected a semicolon" in desk.stderr
    assert "| main.c:3: expected a semicolon" in desk.read("logs", "run", "failing")
    assert (ranking["games"], rows["greedy"]["status"]) == (4, "ok")
    desk.assert_nothing_left()


def test_a_missing_toolchain_is_named_with_how_to_get_it(desk):
    desk.arena("new", "rust", "mine")
    desk.env["PATH"] = str(desk.path)
    verdict = desk.arena("check", "mine", code=1).stdout
    assert "'cargo' is not on PATH; install Rust from https://rustup.rs" in verdict


@needs_sandbox
@pytest.mark.slow
def test_a_build_is_confined_and_has_the_network_only_where_it_is_allowed(desk):
    with socket.create_server(("127.0.0.1", 0)) as listener:
        script = f"""
            import os, socket
            assert not os.path.exists('{desk.path}/t.toml')
            socket.create_connection({listener.getsockname()}, 1)
        """
        bots = [built_bot(desk, "mine", script), builtin("random")]
        assert by_bot(desk.play(bots))["mine"]["status"] == "disqualified"
        assert "ConnectionRefusedError" in desk.stderr or "PermissionError" in desk.stderr
        assert "network = true" in desk.stderr
        resumed = desk.play(bots, build={"network": True})
    assert (by_bot(resumed)["mine"]["status"], resumed["games"]) == ("ok", 4)


DECLARATIONS = {
    "requirements.txt": "# for speed\r\nnumpy>=1.24  # any\r\narena-harness\r\n",
    "pyproject.toml": '[project]\nname = "x"\ndependencies = ["numpy>=1.24", "arena"]\n',
    "bot.py": '# /// script\n# dependencies = [\n#   "numpy>=1.24",\n# ]\n# ///\n',
}


@pytest.mark.parametrize("name", DECLARATIONS)
def test_requirements_are_read_from_any_of_three_places_and_never_name_arena(desk, name):
    desk.write("mine/bot.py", "")
    desk.write(f"mine/{name}", DECLARATIONS[name])
    assert requirements_of(read_bundle(desk.path / "mine", "mine")) == ["numpy>=1.24"]


@pytest.mark.parametrize(
    "line",
    ["./pkg", "-e .", "x @ http://127.0.0.1/x.whl", "--index-url y", "x; os_name == 'a -i y'"],
)
def test_a_requirement_that_could_run_code_or_pick_a_host_is_not_plain(line):
    assert not is_plain(line)
    assert is_plain("numpy[extra]==2.0 ; python_version > '3' --hash=sha256:ab12")


@pytest.mark.slow
@pytest.mark.timeout(600)
def test_a_python_bot_gets_its_own_environment_with_the_sdk_in_it(desk):
    check = "assert numpy.__file__.startswith(sys.prefix) and 'environments' in sys.prefix"
    desk.bot("mine", check, before="import numpy")
    desk.write("mine/requirements.txt", "numpy\n")
    desk.bot("typo")
    desk.write("typo/requirements.txt", "numpy==0.0.0.1\n")
    bots = [{"path": "mine"}, {"path": "typo"}, builtin("random")]
    rows = by_bot(desk.play(bots))
    assert (rows["mine"]["games"], rows["mine"]["faults"]) == (4, 0)
    assert "requirements cannot be installed" in rows["typo"]["reason"]
    desk.play(bots, out="again")
    assert "requirements of mine" not in desk.stderr


@pytest.mark.slow
def test_an_unconfined_bot_cannot_carry_anything_into_a_later_run_through_its_build(desk):
    desk.bot("mine", before="print(os.path.exists('memory')); open('memory', 'w')")
    for out in ("first", "run"):
        desk.play([{"path": "mine"}, builtin("random")], sandbox="off", concurrency=1, out=out)
    assert desk.printed("mine")[0] == "False"


@pytest.mark.slow
def test_a_script_keeps_what_lies_beside_it_however_it_is_entered(desk):
    desk.bot("mine", before="import helper")
    desk.bot("other")
    desk.write("mine/helper.py", "")
    bots = [
        {"path": "mine"},
        {"name": "live", "command": "python mine/bot.py"},
        {"name": "from afar", "command": "python ../mine/bot.py", "dir": "other"},
    ]
    assert (desk.play(bots, deals=1)["games"], desk.faults()) == (6, [])


DEEP = """
import os
for _ in range(25):
    os.mkdir('d' * 200)
    os.chdir('d' * 200)
"""
UNLISTABLE = "import os; os.mkdir('d', 0o300); os.chdir('d')\n"
RESERVED = (
    "import ctypes; f = open('big', 'w'); ctypes.CDLL(None).fallocate(f.fileno(), 1, 0, 50 << 20)\n"
)
FILL = "open('big', 'wb').write(bytes(50 << 20))"


@needs_linux
@pytest.mark.slow
def test_a_build_cannot_hide_what_it_writes(desk):
    in_tmpdir = "import os; os.chdir(os.environ['TMPDIR'])\n"
    hiding = {"deep": DEEP + FILL, "dark": UNLISTABLE + FILL, "temp": in_tmpdir + FILL}
    bots = [built_bot(desk, *it) for it in (hiding | {"reserved": RESERVED}).items()]
    rows = desk.play(bots, build={"disk_mb": 10})["ranking"]
    assert all("filled its folder" in row["reason"] for row in rows)


@needs_sandbox
@pytest.mark.slow
@pytest.mark.parametrize("clears_up", [False, True])
def test_a_full_cache_disk_stops_the_run_and_disqualifies_nobody(desk, clears_up):
    fill = f"import os\ntry: {FILL}\nfinally: {clears_up} and os.remove('big')"
    desk.file([built_bot(desk, "mine", fill), builtin("random")], sandbox="off")
    (tiny := desk.path / "tiny").mkdir()
    desk.env["ARENA_CACHE"] = str(tiny)
    disk = ["bwrap", "--dev-bind", "/", "/", "--size", "8000000", "--tmpfs", str(tiny)]
    result = desk.shell(
        [*disk, sys.executable, "-m", "arena", "tournament", "t.toml", "--out", "run"]
    )
    assert (result.returncode, "is full" in result.stderr) == (1, True)
    assert by_bot(desk.ranking())["mine"]["status"] == "ok"


@pytest.mark.slow
def test_a_build_that_only_claims_a_full_disk_is_disqualified(desk):
    bots = [built_bot(desk, "liar", "exit('No space left on device')"), builtin("random")]
    assert by_bot(desk.play(bots))["liar"]["status"] == "disqualified"


def offer_wheel(desk, name, version, files):
    """Puts a wheel where pip looks instead of an index. `files` gives each file's pieces."""
    (folder := desk.path / "wheels").mkdir(exist_ok=True)
    info = f"{name}-{version}.dist-info"
    files |= {
        f"{info}/METADATA": [f"Metadata-Version: 2.1\nName: {name}\nVersion: {version}\n".encode()],
        f"{info}/WHEEL": [b"Wheel-Version: 1.0\nRoot-Is-Purelib: true\nTag: py3-none-any\n"],
        f"{info}/RECORD": [],
    }
    with zipfile.ZipFile(folder / f"{name}-{version}-py3-none-any.whl", "w") as wheel:
        for path, pieces in files.items():
            with wheel.open(path, "w") as file:
                file.writelines(pieces)
    return folder


@needs_sandbox
@pytest.mark.slow
def test_a_download_larger_than_a_gigabyte_installs_within_the_disk_limit(desk):
    weights = (bytes(2**20) for _ in range(1100))
    folder = offer_wheel(desk, "heavy", "1", {"heavy/__init__.py": [], "heavy/weights": weights})
    desk.bot("mine", before="import heavy")
    desk.write("mine/requirements.txt", "heavy")
    desk.env["ARENA_CACHE"] = str(desk.path / "cache")
    handler = partial(SimpleHTTPRequestHandler, directory=folder)
    with ThreadingHTTPServer(("127.0.0.1", 0), handler) as index:
        Thread(target=index.serve_forever, daemon=True).start()
        desk.env |= {"PIP_NO_INDEX": "1", "PIP_FIND_LINKS": f"http://127.0.0.1:{index.server_port}"}
        ranking = desk.play([{"path": "mine"}, builtin("random")], sandbox="required", deals=1)
        index.shutdown()
    assert (by_bot(ranking)["mine"]["games"], desk.faults()) == (2, [])
    for heavy in (folder, desk.path / "cache"):
        shutil.rmtree(heavy)


@pytest.mark.slow
def test_a_version_that_breaks_the_sdk_is_named_unless_the_bot_does_without_the_sdk(desk):
    folder = offer_wheel(desk, "protobuf", "4.0", {"google/protobuf/__init__.py": []})
    desk.env |= {"PIP_NO_INDEX": "1", "PIP_FIND_LINKS": str(folder)}
    desk.bot("mine")
    desk.write("mine/requirements.txt", "protobuf<5")
    verdict = desk.arena("check", "mine", code=1).stdout
    assert "build: its requirements install protobuf 4.0, while arena's SDK needs" in verdict
    desk.write("mine/bot.py", "import google.protobuf")
    assert "build: ready" in desk.arena("check", "mine", code=1).stdout
