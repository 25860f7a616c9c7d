import time

import pytest

from arena.contest.db import ContestDb
from arena.contest.deadline import read_deadline, timestamp
from arena.contest.refusals import ClosedError, TooOftenError
from arena.contest.submissions.limits import KEPT_SOURCES, UploadLimits
from arena.contest.submissions.table import SubmissionTable
from arena.model.errors import InputError
from tests.contest.server import move_deadline, store


@pytest.fixture
def contest_db(tmp_path):
    return ContestDb.open(tmp_path, create=True)


@pytest.fixture
def submissions(contest_db):
    return SubmissionTable(contest_db)


def examine(submissions, state):
    submission = submissions.take_next()
    submissions.advance(submission, state, [])
    return submission.entrant, submission.version


def test_entrants_take_turns_however_many_one_of_them_sends(tmp_path, submissions):
    for entrant in "aaaabbc":
        store(tmp_path, entrant)
    order = [examine(submissions, "playing") for _ in range(7)]
    assert order == [("a", 1), ("b", 1), ("c", 1), ("a", 2), ("b", 2), ("a", 3), ("a", 4)]


def test_an_entrant_has_one_examination_at_a_time_and_an_interrupted_one_resumes(
    tmp_path, submissions
):
    first, _ = store(tmp_path, "a"), store(tmp_path, "a")
    assert submissions.take_next().id == first.id
    submissions.requeue(sparing={first.id})
    assert submissions.take_next() is None
    submissions.requeue(sparing=())
    assert submissions.take_next().id == first.id


def test_failures_leave_the_version_in_play_and_its_fallback_with_their_sources(
    tmp_path, submissions
):
    for state in ["playing", "playing", *["rejected"] * (KEPT_SOURCES + 1)]:
        store(tmp_path, "a")
        examine(submissions, state)
    assert [it.version for it in submissions.in_play()] == [2]
    kept = [it.version for it in reversed(submissions.latest("a", 100)) if it.has_source]
    assert kept == [1, 2, *range(4, KEPT_SOURCES + 4)]


def test_the_rate_is_limited_for_each_entrant_over_the_last_hour(tmp_path, monkeypatch):
    upload_limits, began = UploadLimits(uploads_per_hour=2), time.time()

    def store_at(minute, entrant="a"):
        monkeypatch.setattr(time, "time", lambda: began + 60 * minute)
        store(tmp_path, entrant, upload_limits=upload_limits)

    store_at(0)
    store_at(30)
    with pytest.raises(TooOftenError, match="try again in 20 minutes"):
        store_at(40)
    store_at(40, "b")
    store_at(61)


def test_the_final_waits_for_what_came_in_time_and_then_nothing_reopens(
    tmp_path, contest_db, submissions
):
    store(tmp_path, "a")
    assert not submissions.begin_final([])
    move_deadline(contest_db, "now")
    with pytest.raises(ClosedError):
        store(tmp_path, "b")
    assert not submissions.begin_final([])
    examine(submissions, "playing")
    assert not submissions.begin_final([])
    assert submissions.begin_final(submissions.in_play())
    move_deadline(contest_db, "now")
    with pytest.raises(InputError, match="the final has begun"):
        move_deadline(contest_db, "never")


@pytest.mark.parametrize(
    "typed",
    [
        "2099-05-01T17:00+02:00",
        "2099-05-01 15:00Z",
        " 2099-05-01 15:00 utc",
        "2099-05-01t15:00:00z",
        "2099-05-01T15:00:00.000Z",
        "2099-05-01 9:00 -06:00",
        "2099-05-01 5pm +02:00",
        "2099-05-01 3:00 PM UTC",
    ],
)
def test_a_deadline_is_read_with_its_time_zone(contest_db, typed):
    move_deadline(contest_db, typed)
    assert timestamp(read_deadline(contest_db).at) == "2099-05-01T15:00:00Z"


@pytest.mark.parametrize(
    "typed",
    [
        "2020-05-01T17:00Z",
        "2099-05-01",
        "2099-05-01+02:00",
        "01/05/2099 17:00",
        "17:00",
        "",
        "2099-05-01 17.30",
        "2099-05-01 17",
        "2099-05-01 17:00 UTC+2",
        "2099-05-01 17:00 CET",
    ],
)
def test_a_past_or_unclear_deadline_is_refused(contest_db, typed):
    with pytest.raises(InputError, match="deadline: "):
        move_deadline(contest_db, typed)
    assert read_deadline(contest_db).at is None


@pytest.fixture
def in_berlin(monkeypatch):
    with monkeypatch.context() as patch:
        patch.setenv("TZ", "CET-1CEST,M3.5.0,M10.5.0/3")
        time.tzset()
        yield
    time.tzset()


@pytest.mark.skipif(not hasattr(time, "tzset"), reason="the time zone cannot be changed here")
def test_a_local_deadline_is_refused_only_while_the_clocks_change(contest_db, in_berlin):
    for typed in ("2099-03-29 02:30", "2099-10-25 02:30"):
        with pytest.raises(InputError, match="when the clocks change"):
            move_deadline(contest_db, typed)
    move_deadline(contest_db, "2099-03-29 5pm")
    assert timestamp(read_deadline(contest_db).at) == "2099-03-29T15:00:00Z"


def test_the_same_deadline_may_be_given_again_once_it_has_passed(contest_db, monkeypatch):
    move_deadline(contest_db, "2099-05-01T15:00Z")
    monkeypatch.setattr(time, "time", lambda: 2.0**33)
    move_deadline(contest_db, "2099-05-01T15:00Z")
    assert read_deadline(contest_db).passed


def test_an_earlier_version_goes_back_as_a_copy_and_counts_as_an_upload(tmp_path, submissions):
    for source in (b"first", b"second", b"third"):
        store(tmp_path, "a", source)
        examine(submissions, "rejected" if source == b"third" else "playing")
    third, second, first = submissions.latest("a", 3)
    for other in (second, third):
        with pytest.raises(ClosedError, match="passed and been replaced"):
            submissions.put_back(other, "a", UploadLimits())
    with pytest.raises(TooOftenError):
        submissions.put_back(first, "a", UploadLimits(uploads_per_hour=3))
    copy = submissions.put_back(first, "a", UploadLimits())
    assert submissions.put_back(first, "a", UploadLimits()) == copy
    assert (copy.version, copy.copy_of, copy.state) == (4, 1, "queued")
    assert submissions.save_source(copy, tmp_path).read_bytes() == b"first"


def test_a_disqualified_version_is_never_a_fallback(tmp_path, submissions):
    for _ in range(3):
        store(tmp_path, "a")
        examine(submissions, "playing")
    copies = [submissions.fall_back(submissions.in_play()[0], "it crashed") for _ in range(3)]
    assert [it and it.copy_of for it in copies] == [2, 1, None]
