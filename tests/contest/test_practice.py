import time

import pytest

from arena.contest.db import ContestDb
from arena.contest.practice.requests import PracticeQueue
from arena.contest.refusals import ClosedError, TooOftenError
from tests.contest.server import organiser_of


@pytest.fixture
def queue(tmp_path):
    return PracticeQueue(ContestDb.open(tmp_path, create=True))


def test_an_entrant_has_one_request_at_a_time_and_so_many_games_a_day(queue, monkeypatch):
    began = time.time()
    queue.ask("Ada", "Bo", 20, daily_limit=30)
    with pytest.raises(ClosedError, match="not over yet"):
        queue.ask("Ada", "Bo", 2, 30)
    queue.fail(queue.take_next(), "this one does not count")
    queue.ask("Ada", "Bo", 20, 30)
    queue.finish(queue.take_next(), 1, [], "")
    with pytest.raises(TooOftenError, match="you have 10 left; ask for fewer, or try again in 24"):
        queue.ask("Ada", "Bo", 12, 30)
    queue.ask("Bo", "Ada", 20, 30)
    monkeypatch.setattr(time, "time", lambda: began + 86_500)
    queue.ask("Ada", "Bo", 20, 30)
    assert queue.take_next().entrant == "Bo"


def test_a_pause_holds_practice_too(tmp_path, queue):
    queue.ask("Ada", "Bo", 2, 30)
    organiser_of(ContestDb(tmp_path)).pause(True)
    assert queue.take_next() is None
