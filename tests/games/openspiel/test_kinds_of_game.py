"""Simultaneous moves, partnerships, and bots that rebuild the state from the history."""

import json
from random import Random

import pytest

from arena.games import Chance
from arena.games.openspiel import catalogue
from arena.model.errors import InputError
from tests.games.openspiel.test_game import NAMES, data_of, rules_of, table_of
from tests.support import ROOT, builtin, by_bot, slow_except

KINDS = catalogue.all_kinds()
OPEN = [it for it in NAMES if KINDS[it].information.name == "PERFECT_INFORMATION"]


def test_every_simultaneous_game_is_supported():
    assert {name for name, it in KINDS.items() if it.dynamics.name == "SIMULTANEOUS"} <= {*NAMES}


@pytest.mark.parametrize("name", slow_except(OPEN, "backgammon", "goofspiel"))
def test_the_history_rebuilds_the_state(name):
    table, rng = table_of(name), Random(0)
    state = table.start(Chance(b"deal"))
    for _ in range(20):
        if state.seat is not None:
            state.apply(rng.choice(state.legal()))
    data = data_of(table.game, state, 0)
    rebuilt = catalogue.library().load_game(data["game"]).new_initial_state()
    for it in data["history"]:
        (rebuilt.apply_actions if isinstance(it, list) else rebuilt.apply_action)(it)
    assert str(rebuilt) == table.game.reveal(state)["state"]


@pytest.mark.parametrize(
    ("name", "rest"),
    [("leduc_poker", ""), ("goofspiel", "imp_info = true"), ("laser_tag", "fully_obs = false")],
)
def test_a_game_that_hides_something_gives_no_history(name, rest):
    rules = rules_of(name, f"[options]\n{rest}")
    data = data_of(rules.game, rules.start(b""), 0)
    assert (data["history"], data["moves"]) == (None, None)


def test_an_inner_game_cannot_come_from_a_file():
    with pytest.raises(InputError, match=r"line 3.*names a file"):
        rules_of("repeated_game", '[options]\nstage_game = "nfg_game(filename=a.nfg)"')


@pytest.mark.parametrize("name", slow_except(catalogue.PARTNERSHIPS, "euchre"))
def test_partners_get_the_same_score(name):
    rules, rng = rules_of(name, "players = 4\nteams = true"), Random(0)
    for deal in range(5):
        state = rules.start(b"%d" % deal)
        while state.seat is not None:
            state.apply(rng.choice(state.legal()))
        assert state.scores()[:2] == state.scores()[2:] and rules.teams == (0, 1, 0, 1)


@pytest.mark.slow
def test_two_entrants_play_euchre(desk):
    bots = [builtin("random"), desk.bot("first")]
    ranking = desk.play(bots, game="openspiel:euchre", teams=True, deals=10, concurrency=3)
    assert (ranking["games"], ranking["missing"], len(ranking["seats"])) == (20, 0, 2)
    games = desk.export()
    assert {tuple(it["bots"]) for it in games} == {("first", "random") * 2, ("random", "first") * 2}
    first = by_bot(ranking)["first"]
    scores = [it["scores"][it["bots"].index("first")] for it in games]
    assert (first["games"], first["wins"]) == (20, sum(it > 0 for it in scores))
    assert first["mean_score"] == pytest.approx(sum(scores) / 20)
    desk.read("verify", "run")
    desk.read("report", "run", "--out", str(desk.path / "site"))
    flags = ["--tournament", "t.toml", "--max-deals", 10, "--format", "json"]
    with desk.start("compare", "first/bot.py", "random", *flags) as compare:
        assert json.loads(compare.communicate()[0])["games"] == 20


@pytest.mark.slow
def test_mcts_beats_random_at_backgammon(desk):
    mcts = {"path": str(ROOT / "examples/mcts_bot.py"), "params": {"simulations": 60}}
    keys = {"game": "openspiel:backgammon", "deals": 10, "clock": {"move_ms": 5000}}
    row = by_bot(desk.play([mcts, builtin("random")], **keys))["mcts_bot"]
    assert (row["rank"], row["rank_high"], row["faults"]) == (1, 1, 0)


@pytest.mark.slow
def test_a_repeated_game_shows_the_earlier_rounds_and_adds_up_their_payoffs(desk):
    copies = 'return (turn.data["moves"] or [["Cooperate"] * 2])[-1][1 - turn.seat]'
    ranking = desk.play(
        [desk.bot("copier", copies), desk.bot("defector", 'return "Defect"')],
        game="openspiel:repeated_game",
        options={"stage_game": "matrix_pd", "num_repetitions": 50},
        opening_moves=0,
        deals=1,
    )
    totals = {it["bot"]: it["mean_score"] for it in ranking["ranking"]}
    assert totals == {"defector": 10 + 49, "copier": 0 + 49}
