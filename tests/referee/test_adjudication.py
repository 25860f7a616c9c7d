"""Increments, and games that end once both bots agree."""

from dataclasses import replace
from math import inf, nan

import pytest

from arena.games.rules import default_rules
from arena.model.errors import InputError
from arena.model.results import Slot
from arena.model.settings import Adjudication, Clock
from arena.referee.game import RefereedGame
from arena.referee.match import Match, SeatedGame
from arena.referee.player import Player
from arena.referee.replay import Replay, ReplayError, early_end
from arena.tournament.settings import read_tournament
from arena.wire.v1.bot_pb2 import PlayResponse
from tests.support import BUNNIES, builtin, by_bot, needs_openspiel

RULE = Adjudication(
    win_evaluation=500, win_moves=2, draw_evaluation=10, draw_moves=2, draw_from_step=7
)


class Evaluating(Player):
    """It repeats its last evaluation."""

    def __init__(self, *evaluations, seconds=0.0):
        self.evaluations, self.seconds, self.turns = list(evaluations), seconds, []

    def ask(self, request, free, allowed):
        response = PlayResponse()
        for turn in request.turns:
            self.turns.append(turn)
            value = self.evaluations.pop(0) if self.evaluations[1:] else self.evaluations[0]
            response.choices.add(turn_id=turn.id, index=0, evaluation=value)
        return response, self.seconds


def play(rules, *players):
    game = RefereedGame(rules, Slot(0, ("a", "b"), 0), b"deal", ("a", "b"))
    (record,) = Match(players, rules.clock, 1).play(iter([SeatedGame(game, [0, 1])]))
    return record


@needs_openspiel
@pytest.mark.parametrize(
    ("first", "second", "moves", "scores"),
    [
        ([600], [-500], 4, (1, -1)),
        ([-inf], [0, 900], 6, (-1, 1)),
        ([600, None, 600], [-600], 7, (1, -1)),
        ([10], [-3], 7, (0, 0)),
        ([600], [600], 12, (0, 0)),
        ([600], [None], 12, (0, 0)),
        ([nan], [0], 12, (0, 0)),
    ],
)
def test_a_game_ends_only_once_both_agree_and_replays_so(first, second, moves, scores):
    rules = replace(default_rules("openspiel:go"), adjudication=replace(RULE, max_steps=12))
    record = play(rules, Evaluating(*first), Evaluating(*second))
    assert (len(record.outcome.moves), record.outcome.scores) == (moves, scores)
    assert early_end(rules, record).startswith("Adjudicated" if moves < 12 else "A draw, as")
    replay = Replay(rules, record)
    assert len(list(replay.steps())) == moves
    assert replay.game.record().outcome.places == record.outcome.places
    with pytest.raises(ReplayError):
        list(Replay(replace(rules, adjudication=Adjudication()), record).steps())


@needs_openspiel
def test_the_reserve_gains_the_increment_after_each_move():
    clock = Clock(move_ms=125, reserve_ms=1000, increment_ms=250)
    rules = replace(default_rules("openspiel:go"), clock=clock, adjudication=Adjudication(6))
    play(rules, quick := Evaluating(None), slow := Evaluating(None, seconds=0.625))
    assert [it.time_left_ms for it in quick.turns] == [1125, 1375, 1625]
    assert [(it.time_left_ms, it.increment_ms) for it in slow.turns] == [
        (1125, 250),
        (875, 250),
        (625, 250),
    ]


def test_evaluations_need_two_seats(desk):
    file = desk.file(
        [builtin("random")], game=BUNNIES, players=3, adjudication={"draw_evaluation": 1}
    )
    with pytest.raises(InputError, match="adjudication: by evaluations needs a game for two seats"):
        read_tournament(file)


@needs_openspiel
@pytest.mark.slow
def test_a_python_bot_gives_its_evaluation_and_the_run_verifies(desk):
    bots = [
        desk.bot("sure", "turn.evaluate(turn.increment_ms)"),
        desk.bot("lost", "turn.evaluate(-9)"),
    ]
    keys = {
        "game": "openspiel:go",
        "clock": {"increment_ms": 7},
        "adjudication": {"win_evaluation": 5},
    }
    assert by_bot(desk.play(bots, **keys))["sure"]["wins"] == 4
    assert all(it["adjudicated"] for it in desk.export()) and "Verified 4" in desk.read(
        "verify", "run"
    )
    assert "Adjudicated, as both bots saw" in desk.read("replay", "run", "1")
