import shutil
import signal
from contextlib import suppress

import psutil
import pytest

from tests.support import HAS_OPENSPIEL, Desk

# A shell's background job ignores Ctrl-C, and so would every command that a test interrupts.
signal.signal(signal.SIGINT, signal.default_int_handler)

# OpenSpiel has no wheel for some machines. CI must not lose its tests that way.
collect_ignore = [] if HAS_OPENSPIEL else ["games/openspiel"]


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
