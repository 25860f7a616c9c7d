import json
import re
import shutil

import pytest

from tests.games.plugins import install
from tests.support import BUNNIES, JOKERS, ROOT, builtin, needs_sandbox

pytestmark = pytest.mark.slow

GREEDY = (ROOT / "bots/bad_bunnies/greedy.py").read_text().partition("if __name__")[0]
TIMID = """
if "pass" in turn.legal and len(turn.view.hand) >= 4 and turn.rng.random() < 0.2:
    turn.note("planted")
    return "pass"
return sound(turn)
"""
AUTO = 'serve(act, batch="auto")'
# After "safe", the game is drawn. After "bold", seat 0 wins
# only if it then finds the one right label among ten, which random play seldom does.
LOCK = """
class Lock(State):
    def __init__(self, stage="choice"):
        self.stage, self.seat, self.result = stage, 0, 0

    def legal(self):
        return ["safe", "bold"] if self.stage == "choice" else list("0123456789")

    def apply(self, label):
        if label == "bold":
            self.stage = "lock"
        else:
            self.seat, self.result = None, {"safe": 0, "7": 1}.get(label, -1)

    def scores(self):
        return [self.result, -self.result]

Nim.start = lambda *_: Lock()
Nim.view = lambda self, state, seat, since: generic_view(state.stage)
"""
IMAGINE = "Nim.imagine = lambda self, view, rng: Lock(view.text)"
BOLD = 'return "bold" if "bold" in turn.legal else "7"'
SHY = 'return "safe" if "safe" in turn.legal else "7"'


def review(desk, bot, *flags):
    arguments = ["--format", "json", "--time", "10m", *flags]
    return json.loads(desk.arena("review", "run", bot, *arguments).stdout)


def advice(found):
    return {(it["action"], it["best"]) for it in found["moves"]}


def play_lock(desk, *bots, **keys):
    install(desk, "nim", LOCK + IMAGINE)
    desk.play([*bots, builtin("random")], game="nim", opening_moves=0, **{"deals": 1, **keys})


def test_a_planted_habit_tops_the_list_with_the_bot_playing_on(desk):
    bots = [desk.bot("timid", TIMID, f"{GREEDY}\nsound = act", AUTO), builtin("greedy")]
    desk.play(bots, game=BUNNIES, deals=2, options={"target_score": 20})
    found = review(desk, "timid", "--moves", 2)
    steps = {game["id"]: game["steps"] for game in desk.export("run", "--steps")}
    planted = ["note" in steps[it["game"]][it["step"]] for it in found["moves"]]
    assert (found["policy"], found["reviewed"]) == ("timid", found["decisions"])
    assert planted[0]
    habit = max(found["kinds"], key=lambda it: it["cost"] / it["decisions"])
    assert habit["action"] == "pass" and habit["low"] > 0
    desk.assert_nothing_left()


def test_advice_follows_the_bot_that_plays_on(desk):
    play_lock(desk, desk.bot("bold", BOLD, serve=AUTO), desk.bot("shy", SHY, serve=AUTO))
    assert advice(review(desk, "bold", "--policy", "simple")) == {("bold", "safe")}
    said = desk.arena("review", "run", "bold").stdout
    assert "none was found" in said and "bold plays on in every seat" in said
    found = review(desk, "shy", "--policy", "bold")
    assert (found["policy"], advice(found)) == ("bold", {("safe", "bold")})
    assert {it["cost"] for it in found["moves"]} == {0.5}
    assert "no such file or folder" in desk.refused("review", "run", "shy", "--policy", "nobody")


def test_a_bot_that_has_changed_or_is_gone_leaves_the_simple_policy_and_says_so(desk):
    play_lock(desk, desk.bot("bold", BOLD))
    desk.bot("bold", "return turn.legal[-1]", "sys.exit('no model')")
    found = review(desk, "bold")
    assert found["policy"] is None and "at random" in found["assumes"]
    assert "has changed since the run (bot.py was edited)" in found["trust"]
    assert "hints" in found["trust"]
    said = desk.arena("review", "run", "bold", "--policy", "bold", code=1).stderr
    assert "did not start" in said and "no model" in said
    shutil.rmtree(desk.path / "bold")
    assert "bold was not found" in review(desk, "bold")["trust"]


def test_faults_in_simulations_are_told_and_never_stop_the_review(desk):
    def faulty(name, share):
        slip = f'if "7" in turn.legal and turn.rng.random() < {share}: return "eleven"\n'
        return desk.bot(name, slip + SHY, serve=AUTO)

    play_lock(desk, faulty("often", 1), faulty("seldom", 0.002))
    found = review(desk, "often")
    assert found["policy"] is None and re.search("had a fault in .*eleven", found["trust"])
    found = review(desk, "seldom")
    assert (found["policy"], advice(found)) == ("seldom", {("safe", "bold")})
    assert found["faults"] > 0 and "assume the worst" in found["trust"]
    desk.assert_nothing_left()


def test_a_bot_that_is_too_slow_is_not_waited_for(desk):
    play_lock(desk, desk.bot("slow", f"time.sleep(0.1); {BOLD}"), clock={"move_ms": 500})
    found = review(desk, "slow", "--time", "3s")
    assert found["policy"] is None and "too slow" in found["trust"]


@needs_sandbox
def test_the_bot_has_its_params_and_cannot_see_the_run(desk):
    check = f"assert not os.path.exists({str(desk.path / 'run/run.sqlite')!r})"
    before = f"from arena.sdk import read_params\nKEY = read_params(key='0')['key']\n{check}"
    bot = desk.bot("keyed", 'return "safe" if "safe" in turn.legal else KEY', before, AUTO)
    play_lock(desk, bot | {"params": {"key": "7"}})
    assert advice(review(desk, "keyed")) == {("safe", "bold")}


def test_only_sure_costs_are_listed_losses_first_and_the_graph_falls_to_the_result(desk):
    rivals = ["a", "b", "c", "d"]
    bots = [builtin("random"), *(builtin("greedy", it) for it in rivals)]
    desk.play(bots, game=JOKERS, players=5, deals=1)
    found = review(desk, "random", "--policy", "simple", "--out", "site", "--moves", 3)
    assert found["moves"] and all(it["low"] > 0 for it in found["moves"] + found["kinds"])
    places = [it["place"] for it in found["games"]]
    assert places == sorted(places, reverse=True) and places[0] > places[-1]
    for move in found["moves"]:
        assert sorted(move["rivals"]) == rivals
        page = (desk.path / f"site/replays/{move['game']}.html").read_text()
        points = json.loads(re.search('id="remarks">(.*)</script>', page)[1])["review"]["standings"]
        at = points.index([move["step"] + 1, move["value"]])
        assert points[at - 1] == [move["step"], move["value"] + move["cost"]]
        assert points[-1][1] == (move["result"] == "won")

    game, quickly = found["games"][0]["game"], ["--policy", "simple", "--moves", 1]
    said = desk.arena("review", "run", "random", "--game", game[:8], *quickly).stdout
    assert re.search(rf"Reviewed all \d+ decisions, in game {game} against .* \(lost, place", said)


def test_a_bot_with_a_memory_is_told_the_game_so_far(desk):
    source = """
    from arena.sdk import serve

    class Bot:
        held = None

        def act(self, turn):
            for event in turn.view.events:
                if event.HasField("round_started"):
                    self.held = list(event.round_started.hand)
                elif event.HasField("played") and event.played.seat == turn.seat:
                    self.held.remove(event.played.card)
            assert self.held == list(turn.view.hand)
            return turn.legal[0]

    serve(Bot, batch="auto")
    """
    desk.write("mindful.py", source)
    desk.play(
        [{"path": "mindful.py"}, builtin("random")],
        game=BUNNIES,
        options={"target_score": 5, "hand_size": 3},
    )
    (desk.path / "t.toml").unlink()
    found = review(desk, "mindful", "--game", 1, "--moves", 1)
    assert (found["policy"], found["faults"], len(found["games"])) == ("mindful", 0, 1)


def test_a_short_review_says_how_far_it_came_and_has_begun_with_the_worst_loss(desk):
    desk.play([builtin("greedy"), builtin("random")], game=BUNNIES, deals=40)
    found = review(desk, "random", "--time", "1s", "--policy", "simple")
    assert found["reviewed"] < found["decisions"]
    leads = {}
    for game in desk.export():
        seat = game["bots"].index("random")
        leads[game["id"]] = game["scores"][seat] - game["scores"][1 - seat]
    reviewed = [leads[it["game"]] for it in found["games"]]
    assert reviewed == sorted(leads.values())[: len(reviewed)]


def test_a_game_that_cannot_be_simulated_is_named(desk):
    play_lock(desk, desk.bot("one", BOLD), desk.bot("two", BOLD))
    (other, *_) = (it["id"] for it in desk.export() if "one" not in it["bots"])
    assert "one did not play in that game" in desk.refused("review", "run", "one", "--game", other)
    install(desk, "nim", LOCK)
    assert "has no `imagine`" in desk.refused("review", "run", "one")
    install(desk, "nim", LOCK + "Nim.imagine = lambda *_: 1 / 0")
    assert "broke in a simulation: Zero" in desk.arena("review", "run", "one", code=1).stderr
