"""Retries, notes and going on from the last move, with players inside this process."""

from dataclasses import replace
from random import Random

import msgspec
import pytest

from arena.games.rules import default_rules
from arena.model.results import Move, Slot
from arena.model.settings import Adjudication, Clock
from arena.referee.game import RefereedGame
from arena.referee.journal import JournalledGame
from arena.referee.match import Match, SeatedGame
from arena.referee.player import Player
from arena.referee.replay import Replay
from arena.sdk import prose
from arena.sdk.stream import Stream
from arena.wire.v1.bot_pb2 import PlayResponse
from tests.support import BUNNIES, JOKERS


class Erratic(Player):
    """Its answer follows from the turn alone, and is sometimes illegal."""

    def __init__(self, seen):
        self.seen = seen

    def ask(self, request, free, allowed):
        response = PlayResponse()
        for turn in request.turns:
            self.seen.append((turn.time_left_ms, turn.retries, turn.rejected))
            rng = Random(f"{turn.legal} {turn.seed} {turn.retries} {turn.time_left_ms}")
            index = 99 if rng.random() < 0.2 else rng.randrange(len(turn.legal))
            note = f"note {rng.random()}"
            response.choices.add(turn_id=turn.id, index=index, note=note, evaluation=index)
        return response, 0.125


def played(game, rules, players):
    (record,) = Match(players, rules.clock, 1).play(iter([SeatedGame(game, range(len(players)))]))
    return record


@pytest.mark.parametrize("seed", range(12))
def test_a_game_that_goes_on_from_any_move_ends_as_it_would_have(seed):
    rules = default_rules(JOKERS, seats := 2 + seed % 2)
    rules = replace(rules, retries=1, clock=Clock(100, 9000, 1000, 50))
    rules = replace(rules, adjudication=Adjudication(draw_evaluation=0 if seats == 2 else None))
    start = (rules, Slot(0, (), 0), b"%16d" % seed, ("",) * seats)
    asked = []
    record = played(whole := JournalledGame(*start), rules, [Erratic(asked) for _ in range(seats)])
    list(Replay(rules, record).all_steps())
    moves = msgspec.json.decode(msgspec.json.encode(whole.moves), type=list[Move])
    for count in range(len(moves)):
        (game := JournalledGame(*start)).go_on_from(moves[:count])
        again = []
        assert played(game, rules, [Erratic(again) for _ in range(seats)]) == record
        assert again == asked[sum(it.seconds is not None for it in moves[:count]) :]


def test_retries_share_the_time_of_one_move():
    class Wrong(Erratic):
        def ask(self, request, free, allowed):
            response, _ = super().ask(request, free, allowed)
            for choice in response.choices:
                choice.index = 99
            return response, 0.25

    rules, seen = replace(default_rules(BUNNIES), retries=2), []
    game = RefereedGame(rules, Slot(0, (), 0), bytes(16), ("a", "b"))
    record = played(game, rules, [Wrong(seen), Erratic([])])
    assert [it[:2] for it in seen] == [(1100, 2), (850, 1), (600, 0)] and "got 99" in seen[1][2]
    assert record.outcome.move_times[0] == [0.75] and record.note_at(0, 0).count("(Rejected:") == 2


@pytest.mark.parametrize(
    ("text", "most", "kept"),
    [("a\n b", 200, "a b"), ("a\n b\x1b", 201, "a\n b\\x1b"), ("é" * 9, 16, "é" * 6 + "…")],
)
def test_only_a_long_note_keeps_its_lines_and_a_cut_is_marked(text, most, kept):
    game = RefereedGame(default_rules(BUNNIES), Slot(0, (), 0), bytes(16), ("a", "b"))
    game.note(text, most)
    assert game.last_note == kept


@pytest.mark.parametrize("game_id", [BUNNIES, JOKERS])
def test_the_text_is_the_seats_whole_game_and_holds_only_what_its_views_did(game_id, monkeypatch):
    monkeypatch.setattr(prose.GREETING, "game", game_id)
    monkeypatch.setattr(prose.GREETING, "wants_text", False)
    rules, texts = default_rules(game_id), []
    game = RefereedGame(rules, Slot(0, (), 0), bytes(16), ("a", "b"))

    def act(turn):
        *events, standing = rules.game.narrate(rules.game.view(game.state, turn.seat, 0))
        story = "\n".join(["The game so far:", *events, "", "Where the game stands:", standing])
        legal = "\n".join(["Your legal actions, one on each line:", *turn.legal])
        texts.append(turn.text == f"You are seat {turn.seat}.\n\n{story}\n\n{legal}")
        return turn.rng.choice(turn.legal)

    class InProcess(Player):
        def __init__(self):
            self.stream = Stream(act)

        def ask(self, request, free, allowed):
            return self.stream.answer(request), 0.0

    played(game, rules, [InProcess(), InProcess()])
    assert len(texts) > 5 and all(texts)
    assert "for 2 seats" in rules.in_words and "{" not in rules.in_words
