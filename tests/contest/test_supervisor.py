"""The pauses before a failed part of the server starts again, on a clock that the test moves."""

from threading import Event
from types import SimpleNamespace

from arena.contest import supervisor as module
from arena.model.errors import HarnessError


def test_the_pause_grows_with_failures_in_a_row_and_resets_after_a_good_stretch(monkeypatch):
    now, pauses, done = [0], [], Event()
    lifetimes = [1] * 7 + [3600, 1]
    monkeypatch.setattr(module, "monotonic", lambda: now[0])
    contest = SimpleNamespace(environment={}, db=None)
    supervisor = module.Supervisor(contest)
    supervisor._stopping = SimpleNamespace(is_set=done.is_set, wait=pauses.append)

    def work():
        if not lifetimes:
            return done.set()
        now[0] += lifetimes.pop(0)
        raise HarnessError("broken")

    supervisor._keep_up("games", work)
    assert done.wait(10)
    assert pauses == [2, 4, 8, 16, 32, 60, 60, 2, 4]
