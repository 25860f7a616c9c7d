import time

import pytest

from arena.contest.db import ContestDb
from arena.contest.people.registration import Invitation, Registration
from arena.contest.people.users import MAX_MEMBERS, Users
from arena.contest.refusals import ClosedError, ForbiddenError, TooOftenError, UnusableError
from arena.model.errors import InputError
from tests.contest.server import organiser_of
from tests.reports.site.runs import store_run


@pytest.fixture
def contest_db(tmp_path):
    return ContestDb.open(tmp_path, create=True)


@pytest.fixture
def registration(contest_db):
    return Registration(contest_db)


@pytest.fixture
def organiser(contest_db):
    return organiser_of(contest_db)


def test_only_the_latest_code_admits_and_only_while_it_is_open(registration, organiser, contest_db):
    with pytest.raises(ClosedError):
        registration.register("", "Ada")
    old, code = (organiser.invite(Invitation(9, 9)) for _ in range(2))
    with pytest.raises(ForbiddenError):
        registration.register(old, "Ada")
    token = registration.register(code.upper(), "Ada").token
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


@pytest.mark.parametrize("name", ["ADA", "Organiser", "Greedy", "", "a\x1bb", "x" * 200])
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
    tokens = [registration.add_member("Team", f"m{it}").token for it in range(MAX_MEMBERS)]
    with pytest.raises(UnusableError, match=str(MAX_MEMBERS)):
        registration.add_member("Team", "another")
    users.revoke(["m0"])
    organiser.erase("m1")
    assert [(it := users.with_token(token)) and it.entrant for token in tokens[:3]] == [
        None,
        None,
        "Team",
    ]


@pytest.mark.parametrize(
    "name",
    [
        "Team\u200b One",
        "Te\u00adam One",
        "Team  One",
        "Team\u00a0One",
        "T\u0435am One",
        "\u0422eam \u041ene",
        "t\u0435am one",
        "Team 0ne",
        "Team One\u3164",
        "\u200b",
        "\u2800",
        "\u3164 \ufe0f",
        "Erased 7",
    ],
)
def test_a_name_that_looks_like_another_or_like_none_is_refused(registration, organiser, name):
    registration.register(code := organiser.invite(Invitation(9, 9)), "Team One")
    with pytest.raises(UnusableError):
        registration.register(code, name)


def test_names_that_a_reader_can_tell_apart_are_all_taken(registration, organiser):
    code = organiser.invite(Invitation(99, 99))
    names = ["Zoe", "Zoë", "Ира", "Яна", "李明", "李月", "علی", "Ali", "🐇", "🃏", "T1", "T2"]
    assert [registration.register(code, name).name for name in names] == names


def test_teams_can_share_a_members_name_and_each_manages_its_own(
    contest_db, registration, organiser
):
    users, code = Users(contest_db), organiser.invite(Invitation(9, 99))
    for team in ("Owls", "Bats"):
        registration.register(code, team)
    owl, bat = (registration.add_member(team, "Sam").token for team in ("Owls", "Bats"))
    with pytest.raises(InputError, match="'Bats' and 'Owls' each have a member 'Sam'"):
        organiser.erase("Sam")
    alone = registration.register(code, "Sam").token
    assert [users.with_token(it).entrant for it in (owl, bat, alone)] == ["Owls", "Bats", "Sam"]

    session, renewed = users.sign_in(owl), users.renew("sam", "Owls")
    assert (users.with_token(owl), users.in_session(session)) == (None, None)
    users.remove_member("Sam", "Bats")
    organiser.erase("Sam")
    assert [bool(users.with_token(it)) for it in (renewed, bat, alone)] == [True, False, False]
    with pytest.raises(UnusableError, match="no member 'Owls'"):
        users.renew("Owls", "Owls")


def test_a_new_season_leaves_registration_as_it_finds_it(registration, organiser):
    organiser.invite(Invitation(9, 9))
    organiser.new_season(None)
    assert registration.invitation()
    organiser.move_deadline("now")
    organiser.new_season(None)
    assert registration.invitation() is None
