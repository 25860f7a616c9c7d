"""Open actions and simultaneous moves."""

import json
import re
from dataclasses import dataclass, field
from random import Random

import pytest

from arena.games.interface.open_actions import MAX_ACTION_BYTES, IllegalActionError, compact, typed
from tests.games.plugins import AUCTION, install
from tests.support import builtin, by_bot

OPEN = "serve(act, open_actions=True)"


@dataclass
class Orders:
    moves: dict[int, list[int]] = field(default_factory=dict)


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("{", "not JSON"),
        ("1 2", "not JSON"),
        ("[NaN]", "holds NaN"),
        ("[1e999]", "a number beyond"),
        ("9" * 30, "a number beyond"),
        ("9" * 5000, "not JSON"),
        ('"\\ud800"', "not JSON"),
        ('{"moves": {}, "moves": {}}', "'moves' twice"),
        ("[" * 17 + "]" * 17, "nested more than 16"),
        ("[" * 30_000, "nested more than 16"),
        (" " * MAX_ACTION_BYTES + "1", "longer than 65,536"),
        ('{"move": {}}', "unknown key 'move'"),
        ('{"moves": {"1": [true]}}', "Expected `int`, got `bool`"),
        ('{"moves": {"1": [], "01": []}}', "wrong form"),
    ],
    ids=lambda it: it[:20],
)
def test_json_that_could_mislead_a_game_is_refused(text, cause):
    with pytest.raises(IllegalActionError, match=cause):
        typed(compact(text), Orders)


def test_a_damaged_action_is_read_or_refused_and_never_raises_anything_else():
    rng, sound, read = Random(0), '{"moves": {"1": [2, 30], "-4": []}}', 0
    for _ in range(3000):
        at = rng.randrange(len(sound))
        text = sound[:at] + rng.choice('{}[]",:\\ue.-0 é') * rng.randint(0, 2) + sound[at + 1 :]
        try:
            action = typed(stored := compact(text), Orders)
        except IllegalActionError:
            continue
        read += 1
        assert compact(stored) == stored and json.loads(text) == json.loads(stored)
        assert {str(key): it for key, it in action.moves.items()} == json.loads(text)["moves"]
    assert read > 50


def bidder(desk, name, bid, serve=OPEN):
    return desk.bot(name, f"turn.note(turn.data)\nif not turn.legal: return {bid}", serve=serve)


@pytest.mark.slow
def test_bids_are_stored_replayed_and_exported_and_no_seat_sees_one_early(desk):
    install(desk, "sale", AUCTION)
    bots = [bidder(desk, "bold", "{'amount': 400_000}"), bidder(desk, "shy", "{'amount': 7}")]
    assert by_bot(desk.play(bots, game="sale", deals=1))["bold"]["wins"] == 2
    game = json.loads(desk.arena("export", "run", "--steps").stdout.splitlines()[0])
    bold = [it for it in game["steps"] if it["seat"] == game["bots"].index("bold")]
    assert [it["action"] for it in bold] == [{"amount": 400_000}, "boast", {"amount": 400_000}]
    assert [it["step"] for it in game["steps"]] == [0, 0, 1, 1, 2, 2]
    assert all(it["note"].endswith("'bids': []}") for it in game["steps"][:2])
    replay = desk.arena("replay", "run", "1").stdout
    assert re.findall(r"(?m)^ +(\S)  (?:bold|shy) ", replay) == [*"0+1+2+"]
    assert "Verified 2" in desk.arena("verify", "run").stdout
    assert "has open actions" in desk.refused("review", "run", "bold")


@pytest.mark.slow
def test_each_bad_action_is_that_bots_fault_and_the_substitute_plays_on(desk):
    sloppy = "\nSale.validate = lambda self, seat, action, check=Sale.validate: "
    install(
        desk, "sale", f"{AUCTION}{sloppy}1 / (action.amount + 13) and check(self, seat, action)"
    )
    reasons = {
        "{'amount': 2_000_000}": "you have only 1000000",
        "{'amount': '5'}": "Expected `int`, got `str` - at `$.amount`",
        "{'amount': -13}": "broke in validate(): ZeroDivisionError",
        "{1, 2}": "JSON cannot hold",
    }
    bots = [bidder(desk, f"bad{at}", it) for at, it in enumerate(reasons)]
    bots += [{**builtin("random", name), "baseline": True} for name in ("one", "two")]
    desk.play(bots, game="sale", players=3, deals=1, disqualify={"min_faults": 9}, concurrency=3)
    assert {it["bot"] for it in desk.faults()} == {f"bad{at}" for at in range(4)}
    for fault in desk.faults():
        assert fault["kind"] == "illegal"
        assert [*reasons.values()][int(fault["bot"][-1])] in fault["reason"]
    game = json.loads(desk.arena("export", "run", "--steps").stdout.splitlines()[0])
    assert sum(it["by"] == "substitute" for it in game["steps"]) == 3
    assert "Verified 12" in desk.arena("verify", "run").stdout


@pytest.mark.slow
def test_a_bot_that_cannot_send_json_is_told_so_at_its_start(desk):
    install(desk, "sale", AUCTION)
    old = by_bot(desk.play([desk.bot("old"), builtin("random")], game="sale"))["old"]
    assert "could not start" in old["reason"] and "open_actions=True" in old["reason"]
    assert "open_actions" in desk.arena("check", "old/bot.py", "--game", "sale", code=1).stdout


@pytest.mark.slow
def test_an_opening_move_is_a_whole_step_and_the_same_in_every_rotation(desk):
    install(desk, "sale", AUCTION)
    bots = [builtin("random", name) for name in "abc"]
    desk.play(bots, game="sale", players=3, deals=1, opening_moves=1)
    games = list(map(json.loads, desk.arena("export", "run", "--steps").stdout.splitlines()))
    openings = {
        str([it["action"] for it in game["steps"] if it["by"] == "opening"]) for game in games
    }
    assert len(openings) == 1 and openings.pop().count("amount") == 3
    desk.arena("verify", "run")


@pytest.mark.slow
def test_debug_and_a_person_take_open_actions(desk):
    install(desk, "sale", AUCTION)
    desk.play([bidder(desk, "a", "{'amount': 1}"), builtin("random")], game="sale", deals=1)
    desk.arena("debug", "run", "--seat", "a", "--bot", "a/bot.py")
    bidder(desk, "a", "{'amount': 2}")
    said = desk.arena("debug", "run", "--seat", "a", "--bot", "a/bot.py", code=1).stdout
    assert '{"amount":1}, now {"amount":2}' in said
    with desk.write("keys", '5\n{"amount": -1}\n{"amount": 1}\n2\n{"amount": 2}\n').open() as keys:
        said = desk.arena("play", "random", "--game", "sale", stdin=keys).stdout
    assert (said.count("Try again"), "place 1" in said) == (2, True)


FLAWS = {
    "pending choices: the view of seat 1 gives away what seat 0 has chosen": """
def validate(self, seat, action):
    self.purses[1 - seat] = 1_000_000 + action.amount % 1000
Sale.validate = validate
Sale.random_action = lambda self, seat, chance: Bid(chance.roll("bid", 999))
""",
    "open actions: `validate` let": """
Sale.apply = lambda self, bids, apply=Sale.apply: (
    [1 / getattr(it, "amount", 1) for it in bids.values()], apply(self, bids)
)
Sale.random_action = lambda self, seat, chance: Bid(chance.roll("bid", 999))
""",
    "from its random action": """
Sale.random_action = lambda self, seat, chance: Bid(self.secrets[1 - seat])
""",
    "is illegal: you have only": "Sale.random_action = lambda *_: Bid(-1)",
    "must return None or raise": "Sale.validate = lambda *_: False",
    "acting must be a list of different seats": """
Sale.apply = lambda self, choices: setattr(self, "acting", [0, 0])
""",
}


@pytest.mark.slow
@pytest.mark.parametrize("finding", FLAWS)
def test_check_game_finds_the_flaw(desk, finding):
    install(desk, "sale", AUCTION + FLAWS[finding])
    assert finding in " ".join(desk.arena("check-game", "sale", code=1).stdout.split())
