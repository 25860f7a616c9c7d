"""How a game ends by forfeits in a simultaneous step, or at its limit on steps."""

import sys
from dataclasses import replace
from importlib.metadata import EntryPoint
from itertools import product
from types import ModuleType

import pytest

from arena.games import rules as rules_module
from arena.games.plugins import load_plugin
from arena.games.rules import Rules
from arena.model.results import Failure, FaultKind, Slot
from arena.referee.batching import Batching
from arena.referee.game import RefereedGame
from arena.referee.match import Match, SeatedGame
from arena.referee.player import BotError, Player
from arena.referee.replay import Replay, ReplayError, early_end
from arena.reports.export import game_data, views_data
from arena.reports.site.frames import frames_of
from arena.reports.transcript import replay_lines
from arena.wire.v1.bot_pb2 import PlayResponse
from tests.games.plugins import nim_but

ROUNDS = """
class Rounds(SimultaneousState):
    def __init__(self, players):
        self.acting, self.played, self.players = list(range(players)), 0, players

    def legal(self, seat):
        return ["low", "high"]

    def apply(self, choices):
        self.played += 1
        self.acting = self.acting if self.played < 3 else []

    def scores(self):
        return [self.played * seat for seat in range(self.players)]

class Nim(Game):
    seats = range(2, 5)

    def start(self, players, options, chance):
        return Rounds(players)

    def view(self, state, seat, since):
        return generic_view(data=state.played)
"""


@pytest.fixture
def rules_with(monkeypatch):
    def load(change="", players=2, teams=()):
        module = ModuleType("rounds")
        monkeypatch.setitem(sys.modules, "rounds", module)
        exec(nim_but(ROUNDS + change), vars(module))
        game = load_plugin("rounds", EntryPoint("rounds", "rounds:Nim", "arena.games"))
        monkeypatch.setattr(rules_module, "load_game", lambda _: game)
        return Rules("rounds", players, game.options_type(), teams=teams)

    return load


class Failing(Player):
    """In the second step of every game it has a fault of this kind, or none."""

    def __init__(self, kind=None, batch=1):
        self.kind, self.batching = kind, Batching(batch)

    def ask(self, request, free, allowed):
        response = PlayResponse()
        for turn in request.turns:
            fails = self.kind and turn.view.value.endswith(b"1")
            if fails and self.kind != "illegal":
                raise BotError(Failure(FaultKind(self.kind), "scripted"))
            response.choices.add(turn_id=turn.id, index=2 if fails else 0)
        return response, 0.0


def play(rules, kinds, batch=1):
    names, seats = tuple(f"bot{it}" for it in rules.teams or range(len(kinds))), range(len(kinds))
    games = [RefereedGame(rules, Slot(it, names, 0), b"deal", names) for it in range(batch)]

    def start(number):
        return Failing(kinds[number], batch)

    match = Match(list(map(start, seats)), rules.clock, batch, start)
    return list(match.play(SeatedGame(it, seats) for it in games))


def assert_replays(rules, record):
    replay = Replay(rules, record)
    asked = [step.seat for step in replay.turns()]
    outcome, again = record.outcome, replay.game.record().outcome
    assert replace(again, move_times=()) == replace(outcome, move_times=())
    assert list(map(asked.count, range(rules.players))) == list(map(len, outcome.move_times))
    for seat in (None, 0):
        assert list(replay_lines(rules, record, seat))
    frames = frames_of(rules, record)
    assert len(frames["views"][0]) == len(frames["steps"]) + 1
    assert len(views_data(record, rules)["turns"]) == len(asked)


@pytest.mark.parametrize("batch", [1, 3])
@pytest.mark.parametrize("players", [2, 3])
def test_just_the_seats_that_fault_in_a_step_forfeit_and_share_the_last_place(
    rules_with, players, batch
):
    rules = rules_with(players=players)
    for kinds in product([None, "illegal", "crash", "timeout"], repeat=players):
        faulty = [seat for seat, kind in enumerate(kinds) if kind]
        records = play(rules, kinds, batch)
        assert len(records) == batch
        for record in records:
            outcome = record.outcome
            faults = [(it.seat, it.step, it.failure.kind) for it in outcome.faults]
            assert faults == [(seat, 1, kinds[seat]) for seat in faulty]
            assert {outcome.places[it] for it in faulty} <= {players - len(faulty) + 1}
        assert_replays(rules, records[-1])


def test_the_step_in_which_a_game_is_decided_is_never_played(rules_with):
    rules = rules_with()
    for kinds in (["illegal", None], [None, "illegal"]):
        assert play(rules, kinds)[0].outcome.scores == (0, 1)


@pytest.mark.parametrize(
    ("kinds", "faulty", "places"),
    [
        (["illegal", None, None, "crash"], [0, 3], (1, 1, 1, 1)),
        (["illegal", None, "illegal", None], [0], (3, 1, 3, 1)),
    ],
)
def test_both_teams_forfeit_if_each_has_a_fault_and_a_team_forfeits_once(
    rules_with, kinds, faulty, places
):
    rules = rules_with("Rounds.scores = lambda _: [0] * 4", players=4, teams=(0, 1, 0, 1))
    (record,) = play(rules, kinds)
    assert ([it.seat for it in record.outcome.faults], record.outcome.places) == (faulty, places)
    assert_replays(rules, record)


def test_a_stored_game_that_ended_at_the_first_forfeit_of_a_step_still_replays(rules_with):
    rules = rules_with()
    (record,) = play(rules, ["illegal", None])
    outcome = replace(record.outcome, actions=[0, 0], move_times=([0.0, 0.0], [0.0]))
    assert_replays(rules, replace(record, outcome=outcome))


def test_no_action_may_follow_the_step_in_which_a_game_was_decided(rules_with):
    rules = rules_with()
    (record,) = play(rules, ["illegal", None])
    longer = replace(record, outcome=replace(record.outcome, actions=[0] * 4))
    with pytest.raises(ReplayError, match="go on after the game has ended"):
        list(Replay(rules, longer).steps())


TWO_STEPS = "Nim.longest_game = lambda *_: 2"


def test_a_game_is_drawn_at_its_declared_length_and_whatever_shows_it_says_so(rules_with):
    rules = rules_with(TWO_STEPS)
    (record,) = play(rules, [None, None])
    assert (record.outcome.places, record.outcome.scores) == ((1, 1), (0, 2))
    assert_replays(rules, record)
    said = "A draw, as the game had not ended after 2 steps"
    assert said in "\n".join(replay_lines(rules, record, None))
    assert said in str(frames_of(rules, record)["shapes"])
    assert game_data(record, rules)["cut_off"] is True


def test_a_seat_that_has_forfeited_has_no_part_in_that_draw(rules_with):
    (record,) = play(rules_with(TWO_STEPS, players=3), [None, "illegal", None])
    assert record.outcome.places == (1, 3, 1)


def test_a_game_that_ends_with_its_last_allowed_step_has_its_winner(rules_with):
    rules = rules_with("Nim.longest_game = lambda *_: 3")
    (record,) = play(rules, [None, None])
    assert (record.outcome.places, early_end(rules, record)) == ((2, 1), "")


@pytest.mark.parametrize("kinds", [[None, None], ["illegal", None]])
def test_a_stored_game_that_went_on_past_the_declared_length_still_replays(rules_with, kinds):
    (record,) = play(rules_with(), kinds)
    rules = rules_with("Nim.longest_game = lambda *_: 1")
    assert_replays(rules, record)
    assert early_end(rules, record) == ""


def test_a_game_that_declares_no_length_is_drawn_at_the_limit_on_steps(rules_with, monkeypatch):
    for module in ("guards.game", "guards.state"):
        monkeypatch.setattr(f"arena.games.{module}.MAX_STEPS", 50)
    rules = rules_with("Rounds.apply = lambda *_: None")
    (record,) = play(rules, [None, None])
    assert record.outcome.places == (1, 1) and "after 50 steps" in early_end(rules, record)
