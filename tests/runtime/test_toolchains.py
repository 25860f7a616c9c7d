"""Toolchains as version managers install them, and behind a proxy."""

import os
import shutil
import socket
from threading import Thread

import pytest

from arena.runtime.environment import base_environment
from arena.sandbox.interface import Confinement
from arena.sandbox.unconfined import enclose
from tests.support import needs_sandbox

LAYOUTS = {
    "asdf": (".asdf/shims", ".asdf/bin", ".asdf/installs/nodejs/20/bin"),
    "mise": (".local/share/mise/shims", ".local/bin", ".local/share/mise/installs/node/20/bin"),
    "pyenv": (".pyenv/shims", ".pyenv/bin", ".pyenv/versions/3.12/bin"),
    "volta": (".volta/bin", ".volta/bin", ".volta/tools/image/node/20/bin"),
    "nvm": (".nvm/versions/node/v20/bin",) * 3,
}


def install_node(desk, shims, managers, real, manager):
    """Its shims need the user's settings, and its npm needs node, as the real ones do."""
    home = desk.path / "home"

    def program(folder, name, body):
        desk.write(f"home/{folder}/{name}", f"#!/bin/sh\n{body}\n").chmod(0o755)

    desk.write("home/.tool-versions", "node 20")
    program(managers, manager, f'test -f "$HOME/.tool-versions" && echo "{home / real}/$2"')
    for name, body in (("node", "exit 0"), ("npm", "exec node")):
        program(shims, name, f'real=$({manager} which {name}) && exec "$real"')
        program(real, name, body)
    path = [home / shims, home / managers, desk.path / "bin"]
    (desk.path / "bin").mkdir()
    if bwrap := shutil.which("bwrap"):
        (desk.path / "bin/bwrap").symlink_to(bwrap)
    desk.env |= {"HOME": str(home), "PATH": os.pathsep.join(map(str, path))}


@needs_sandbox
@pytest.mark.slow
@pytest.mark.parametrize("manager", LAYOUTS)
def test_a_toolchain_of_a_version_manager_runs_in_the_sandbox(desk, manager):
    install_node(desk, *LAYOUTS[manager], manager)
    assert "node kit: npm, node ran in the sandbox" in desk.arena("doctor").stdout


@needs_sandbox
@pytest.mark.slow
def test_doctor_notices_a_toolchain_that_is_on_path_but_fails_in_the_sandbox(desk):
    install_node(desk, "odd/shims", "odd/bin", "odd/node/bin", "odd")
    assert "npm is on PATH, but fails in the sandbox" in desk.arena("doctor").stdout


@pytest.mark.kits
def test_maven_asks_the_proxy_that_the_environment_names(desk):
    asked = []

    def refuse_all():
        while not asked:
            with proxy.accept()[0] as connection:
                asked.append(connection.recv(4096))
                connection.sendall(b"HTTP/1.1 403 Forbidden\r\n\r\n")
        proxy.close()

    # The repository is a name that cannot exist, so only the proxy can be asked for it.
    repository = "<repository><id>central</id><url>https://repository.invalid</url></repository>"
    parent = "<parent><groupId>a</groupId><artifactId>b</artifactId><version>1</version></parent>"
    head = f"<modelVersion>4.0.0</modelVersion>{parent}<artifactId>c</artifactId>"
    desk.write(
        "mine/pom.xml", f"<project>{head}<repositories>{repository}</repositories></project>"
    )
    desk.write("mine/build.sh", "mvn --batch-mode -Dmaven.repo.local=$TMPDIR/m2 validate")
    desk.write("mine/bot.toml", 'build = "sh build.sh"\ncommand = "true"')
    with socket.create_server(("127.0.0.1", 0)) as proxy:
        Thread(target=refuse_all, daemon=True).start()
        desk.env["https_proxy"] = f"http://127.0.0.1:{proxy.getsockname()[1]}"
        desk.arena("check", "mine", "--network", code=1)
    assert asked[0].startswith(b"CONNECT repository.invalid:443")


def test_a_build_keeps_what_compilers_on_windows_look_for(monkeypatch, tmp_path):
    names = ["ProgramData", "ProgramFiles(x86)", "INCLUDE"]
    for name in [*names, "SECRET"]:
        monkeypatch.setenv(name, "x")
    enclosure = enclose(None, Confinement(tmp_path / "scratch"))
    kept = {name.upper() for name in base_environment(tmp_path, "cmake", enclosure)}
    assert ({name.upper() for name in names} <= kept, "SECRET" in kept) == (True, False)
