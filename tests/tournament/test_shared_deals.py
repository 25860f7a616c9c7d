import shutil
from collections import Counter, defaultdict

import pytest

from arena.store.writer import write_run
from tests.reports.site.runs import store_run
from tests.support import ROOT, builtin

FIRST = """
seen = set()
def first(turn):
    return turn.game_id not in seen and not seen.add(turn.game_id)
"""


def deals_of(desk, bot):
    return {game["deal"] for game in desk.export() if bot in game["bots"]}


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
def test_no_process_of_a_baseline_meets_a_deal_twice_and_feedback_ends_the_sharing(desk):
    remember = "print(os.environ['ARENA_PROCESS']) if first(turn) else None"
    baseline = desk.bot("base", remember, FIRST) | {"baseline": True}
    bots = [baseline, *(desk.bot(name, f"{name!r}") for name in "abc")]
    keys = {"game": "bad-bunnies", "deals": 2, "shared_deals": True, "concurrency": 1}
    desk.play(bots, **keys)
    assert list(Counter(desk.printed("base")).values()) == [2] * 6

    deals = {game["deal"] for game in desk.export()}
    bots[1] = desk.bot("a", "return turn.legal[-1]")
    desk.play(bots, "--replace", "a", **keys)
    assert {game["deal"] for game in desk.export()} == deals

    desk.read("feedback", "run", "--out", str(desk.path / "feedback"))
    bots[1] = desk.bot("a", "return turn.legal[len(turn.legal) // 2]")
    desk.play([*bots, desk.bot("late")], "--replace", "a", **keys)
    assert "plays its games again on new deals" in desk.stderr
    assert deals_of(desk, "a") == deals_of(desk, "late")
    assert (len(deals_of(desk, "a") - deals), deals_of(desk, "b")) == (2, deals)
    assert "Verified 24 games" in desk.read("verify", "run")


def test_a_run_that_cannot_say_whether_it_gave_feedback_is_taken_to_have(tmp_path):
    with write_run(store_run(tmp_path / "new", ["a", "b"])) as run:
        assert run.deal_set == 0
    shutil.copytree(ROOT / "tests/store/fixtures/format-2-gauntlet/run", tmp_path / "old")
    with write_run(tmp_path / "old") as run:
        assert run.deal_set == 1
        run.begin_deal_set()
        assert run.deal_set == 2


@pytest.mark.slow
@pytest.mark.parametrize(
    ("second", "keys", "cause"),
    [
        (builtin("greedy"), {"shared_deals": True}, "shared_deals: needs a gauntlet"),
        ({"name": "b", "address": "localhost:1", "baseline": True}, {"shared_deals": True}, "'b' "),
        (builtin("greedy") | {"baseline": True}, {"top": 1}, "top: a race plays whole"),
        (builtin("greedy"), {"top": 1, "max_games": 2}, "cannot be thinned; lower deals"),
    ],
)
def test_keys_that_do_not_fit_the_schedule_are_refused(desk, second, keys, cause):
    desk.file([builtin("random"), second], **keys)
    assert cause in desk.refused("tournament", "t.toml", "--dry-run")
