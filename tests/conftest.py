import compileall
import shutil
import signal
from contextlib import suppress

import psutil
import pytest

import arena
from arena.games import registry
from arena.tournament import play
from tests.games.plugins import HUNT, install
from tests.support import HAS_OPENSPIEL, Desk

# A shell's background job ignores Ctrl-C, and so would every command that a test interrupts.
signal.signal(signal.SIGINT, signal.default_int_handler)

# OpenSpiel has no wheel for some machines. CI must not lose its tests that way.
collect_ignore = [] if HAS_OPENSPIEL else ["games/openspiel"]

INSTALLING = {"kits", "release", "wine"}


def pytest_xdist_auto_num_workers(config):
    """Workers gain nothing on one file, hide what -s should show, and disturb the clock's tests."""
    first, *others = {it.partition("::")[0] for it in config.args}
    is_one_file = not others and first.endswith(".py")
    if is_one_file or config.option.capture == "no" or config.option.markexpr == "clock":
        return 0
    return None


def pytest_sessionstart(session):
    # Where Python may not write bytecode, each command, worker and bot would compile arena anew.
    if not hasattr(session.config, "workerinput"):
        compileall.compile_dir(arena.__path__[0], quiet=2)


def pytest_collection_modifyitems(items):
    # A file that downloads and compiles takes minutes, so it must not be the last to start.
    long = {it.path for it in items for mark in it.iter_markers() if mark.name in INSTALLING}
    items.sort(key=lambda it: it.path not in long)


@pytest.fixture(scope="session")
def cache(tmp_path_factory):
    return tmp_path_factory.mktemp("cache")


def _desk(path, cache):
    desk = Desk(path, cache)
    yield desk
    for process in desk.processes():
        with suppress(psutil.Error):
            process.kill()
    shutil.rmtree(desk.temp, ignore_errors=True)


@pytest.fixture
def desk(tmp_path, cache):
    yield from _desk(tmp_path, cache)


@pytest.fixture(scope="module")
def module_desk(tmp_path_factory, cache):
    """For a run that several tests read."""
    yield from _desk(tmp_path_factory.mktemp("module"), cache)


@pytest.fixture
def hunt(desk, monkeypatch):
    """Installs a small game, for tournaments that build and start no bot."""
    install(desk, "hunt", HUNT)
    monkeypatch.syspath_prepend(desk.path / "installed")
    monkeypatch.setenv("ARENA_CACHE", desk.env["ARENA_CACHE"])
    monkeypatch.setattr(play, "build_bots", lambda *_: None)
    registry._entry_points.cache_clear()
    yield
    registry._entry_points.cache_clear()
