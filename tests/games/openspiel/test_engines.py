"""UCI engines at chess."""

import io
import shutil
from random import Random

import chess
import chess.pgn
import pytest

from arena.config.origin import Origin
from arena.games.interface.chance import Chance
from arena.games.rules import read_rules
from arena.transports.uci.options import limits_in, options_in, settings_for
from tests.contest.server import Server
from tests.support import BUNNIES, ROOT, builtin, by_bot, needs_linux
from tests.transports.bots import needs_compiler

pytestmark = needs_linux
CHESS = "openspiel:chess"
STOCKFISH = shutil.which("stockfish") or "/usr/games/stockfish"


def engine(desk, name, **params):
    desk.write(f"{name}/engine.py", (ROOT / "tests/bots/engine.py").read_text())
    desk.write(f"{name}/bot.toml", 'command = "python engine.py"\ntransport = "uci"')
    return {"name": name, "path": name, "params": params}


def stockfish(name, **params):
    return {"name": name, "command": [STOCKFISH], "transport": "uci", "params": params}


def exported(desk):
    """Returns the games as python-chess reads them, once it agrees with each stored result."""
    file = io.StringIO(desk.read("export", "run", "--format", "pgn"))
    games = list(iter(lambda: chess.pgn.read_game(file), None))
    results = {(2, 1): "1-0", (1, 2): "0-1", (1, 1): "1/2-1/2"}
    for game, stored in zip(games, desk.export(), strict=True):
        assert (game.errors, game.headers["Result"]) == ([], results[*stored["places"]])
        if game.headers["Termination"] == "normal":
            assert game.end().board().result(claim_draw=True) == game.headers["Result"]
    return games


@pytest.mark.parametrize("is_960", [False, True])
def test_an_engine_is_told_what_python_chess_would_tell_it_in_random_games(is_960):
    rules, rng, seen = read_rules(Origin("t"), CHESS, 2, {"chess960": is_960}), Random(2), set()
    for _ in range(6):
        state = rules.start_with(Chance(rng.randbytes(16)))
        board = chess.Board(str(state.own.inner), chess960=is_960)
        start, played = f"fen {board.shredder_fen()}" if is_960 else "startpos", []
        while state.seat is not None and len(played) < 160:
            labels, view = rules.game.dialects["uci"](state, state.seat)
            assert labels == [board.uci(board.parse_san(it)) for it in state.legal()]
            inner = state.own.inner
            assert state.legal() == [inner.action_to_string(it) for it in inner.legal_actions()]
            assert view.text == " ".join([start, *(["moves"] if played else []), *played])
            special = [it for it in state.legal() if "O-O" in it or "=" in it]
            seen |= {"=" in it for it in special}
            label = rng.choice(
                special or [it for it in state.legal() if it[0] not in "KR"] or state.legal()
            )
            played.append(board.uci(board.parse_san(label)))
            board.push_san(label)
            state.apply(label)
    assert seen == {False, True}


OPTIONS = options_in(
    "option name Hash type spin default 16 min 1 max 64\r\n option  name Clear Hash type button\n"
    "option name Style type combo default Solid var Solid var Very Bold\n"
    "option name Book type check default false\noption name File type string default <empty>"
)


def test_params_become_options_and_limits_in_any_letter_case():
    params = {"hash": 32, "Nodes": 5, "depth": 2, "style": "very bold", "Clear Hash": True}
    assert limits_in(params) == "nodes 5 depth 2"
    assert settings_for(params | {"Book": False}, OPTIONS).splitlines() == [
        "setoption name Hash value 32",
        "setoption name Style value very bold",
        "setoption name Clear Hash",
        "setoption name Book value false",
    ]


@pytest.mark.parametrize(
    ("params", "cause"),
    [
        ({"Hsah": 1}, "did you mean 'Hash'"),
        ({"node": 1}, "did you mean 'nodes'"),
        ({"Hash": 65}, "a whole number from 1 to 64"),
        ({"Hash": 1.5}, "a whole number"),
        ({"Style": "shy"}, "one of Solid and Very Bold"),
        ({"Book": 1}, "true or false"),
        ({"File": "a\nquit"}, "one line"),
        ({"nodes": 0}, "above 0"),
        ({"depth": True}, "above 0"),
    ],
)
def test_a_param_that_an_engine_would_pass_over_is_refused(params, cause):
    with pytest.raises(ValueError, match=cause):
        settings_for(params, OPTIONS), limits_in(params)


@pytest.mark.slow
def test_an_engine_gets_its_clock_or_its_limit_and_its_evaluation_is_the_note(desk):
    bots = [engine(desk, "timed", Hash=8), engine(desk, "limited", nodes=50, Trick="talks")]
    clock = {"move_ms": 5000, "reserve_ms": 20_000, "increment_ms": 30}
    desk.play(bots, game=CHESS, deals=1, clock=clock, adjudication={"max_steps": 8})
    timed = desk.printed("timed")
    assert desk.faults() == [] and "setoption name Hash value 8" in timed
    assert {it for it in timed if it.startswith("go")} == {
        f"go wtime {it} btime {it} winc 5030 binc 5030" for it in (25_000, 25_030)
    }
    assert {it for it in desk.printed("limited") if it.startswith("go")} == {"go nodes 50"}
    steps = [it for game in desk.export("run", "--steps") for it in game["steps"]]
    assert {it["note"] for it in steps if it["by"] == "bot"} == {"-0.35/7"}


@pytest.mark.slow
def test_engines_play_chess960_from_a_book_and_agree_on_a_win(desk):
    desk.write("book.epd", "1r2k1r1/pppppppp/8/8/8/8/PPPPPPPP/1R2K1R1 b GBgb -")
    bots = [engine(desk, "sure", Trick="wins"), engine(desk, "glum", Trick="loses")]
    keys = {"options": {"chess960": True}, "adjudication": {"win_evaluation": 600}}
    rows = by_bot(desk.play(bots, game=CHESS, deals=1, openings="book.epd", **keys))
    assert (rows["sure"]["wins"], desk.faults()) == (2, [])
    for game in exported(desk):
        assert game.headers["Termination"] == "adjudication" and game.next().san()[:3] == "O-O"
    assert "+M3/7" in str(game) and "-M2/7" in str(game)
    desk.read("verify", "run")
    desk.arena("debug", "run", desk.export()[0]["id"], "--seat", "sure", "--bot", "sure")


@pytest.mark.slow
def test_an_engines_mistakes_are_named_and_it_plays_only_chess(desk):
    bots = [engine(desk, "cheat", Trick="cheats"), engine(desk, "typo", Hsah=1), builtin("random")]
    rows = by_bot(desk.play(bots, game=CHESS, deals=1))
    assert "did you mean 'Hash'?" in rows["typo"]["reason"]
    assert {(it["kind"], it["reason"]) for it in desk.faults() if it["bot"] == "cheat"} == {
        ("illegal", "expected a legal move, got bestmove 'e2e9'")
    }
    assert "rules infraction" in {it.headers["Termination"] for it in exported(desk)}
    assert CHESS in desk.arena("check", "cheat").stdout
    assert f"lists {CHESS}, not {BUNNIES}" in desk.refused("check", "cheat", "--game", BUNNIES)


ONE_MOVE = r"""
#include <stdio.h>
#include <string.h>
int main(void) {
  for (char line[999]; fgets(line, sizeof line, stdin); fflush(stdout)) {
    if (!strcmp(line, "uci\n")) puts("uciok");
    if (!strcmp(line, "isready\n")) puts("readyok");
    if (!strncmp(line, "pos", 3)) printf("bestmove %s\n", strstr(line, "mov") ? "e7e5" : "e2e4");
  }
}
"""


@pytest.mark.slow
@needs_compiler
def test_a_contest_builds_an_engine_from_its_source(desk):
    keys = {"game": CHESS, "opening_moves": 0, "adjudication": {"max_steps": 2}}
    with Server(desk, **keys).start() as server:
        assert server.verdict(server.send("ada", ONE_MOVE, "engine.c"))["state"] == "playing"
        row = server.settled(ada=1)["ada"]
    assert (row["games"], row["draws"], row["faults"]) == (4, 4, 0)


@pytest.mark.kits
@pytest.mark.parametrize("options", [{}, {"chess960": True}])
def test_stockfish_ranks_in_the_order_of_its_node_limits(desk, options):
    bots = [stockfish(f"{it} nodes", nodes=it) for it in (30, 500, 6000)]
    keys = {"options": options, "adjudication": {"win_evaluation": 900}}
    rows = desk.play(bots, game=CHESS, deals=3, **keys)["ranking"]
    assert [(it["bot"], it["faults"]) for it in rows] == [(it["name"], 0) for it in bots[::-1]]
    assert len(exported(desk)) == 18
    desk.read("verify", "run")
