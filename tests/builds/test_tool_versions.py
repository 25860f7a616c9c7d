import os

import pytest

from arena.builds.builder import Builder
from arena.model.listener import Listener
from arena.model.settings import Build
from arena.sources.bundle import read_bundle
from tests.support import needs_linux


@needs_linux
@pytest.mark.parametrize(
    ("build", "replaced"),
    [('"sh make.sh"', "cc"), ('["sh", "-c", "odd"]', "odd"), ('"sh make.sh"', "behind-cc")],
)
def test_a_bot_is_built_again_when_its_compiler_is_replaced(desk, monkeypatch, build, replaced):
    def install(name, text):
        desk.write(f"bin/{name}", f"#!/bin/sh\n{text}").chmod(0o755)

    def built():
        bundle = read_bundle(desk.path / "mine", "mine")
        return Builder(Build(), None, Listener()).build("mine", bundle).folder / "made"

    def compiler(version):
        return f'if [ "$1" ]; then echo {version}; else echo {version} > made; fi'

    monkeypatch.setenv("PATH", f"{desk.path}/bin:{os.environ['PATH']}")
    monkeypatch.setenv("ARENA_CACHE", str(desk.path / "cache"))
    desk.write("mine/make.sh", "cc")
    desk.write("mine/bot.toml", f'build = {build}\ncommand = "true"')
    install("cc", 'exec behind-cc "$@"')
    install(replaced, compiler("9"))
    first = built()
    assert built() == first
    install(replaced, compiler("10"))
    assert (first.read_text(), built().read_text()) == ("9\n", "10\n")
