"""The referee with scripted players, so no process and no real clock."""

from dataclasses import replace
from itertools import groupby
from random import Random

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from arena.games.rules import default_rules
from arena.model.results import Failure, FaultKind, Slot
from arena.referee.batching import AutomaticBatching, Batching
from arena.referee.game import RefereedGame
from arena.referee.match import Match, SeatedGame
from arena.referee.player import BotError, Player
from arena.referee.replay import Replay
from arena.wire.v1.bot_pb2 import PlayResponse
from tests.support import BUNNIES, JOKERS, slow_except


class Scripted(Player):
    """Chooses from each game's seed. At its `fail_at`-th turn it crashes or answers illegally."""

    def __init__(self, max_batch=1, seconds=0.0, fail_at=None, how="crash"):
        self.batching = AutomaticBatching() if max_batch == "auto" else Batching(max_batch)
        self.seconds, self.fail_at, self.how = seconds, fail_at, how
        self.requests, self.rngs = [], {}

    @property
    def turns(self):
        return [turn for request in self.requests for turn in request.turns]

    def ask(self, request, free, allowed):
        self.requests.append(request)
        response = PlayResponse()
        for turn in request.turns:
            index = self.rngs.setdefault(turn.game_id, Random(turn.seed)).randrange(len(turn.legal))
            if turn.id == self.fail_at:
                if self.how == "crash":
                    raise BotError(Failure(FaultKind.CRASH, "scripted"))
                index = len(turn.legal)
            response.choices.add(turn_id=turn.id, index=index)
        return response, self.seconds

    def with_output(self, failure):
        return replace(failure, stderr="last words")


def play(rules, players, deals=1, absent=(), rotation=0, restart=None):
    table = tuple(sorted([*players, *absent]))
    out = [table.index(name) for name in absent]
    games = (
        RefereedGame(rules, Slot(number, table, rotation), bytes([number]) * 16, table, out)
        for number in range(deals)
    )
    match = Match([players.get(name) for name in table], rules.clock, 1024, restart)
    records = match.play(SeatedGame(game, range(len(table))) for game in games)
    return sorted(records, key=lambda record: record.slot)


@pytest.mark.parametrize("game_id", [BUNNIES, JOKERS])
def test_batching_changes_no_game(game_id):
    rules = default_rules(game_id, 3)
    single, batched = (play(rules, {it: Scripted(size) for it in "abc"}, 9) for size in (1, 4))
    assert single == batched


def test_the_smallest_max_batch_bounds_the_games_in_play():
    players = {"a": Scripted(8), "b": Scripted(3)}
    play(default_rules(JOKERS, 2), players, 10)
    in_play, most = set(), 0
    for request in players["a"].requests:
        in_play -= {end.game_id for end in request.ended}
        in_play |= {turn.game_id for turn in request.turns}
        most = max(most, len(in_play))
    assert most == 3
    assert not in_play


def test_a_bot_is_asked_only_when_it_has_a_choice_and_ids_count_from_one():
    players = {"a": Scripted(), "b": Scripted()}
    rules = default_rules(BUNNIES, 2)
    (record,) = play(rules, players)
    turns = players["a"].turns
    steps = list(Replay(rules, record).steps())
    assert [turn.id for turn in turns] == list(range(1, len(turns) + 1))
    assert [turn.legal for turn in turns] == [
        list(step.legal) for step in steps if step.seat == 0 and len(step.legal) > 1
    ]
    assert any(step.by == "forced" for step in steps)


def test_time_over_the_move_comes_out_of_the_reserve_of_that_seat_and_game():
    players = {"a": Scripted(seconds=0.35), "b": Scripted(seconds=0.1)}
    play(default_rules(BUNNIES, 2), players, 2)
    for game in {turn.game_id for turn in players["a"].turns}:
        left = [turn.time_left_ms for turn in players["a"].turns if turn.game_id == game]
        assert left[:6] == pytest.approx([1100, 850, 600, 350, 100, 100], abs=1)
    assert {turn.time_left_ms for turn in players["b"].turns} == {1100}


def test_a_batch_is_charged_whole_to_each_of_its_turns():
    records = play(default_rules(JOKERS, 2), {it: Scripted(4, seconds=0.05) for it in "ab"}, 4)
    assert {time for record in records for time in record.outcome.move_times[0]} == {0.05}


def test_ids_and_seeds_differ_for_every_seat_and_rotation():
    seen = []
    for rotation in (0, 1):
        players = {"a": Scripted(), "b": Scripted()}
        play(default_rules(BUNNIES, 2), players, rotation=rotation)
        seen += [(it.turns[0].game_id, it.turns[0].seed) for it in players.values()]
    assert len({name for name, _ in seen}) == len({seed for _, seed in seen}) == 4


def test_a_fault_at_two_seats_ends_the_game_and_the_rival_is_told():
    players = {"a": Scripted(fail_at=3), "b": Scripted()}
    (record,) = play(default_rules(BUNNIES, 2), players, deals=5)
    (fault,) = record.outcome.faults
    assert (fault.seat, fault.step) == (0, len(record.outcome.actions))
    assert fault.failure.stderr == "last words"
    assert record.outcome.places == (2, 1)
    assert players["b"].requests[-1].ended[0].forfeited == [0]


def test_the_substitute_plays_out_faulted_seats_which_share_last_place():
    players = {"a": Scripted(fail_at=1), "b": Scripted(fail_at=2, how="illegal")}
    rules = default_rules(BUNNIES, 4)
    (record,) = play(rules, players | {"c": Scripted(), "d": Scripted()})
    assert record.outcome.places[:2] == (3, 3)
    assert max(record.outcome.scores) >= 60
    substituted = {step.seat for step in Replay(rules, record).steps() if step.by == "substitute"}
    assert substituted == {0, 1}
    assert len(players["b"].turns) == 2


class Steady(Scripted):
    """Its choices depend on the turn alone, so a new process makes the same ones."""

    def ask(self, request, free, allowed):
        response, seconds = super().ask(request, free, allowed)
        for turn, choice in zip(request.turns, response.choices, strict=True):
            choice.index = turn.seed % len(turn.legal)
        return response, seconds


@pytest.mark.parametrize("fail_at", [2, 30, 100])
def test_the_games_of_a_failed_batch_go_on_from_where_they_stood(fail_at):
    rules, rival, successor = default_rules(BUNNIES, 2), Steady(4), Steady(4)
    whole = play(rules, {"a": Steady(4), "b": Steady(4)}, 4)
    players = {"a": Steady(4, fail_at=fail_at), "b": rival}
    assert play(rules, players, 4, restart=lambda number: successor) == whole
    assert len(rival.turns) == sum(len(it.outcome.move_times[1]) for it in whole)
    games = [turn.game_id for turn in successor.turns]
    assert len(list(groupby(games))) == len(set(games)) == 4
    first_views = [it.turns[0].view.value for it in (players["a"], successor)]
    told, retold = (rules.game.view_type.FromString(it).events for it in first_views)
    assert retold[: len(told)] == told[:]


def test_a_bot_that_goes_on_failing_after_a_failed_batch_forfeits_those_games():
    players = {"a": Scripted(4, fail_at=9), "b": Scripted(4)}
    records = play(default_rules(BUNNIES, 2), players, 4, restart=lambda _: Scripted(fail_at=1))
    assert [record.outcome.places for record in records] == [(2, 1)] * 4


def test_no_request_passes_the_size_limit_and_the_games_are_the_same(monkeypatch):
    rules = default_rules(BUNNIES, 2)
    whole = play(rules, {it: Scripted(16) for it in "ab"}, 16)
    monkeypatch.setattr("arena.referee.match.MAX_REQUEST_BYTES", 2000)
    players = {it: Scripted(16) for it in "ab"}
    assert play(rules, players, 16) == whole
    assert 1500 < max(it.ByteSize() for it in players["a"].requests) <= 2000
    assert sum(len(it.ended) for it in players["a"].requests) == 16


def test_an_illegal_choice_in_a_batch_costs_one_game():
    rules = default_rules(BUNNIES, 2)
    records = play(rules, {"a": Scripted(4, fail_at=2, how="illegal"), "b": Scripted(4)}, 4)
    assert [len(record.outcome.faults) for record in records] == [0, 1, 0, 0]


@settings(max_examples=40, deadline=None, derandomize=True)
@given(
    st.sampled_from([BUNNIES, JOKERS]),
    st.lists(st.none() | st.integers(1, 6), min_size=2, max_size=5),
    st.booleans(),
)
def test_replaying_any_game_gives_its_outcome(game_id, failures, with_absent):
    players = {f"bot {at}": Scripted(fail_at=it) for at, it in enumerate(failures)}
    rules = default_rules(game_id, len(players) + with_absent)
    (record,) = play(rules, players, absent=["absent"] * with_absent)
    replay = Replay(rules, record)
    assert len(list(replay.turns())) == sum(map(len, record.outcome.move_times))
    ours, theirs = replay.game.record().outcome, record.outcome
    assert (ours.actions, ours.places, ours.faults) == (
        theirs.actions,
        theirs.places,
        theirs.faults,
    )


def test_two_seats_that_bear_one_name_are_told_apart():
    rules, table = default_rules(BUNNIES, 2), ("twin", "twin")
    players = [Scripted(), Scripted(fail_at=2)]
    game = SeatedGame(RefereedGame(rules, Slot(0, table, 0), bytes(16), table), [1, 0])
    (record,) = Match(players, rules.clock, 1).play(iter([game]))
    assert [{turn.seat for turn in it.turns} for it in players] == [{1}, {0}]
    assert record.outcome.places == (2, 1)


class Paced(Scripted):
    """It takes 50 µs for a turn, and a whole move's time for those that `thinks` picks."""

    def __init__(self, thinks=lambda turn: False, **more):
        super().__init__("auto", **more)
        self.thinks, self.thoughts = thinks, []

    def ask(self, request, free, allowed):
        self.thoughts.append(sum(map(self.thinks, request.turns)))
        seconds = 50e-6 * len(request.turns) + 0.09 * bool(self.thoughts[-1])
        return super().ask(request, free, allowed)[0], seconds


def sizes(player):
    return [len(request.turns) for request in player.requests if request.turns]


def test_automatic_batches_begin_with_one_turn_grow_and_change_no_game():
    rules, players = default_rules(JOKERS, 2), {"a": Paced(), "b": Paced()}
    single = play(rules, {it: Scripted() for it in "ab"}, 200)
    assert [it.outcome.actions for it in play(rules, players, 200)] == [
        it.outcome.actions for it in single
    ]
    assert (sizes(players["a"])[0], max(sizes(players["a"])) > 30) == (1, True)


def test_a_bot_that_always_thinks_has_one_game_at_a_time_and_so_has_its_rival():
    players = {"a": Paced(lambda turn: True), "b": Paced()}
    play(default_rules(JOKERS, 2), players, 10)
    for player in players.values():
        games = [turn.game_id for turn in player.turns]
        assert (set(sizes(player)), len(list(groupby(games)))) == ({1}, len(set(games)))


def test_a_bot_without_batches_still_gets_one_game_at_a_time_beside_one_with_them():
    players = {"a": Scripted(), "b": Paced()}
    play(default_rules(JOKERS, 2), players, 30)
    games = [turn.game_id for turn in players["a"].turns]
    assert len(list(groupby(games))) == len(set(games))


@pytest.mark.parametrize("rate", slow_except([0.3, 0.05, 0.01, 0.001], 0.3, 0.05))
def test_a_bot_that_thinks_now_and_then_seldom_shares_its_time(rate):
    thoughts = []
    for seed in range(100):
        rng, batching, own = Random(seed), AutomaticBatching(), []
        while sum(own) < 10:
            own.append(sum(rng.random() < rate for _ in range(batching.turns)))
            batching.hear(batching.turns, 50e-6 * batching.turns + 0.09 * bool(own[-1]), 0.1)
        thoughts += own
    lost = sum(count - 1 for count in thoughts if count) / 100
    print(f"at a rate of {rate}, a process loses {lost:.2f} of its first ten thinking turns")
    assert lost < 0.3


def test_the_turns_of_an_automatic_batch_share_one_clock():
    players = {"a": Paced(lambda turn: turn.id == 500), "b": Paced()}
    allowances, ask = [], players["a"].ask
    players["a"].ask = lambda *call: allowances.append(call[1:]) or ask(*call)
    records = play(default_rules(JOKERS, 2), players, 100)
    slow = players["a"].thoughts.index(1)
    size, after = (len(players["a"].requests[at].turns) for at in (slow, slow + 1))
    assert (
        sum(time > 0.09 for it in records for time in it.outcome.move_times[0]) == size > after == 1
    )
    assert allowances[slow] == (0.1, pytest.approx(1.1))


def test_requests_do_not_show_whether_the_rivals_moves_were_forced(monkeypatch):
    def requests(forced):
        """The rival takes the first label either way."""
        automatic = RefereedGame.automatic_choice

        def choice(game):
            return 0 if game.waiting_for == 1 and forced(game) else automatic(game)

        rival = Paced()
        rival.ask = lambda request, *clock: (first_labels(request), 50e-6)
        players = {"a": Paced(), "b": rival}
        with monkeypatch.context() as patch:
            patch.setattr(RefereedGame, "automatic_choice", choice)
            play(default_rules(BUNNIES, 2), players, 24)
        return players["a"].requests

    assert requests(lambda game: False) == requests(lambda game: game.step % 3 == 0)


def first_labels(request):
    return PlayResponse(choices=[{"turn_id": turn.id, "index": 0} for turn in request.turns])


def test_a_lone_turn_that_fails_costs_its_game_and_no_other():
    failing = Paced(lambda turn: turn.id == 200, fail_at=230)
    players, rules = {"a": failing, "b": Paced()}, default_rules(BUNNIES, 2)
    records = play(rules, players, 12, restart=lambda number: Paced())
    assert (len(failing.requests[-1].turns), len(records)) == (1, 12)
    assert sum(len(it.outcome.faults) for it in records) == 1
