"""What a bot does beside its moves, or what the referee asks of it at once, costs it no game."""

import json

import pytest

from tests.games.plugins import install
from tests.support import builtin, by_bot

HOOKED = """
class Bot:
    def act(self, turn):
        return turn.legal[0]

    def game_over(self, result):
        {}
"""
ESSAYS = """
class Essays(Heap):
    def legal(self):
        return []

    def validate(self, seat, action):
        pass

    def random_action(self, seat, chance):
        return "short"

    def apply(self, action):
        super().apply("1")

Nim.action_type = str
Nim.start = lambda self, players, options, chance: Essays(players, chance)
"""


@pytest.mark.slow
@pytest.mark.parametrize(("hook", "kind"), [("time.sleep(30)", "timeout"), ("{}[1]", "crash")])
def test_a_game_over_hook_that_fails_is_named_and_forfeits_nothing(desk, hook, kind):
    bot = desk.bot("hooked", before=HOOKED.format(hook), serve="serve(Bot)")
    keys = {"options": {"turn_limit": 6}, "clock": {"move_ms": 1000, "reserve_ms": 1000}}
    ranking = desk.play([bot, builtin("random")], deals=2, **keys)
    assert (ranking["games"], by_bot(ranking)["hooked"]["faults"]) == (4, 0)
    assert desk.stderr.count(f"in its game_over hook or the like, with a {kind}") == 1


@pytest.mark.slow
def test_an_automatic_batch_may_pass_the_size_of_one_reply(desk):
    install(desk, "essays", ESSAYS)
    act = "played.add(turn.game_id)\nturn.note(len(played))\nreturn 'x' * 15_000"
    serve = "serve(act, batch='auto', open_actions=True)"
    bots = [desk.bot(name, act, before="played = set()", serve=serve) for name in "ab"]
    keys = {"game": "essays", "limits": {"message_kb": 16}, "clock": {"move_ms": 5000}}
    ranking = desk.play(bots, deals=40, concurrency=1, **keys)
    assert [(it["faults"], it["unbatched"]) for it in ranking["ranking"]] == [(0, False)] * 2
    games = map(json.loads, desk.arena("export", "run", "--steps").stdout.splitlines())
    # A bot that met a further game between two moves of one had several in play.
    assert any(len({step["note"] for step in it["steps"][::2]}) > 1 for it in games)


@pytest.mark.slow
def test_a_note_stays_within_its_size_once_it_is_made_harmless(desk):
    desk.play([desk.bot("a", "turn.note(chr(27) * 200)"), builtin("random")], deals=1)
    steps = [step for game in desk.export("run", "--steps") for step in game["steps"]]
    assert {step["note"] for step in steps if "note" in step} == {r"\x1b" * 49 + "\\…"}
