import json
from collections import Counter
from random import Random

import pytest

from arena.formats.roles.schedule import EveryTable
from arena.schedules.seating import Dealer
from tests.games.plugins import HUNT, install
from tests.support import builtin, by_bot


def picker(desk, name, label, **keys):
    return desk.bot(name, f"return '{label}'") | keys


@pytest.mark.parametrize("seed", range(10))
def test_every_bot_gets_each_seat_of_its_role_equally_often(seed):
    rng = Random(seed)
    roles = tuple(rng.choices("ab", k=rng.randint(2, 5)))
    role_of = {f"{role}{at}": role for role in roles for at in range(roles.count(role) + 1)}
    schedule = EveryTable(role_of, roles, 2)
    dealer = Dealer(b"", dict.fromkeys(role_of, 1), roles=roles, role_of=role_of)
    slots = list(schedule.slots())
    assert slots == sorted(set(slots)) and len(slots) == schedule.game_count
    seated = Counter(it for slot in slots for it in enumerate(dealer.seats(slot)))
    assert seated == {
        (seat, bot): schedule.games_of(bot) / roles.count(role)
        for seat, role in enumerate(roles)
        for bot in role_of
        if role_of[bot] == role
    }


@pytest.mark.slow
@pytest.mark.parametrize("objective", ["place", "score"])
def test_a_bot_is_ranked_among_those_of_its_role(desk, objective):
    install(desk, "hunt", HUNT)
    bots = [
        picker(desk, "wolf", 3, roles=["Hunter"]),
        picker(desk, "hare", 3, roles=["prey"]),
        picker(desk, "both", 1),
    ]
    keys = {"game": "hunt", "players": 3, "teams": True, "objective": objective, "concurrency": 3}
    desk.play(bots, deals=10, **keys)
    ranking = desk.play(bots, deals=60, **keys)
    rows = [(it["role"], it["bot"], it["rank_low"], it["rank_high"]) for it in ranking["ranking"]]
    assert rows == [
        ("prey", "hare", 1, 1),
        ("prey", "both (prey)", 2, 2),
        ("hunter", "wolf", 1, 1),
        ("hunter", "both (hunter)", 2, 2),
    ]
    assert [(it["rank"], it["games"]) for it in ranking["ranking"]] == [(1, 120), (2, 120)] * 2
    assert (ranking["games"], ranking["missing"], ranking["warnings"]) == (240, 0, [])
    assert {tuple(it["bots"]) for it in desk.export()} >= {("hare", "wolf", "wolf")}
    assert "Verified 240" in desk.arena("verify", "run").stdout
    desk.arena("report", "run", "--out", "site", "--anonymise")
    assert "As hunter" in (desk.path / "site/index.html").read_text("utf-8")
    assert len(list((desk.path / "site/bots").iterdir())) == 4

    picker(desk, "both", 2)
    assert (
        by_bot(desk.play(bots, "--replace", "both", deals=60, **keys))["both (prey)"]["version"]
        == 2
    )


@pytest.mark.slow
def test_a_team_has_a_process_for_each_seat_and_forfeits_as_one(desk):
    install(desk, "hunt", HUNT)
    act = "turn.note(me)\nif turn.seat == 3 and os.environ.get('FLAW'): return 'no'"
    bots = [desk.bot(name, act, before="me = os.urandom(8).hex()") for name in ("sound", "flawed")]
    bots[1]["env"] = {"FLAW": "1"}
    keys = {"game": "hunt", "players": 4, "teams": True, "disqualify": {"min_faults": 9}}
    rows = by_bot(desk.play(bots, deals=4, concurrency=3, **keys))
    assert [(rows[it]["games"], rows[it]["faults"]) for it in rows] == [(8, 0), (8, 4)]
    met = Counter()
    for game in map(json.loads, desk.arena("export", "run", "--steps").stdout.splitlines()):
        met.update((game["deal"], step["note"]) for step in game["steps"])
        assert not game["faults"] or game["places"] == [1, 2, 2, 2]
    assert (len(met), set(met.values())) == (4 * 7, {1})
    desk.arena("verify", "run")


@pytest.mark.slow
@pytest.mark.parametrize(
    ("first", "keys", "cause"),
    [
        ({"roles": ["huntr"]}, {}, "unknown role 'huntr'; did you mean 'hunter'"),
        ({"roles": []}, {}, "is empty"),
        ({"roles": ["prey"]}, {"players": 3}, "has 1 bot for the role 'hunter', which needs 2"),
        ({"roles": ["prey"]}, {"top": 1}, "leave out top"),
        ({"roles": ["prey"]}, {"game": "bad-bunnies"}, "has no roles"),
        ({}, {"game": "bad-bunnies", "teams": True}, "has no teams"),
        ({}, {"players": 3}, "with teams = true"),
        ({"builtin": None, "address": "127.0.0.1:9"}, {"teams": True}, "a process of its own"),
    ],
)
def test_what_cannot_be_played_is_refused_with_its_line(desk, first, keys, cause):
    install(desk, "hunt", HUNT)
    entry = {key: it for key, it in (builtin("random", "a") | first).items() if it is not None}
    desk.file([entry, builtin("random", "b")], **{"game": "hunt", **keys})
    error = desk.refused("tournament", "t.toml", "--dry-run")
    assert cause in " ".join(error.split()) and "t.toml, line" in error
