"""Races between real bots, in a game where the higher number tends to win."""

import pytest

from tests.games.plugins import install
from tests.support import by_bot

pytestmark = pytest.mark.slow

HIGHER = """
class Throw(State):
    def __init__(self, players, chance):
        self.seat, self.totals = 0, [chance.roll(f"seat {it}", 12) for it in range(players)]

    def legal(self):
        return list("0123456789")

    def apply(self, label):
        self.totals[self.seat] += int(label)
        self.seat = self.seat + 1 if self.seat + 1 < len(self.totals) else None

    def scores(self):
        return self.totals

class Nim(Game):
    seats = range(2, 5)

    def start(self, players, options, chance):
        return Throw(players, chance)

    def view(self, state, seat, since):
        return generic_view()
"""


@pytest.fixture
def bots(desk):
    install(desk, "higher", HIGHER)
    return [desk.bot(f"plus{it}", f"return '{it}'", serve="serve(act, batch=16)") for it in "09861"]


def order(ranking):
    return [row["bot"][-1] for row in ranking["ranking"]]


@pytest.mark.parametrize(("players", "objective"), [(2, "place"), (3, "score")])
def test_a_race_drops_the_weak_and_stops_when_the_best_are_in_order(desk, bots, players, objective):
    keys = {"game": "higher", "players": players, "objective": objective, "concurrency": 3}
    ranking = desk.play(bots, deals=5000, top=2, **keys)
    rows = by_bot(ranking)
    assert (order(ranking)[:3], ranking["settled"], ranking["missing"]) == ([*"986"], True, 0)
    assert [(it["rank_low"], it["rank_high"]) for it in ranking["ranking"][:2]] == [(1, 1), (2, 2)]
    assert rows["plus0"]["games"] < rows["plus8"]["games"] == rows["plus9"]["games"]
    assert (rows["plus9"]["dropped_after"], ranking["warnings"]) == (None, [])
    assert f"deal {rows['plus0']['dropped_after']}" in desk.read("ranking", "run")
    desk.arena("verify", "run")
    desk.arena("report", "run", "--out", "site")
    assert "dropped after" in (desk.path / "site/index.html").read_text()


def test_a_race_that_is_resumed_ends_as_one_played_at_once(desk, bots):
    keys = {"game": "higher", "top": 1}
    short = desk.play(bots, deals=6, **keys)
    assert (short["settled"], "Raise deals" in short["warnings"][0]) == (False, True)
    resumed = desk.play(bots, deals=5000, **keys)
    desk.play(bots, out="whole", deals=5000, concurrency=4, **keys)
    assert (resumed["settled"], desk.export()) == (True, desk.export("whole"))


def test_the_bots_that_a_disqualified_champion_put_out_race_on(desk, bots):
    desk.play(bots, game="higher", deals=5000, top=1)
    said = desk.arena("disqualify", "run", "plus9", "--reason", "copied").stdout
    ranking = desk.play(bots, game="higher", deals=5000, top=1)
    assert (order(ranking)[0], order(ranking)[-1], ranking["settled"]) == ("8", "9", True)
    assert "Unfinished: at most" in said or "now settled" in said
    desk.arena("verify", "run")
