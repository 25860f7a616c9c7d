"""Games in which places mislead, or in which every deal is the same."""

import json

import pytest

from tests.support import by_bot

LEDUC, CONNECT_FOUR = "openspiel:leduc_poker", "openspiel:connect_four"
BY_TABLE = """
import json
policy = json.load(open("policy.json"))
"""
CHOICE = """
weights = policy[turn.data["information_state"]]
return turn.rng.choices(turn.legal, [weights[str(it)] for it in turn.data["actions"]])[0]
"""


def habit_bots(desk, count):
    """Each has one arbitrary answer to every position."""
    answer = "return min(turn.legal, key=lambda it: hash(({}, it, turn.view.text)))"
    return [desk.bot(f"habit{at}", answer.format(at)) for at in range(count)]


def poker_bots(desk):
    import pyspiel

    solver = pyspiel.CFRPlusSolver(pyspiel.load_game("leduc_poker"))
    for _ in range(100):
        solver.evaluate_and_update_policy()
    table = solver.tabular_average_policy().policy_table()
    desk.write("cfr/policy.json", json.dumps({key: dict(it) for key, it in table.items()}))
    batched = "serve(act, batch=64)"
    return [
        desk.bot("cfr", CHOICE, BY_TABLE, batched),
        desk.bot("raise", "return turn.legal[-1]", serve=batched),
    ]


def compare(desk, *arguments, code):
    return json.loads(desk.arena("compare", *arguments, "--format", "json", code=code).stdout)


@pytest.mark.slow
def test_at_poker_the_bot_that_loses_money_is_last_by_score_and_doubted_by_place(desk):
    bots = poker_bots(desk)
    by_place = desk.play(bots, game=LEDUC, deals=3000, objective="place")
    assert [it["bot"] for it in by_place["ranking"]] == ["raise", "cfr"]
    assert "raise does better than cfr by place, but has the lower" in by_place["warnings"][0]

    by_score = desk.play(bots, game=LEDUC, deals=3000, objective="score")
    ranks = [(it["bot"], it["rank_low"], it["rank_high"]) for it in by_score["ranking"]]
    assert (ranks, by_score["warnings"]) == ([("cfr", 1, 1), ("raise", 2, 2)], [])
    assert by_bot(by_score)["raise"]["score_high"] < 0
    assert by_bot(by_score)["raise"]["rating"] == by_bot(by_place)["raise"]["rating"]

    flags = ["--game", LEDUC, "--seed", 1]
    doubted = compare(desk, "raise", "cfr", *flags, "--objective", "place", code=0)
    assert "the scores do not bear out the places" in doubted["warnings"][0]
    assert compare(desk, "raise", "cfr", *flags, code=1)["verdict"] == "not better"
    better = compare(desk, "cfr", "raise", *flags, code=0)
    assert (better["objective"], better["lead_low"] >= 0) == ("score", True)


@pytest.mark.slow
def test_repeats_give_no_rank_and_no_verdict_until_openings_vary_the_games(desk):
    bots = habit_bots(desk, 3)
    ranking = desk.play(bots, game=CONNECT_FOUR, deals=20, opening_moves=0)
    assert (ranking["games"], ranking["distinct_games"]) == (120, 6)
    assert {(it["rank_low"], it["rank_high"]) for it in ranking["ranking"]} == {(1, 3)}
    assert "Set opening_moves" in ranking["warnings"][0]
    varied = desk.play(bots, out="varied", game=CONNECT_FOUR, deals=20)
    assert varied["distinct_games"] >= 110

    flags = ["habit0", "habit1", "--game", CONNECT_FOUR, "--seed", 1]
    fixed = compare(desk, *flags, "--opening-moves", 0, code=1)
    assert (fixed["verdict"], fixed["distinct_games"]) == ("undecided", 2)
    assert "opening_moves" in fixed["warnings"][0]
    assert compare(desk, *flags, "--max-deals", 20, "--out", "kept", code=1)["distinct_games"] == 40
    steps = desk.export("kept", "--steps")[0]["steps"]
    assert [it["by"] for it in steps[:5]] == ["opening"] * 4 + ["bot"]


@pytest.mark.slow
def test_a_bot_is_told_the_opening_only_where_nothing_is_hidden(desk):
    told = [desk.bot(name, "print(*turn.data['moves'] or ['hidden'])") for name in "ab"]
    desk.write("book.csv", '"x(0,0)","o(1,1)"\n')
    desk.play(told, game="openspiel:tic_tac_toe", deals=1, openings="book.csv")
    assert "x(0,0) o(1,1)" in desk.printed("a")
    desk.play(told, "--fresh", game="openspiel:kuhn_poker", deals=1, opening_moves=1)
    assert set(desk.printed("a") + desk.printed("b")) == {"hidden"}
