import pytest
from google.protobuf.json_format import ParseDict

from arena.wire.good_joker_bad_joker.v1.good_joker_bad_joker_pb2 import View
from tests.support import builtin, needs_openspiel

WITNESS = """
class Bot:
    turns = 0

    def act(self, turn):
        print(turn.view.SerializeToString().hex())
        self.turns += 1
        return "fold" if self.turns == {folds_at} else turn.rng.choice(turn.legal)

    def game_over(self, result):
        if result.seat not in result.forfeited:
            print(result.view.SerializeToString().hex())
"""


def witness(desk, name, folds_at=0):
    return desk.bot(name, before=WITNESS.format(folds_at=folds_at), serve="serve(Bot)")


def views_of(desk, bot):
    for game in desk.export("run", "--views"):
        seat = game["bots"].index(bot)
        views = [turn["view"] for turn in game["turns"] if turn["seat"] == seat]
        for view in filter(None, [*views, game["last_views"][seat]]):
            yield ParseDict(view, View()).SerializeToString().hex()


@pytest.mark.slow
def test_exported_views_are_those_that_were_sent_also_around_a_fault(desk):
    bots = [witness(desk, "steady"), witness(desk, "folder", folds_at=2), builtin("random")]
    desk.play(bots, players=3, disqualify={"fault_share": 1.0})
    assert sorted(views_of(desk, "steady")) == sorted(desk.printed("steady"))
    logs = desk.read("logs", "run", "folder")
    assert all(view in logs for view in views_of(desk, "folder"))
    assert desk.faults()
    for game in desk.export("run", "--views", "--steps"):
        forfeits = [(it["seat"], it["step"]) for it in game["faults"]]
        assert [(it["seat"], it["step"]) for it in game["turns"] if not it["action"]] == forfeits
        assert [at for at, it in enumerate(game["last_views"]) if not it] == [
            it[0] for it in forfeits
        ]
        asked = [(at, it["action"]) for at, it in enumerate(game["steps"]) if it["by"] == "bot"]
        assert [(it["step"], it["action"]) for it in game["turns"] if it["action"]] == asked


def test_an_exported_view_has_the_names_of_the_proto_and_keeps_its_zeros(desk):
    desk.play([builtin("random"), builtin("greedy")], deals=1)
    (plain, _), (game, _) = desk.export(), desk.export("run", "--views")
    assert game.keys() - plain.keys() == {"turns", "last_views"}
    view = next(turn["view"] for turn in game["turns"] if turn["seat"] == 0)
    assert view.keys() == {field.name for field in View.DESCRIPTOR.fields}
    assert view["seat"] == 0 and view["phase"].startswith("PHASE_")


@needs_openspiel
@pytest.mark.slow
def test_a_game_without_protos_exports_its_generic_views(desk):
    bot = desk.bot("mine", "print(turn.view.text, list(turn.view.numbers))")
    desk.play([bot, builtin("random")], game="openspiel:kuhn_poker")
    exported = [
        f"{turn['view']['text']} {turn['view']['numbers']}"
        for game in desk.export("run", "--views")
        for turn in game["turns"]
        if game["bots"][turn["seat"]] == "mine"
    ]
    assert exported and sorted(exported) == sorted(desk.printed("mine"))
