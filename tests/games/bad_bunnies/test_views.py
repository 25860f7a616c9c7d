from collections import Counter
from random import Random

import pytest

from arena.wire.bad_bunnies.v1 import bad_bunnies_pb2 as pb
from tests.games.bad_bunnies.positions import GAME, table
from tests.games.playing import play, random_steps, start


def label_of(action):
    if action.kind != pb.ACTION_KIND_PLAY:
        return pb.ActionKind.Name(action.kind).removeprefix("ACTION_KIND_").lower()
    call = pb.Call.Name(action.call).removeprefix("CALL_").lower()
    return f"{action.card} {call}".removesuffix(" unspecified")


@pytest.mark.parametrize("players", GAME.seats)
def test_typed_actions_match_the_labels_index_for_index(players):
    state = start(GAME, players)
    for _ in random_steps(state):
        view = GAME.view(state, state.seat, len(state.events))
        assert [label_of(action) for action in view.actions] == list(state.legal())


def test_a_view_shows_the_table_and_only_its_own_hand():
    state = play(table("4 9", "5", "2 3 6", target_score=30), "4 lower", "pass")
    state.points = [3, 0, 8]
    assert GAME.view(state, 0, 1) == pb.View(
        seat=0,
        options=pb.Options(hand_size=7, target_score=30, card_counts=state.options.card_counts),
        phase=pb.PHASE_PLAY,
        hand=[9],
        scores=[3, 0, 8],
        hand_sizes=[1, 1, 3],
        passed=[False, True, False],
        pile=[4],
        call=pb.CALL_LOWER,
        leader=0,
        events=[
            pb.Event(played=pb.Played(seat=0, card=4, call=pb.CALL_LOWER)),
            pb.Event(passed=pb.Passed(seat=1)),
        ],
    )


def test_a_forced_pass_looks_like_a_chosen_one():
    forced, chosen = (play(table("9 9", hand), "9 higher", "pass") for hand in ("3", "12"))
    assert GAME.view(forced, 0, 0) == GAME.view(chosen, 0, 0)


def test_imagined_hands_hold_exactly_the_unseen_cards_when_the_pack_is_all_dealt():
    counts = (3, 0, 1, 1, 1, 0, 3, 0, 1, 0, 0, 0, 2)
    state = start(GAME, 3, hand_size=4, card_counts=counts)
    rng = Random(0)
    for _ in random_steps(state):
        imagined = GAME.imagine(GAME.view(state, state.seat, len(state.events)), rng)
        ids = [card_id for held in imagined.held for card_id in held]
        assert len(set(ids)) == len(ids)
        assert Counter([*(state.pack[it] for it in ids), *state.pile]) == Counter(state.pack)


def test_an_earlier_seats_pending_choice_is_imagined_both_ways():
    view = GAME.view(play(table("4 5", "6"), "4 higher", "pass", "keep"), 1, 0)
    assert {GAME.imagine(view, Random(seed)).keeps[0] for seed in range(20)} == {True, False}
