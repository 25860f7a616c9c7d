from collections import Counter, defaultdict

import pytest

from tests.support import builtin

FIRST = """
seen = set()
def first(turn):
    return turn.game_id not in seen and not seen.add(turn.game_id)
"""


@pytest.mark.slow
def test_every_entrant_gets_the_same_cards_and_seats_whatever_its_name(desk):
    baselines = [builtin("random", name) | {"baseline": True} for name in "mn"]
    entrants = [desk.bot(name) for name in "az"]
    ranking = desk.play([*baselines, *entrants], players=3, deals=2, shared_deals=True)
    games = defaultdict(list)
    for game in desk.export("run", "--steps"):
        (entrant,) = {*game["bots"]} - {*"mn"}
        games[entrant].append((game["deal"], game["bots"].index(entrant), game["steps"]))
    assert games["a"] == games["z"] and len(games["a"]) == 6
    assert len({game["id"] for game in desk.export()}) == 12
    first, second = ([it["share"] for it in row["against"].values()] for row in ranking["grades"])
    assert first == second


@pytest.mark.slow
def test_no_process_of_a_baseline_meets_a_deal_twice_and_a_second_try_is_flagged(desk):
    remember = "print(os.environ['ARENA_PROCESS']) if first(turn) else None"
    baseline = desk.bot("base", remember, FIRST) | {"baseline": True}
    bots = [baseline, *(desk.bot(name, f"{name!r}") for name in "abc")]
    keys = {"game": "bad-bunnies", "deals": 2, "shared_deals": True, "concurrency": 1}
    desk.play(bots, **keys)
    assert list(Counter(desk.printed("base")).values()) == [2] * 6

    deals = {game["deal"] for game in desk.export()}
    bots[1] = desk.bot("a", "return turn.legal[-1]")
    ranking = desk.play(bots, "--replace", "a", **keys)
    assert {game["deal"] for game in desk.export()} == deals
    assert "a new version of a was graded on deals" in ranking["warnings"][0]
    assert "Verified 16 games" in desk.read("verify", "run")


@pytest.mark.slow
@pytest.mark.parametrize(
    ("second", "keys", "cause"),
    [
        (builtin("greedy"), {"shared_deals": True}, "shared_deals: needs a gauntlet"),
        ({"name": "b", "address": "localhost:1", "baseline": True}, {"shared_deals": True}, "'b' "),
        (builtin("greedy") | {"baseline": True}, {"top": 1}, "top: a race plays whole"),
        (builtin("greedy"), {"top": 1, "max_games": 10}, "cannot have max_games"),
    ],
)
def test_keys_that_do_not_fit_the_schedule_are_refused(desk, second, keys, cause):
    desk.file([builtin("random"), second], **keys)
    assert cause in desk.refused("tournament", "t.toml", "--dry-run")
