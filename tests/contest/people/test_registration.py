import time

import pytest

from arena.contest.db import ContestDb
from arena.contest.organising.organiser import Organiser
from arena.contest.people.registration import Invitation, Registration
from arena.contest.people.users import MAX_MEMBERS, Users
from arena.contest.refusals import ClosedError, ForbiddenError, TooOftenError, UnusableError
from tests.reports.site.runs import store_run


@pytest.fixture
def contest_db(tmp_path):
    return ContestDb.open(tmp_path, create=True)


@pytest.fixture
def registration(contest_db):
    return Registration(contest_db)


@pytest.fixture
def organiser(contest_db):
    return Organiser(contest_db, "a test")


def test_only_the_latest_code_admits_and_only_while_it_is_open(registration, organiser, contest_db):
    with pytest.raises(ClosedError):
        registration.register("", "Ada")
    old, code = (organiser.invite(Invitation(9, 9)) for _ in range(2))
    with pytest.raises(ForbiddenError):
        registration.register(old, "Ada")
    token = registration.register(code.upper(), "Ada")
    assert Users(contest_db).with_token(token).role == "entrant"
    assert code.encode() not in contest_db.path.read_bytes()
    organiser.move_deadline("now")
    with pytest.raises(ClosedError):
        registration.register(code, "Bo")


def test_places_and_the_rate_are_limited(registration, organiser, monkeypatch):
    code, began = organiser.invite(Invitation(places=2, per_hour=2)), time.time()
    registration.register(code, "Ada")
    registration.add_member("Ada", "Alan")
    with pytest.raises(TooOftenError, match="2 registrations an hour"):
        registration.register(code, "Bo")
    monkeypatch.setattr(time, "time", lambda: began + 3700)
    registration.register(code, "Bo")
    with pytest.raises(ClosedError, match="full"):
        registration.register(code, "Cy")


@pytest.mark.parametrize("name", ["ADA", "Organiser", "Greedy", "", "a\nb", "x" * 200])
def test_nobody_takes_a_name_in_use_and_a_refusal_costs_no_place(
    tmp_path, contest_db, registration, organiser, name
):
    store_run(tmp_path, ["greedy", "random"], deals=1)
    users = Users(contest_db)
    users.issue(["organiser"], organiser=True)
    token = users.issue(["Ada"])["Ada"]
    code = organiser.invite(Invitation(1, 1))
    with pytest.raises(UnusableError):
        registration.register(code, name)
    assert users.with_token(token) and registration.register(code, "Bo")


def test_members_share_one_bot_and_each_has_a_token(contest_db, registration, organiser):
    users = Users(contest_db)
    registration.register(organiser.invite(Invitation(1, 100)), "Team")
    tokens = [registration.add_member("Team", f"m{it}") for it in range(MAX_MEMBERS)]
    with pytest.raises(UnusableError, match=str(MAX_MEMBERS)):
        registration.add_member("Team", "another")
    users.revoke(["m0"])
    organiser.erase("m1")
    assert [(it := users.with_token(token)) and it.entrant for token in tokens[:3]] == [
        None,
        None,
        "Team",
    ]
