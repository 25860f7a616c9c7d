from random import Random

import pytest

from arena.wire.good_joker_bad_joker.v1 import good_joker_bad_joker_pb2 as pb
from tests.games.good_joker_bad_joker.positions import GAME, all_cards, table
from tests.games.playing import play, random_steps, start


def name_of(card):
    suit = pb.Suit.Name(card.suit).removeprefix("SUIT_")[0]
    return "JK" if card.joker else "-A23456789TJQK"[card.rank] + suit


def label_of(action):
    verb = pb.ActionKind.Name(action.kind).removeprefix("ACTION_KIND_").lower()
    return " ".join([verb, *map(name_of, action.cards)])


@pytest.mark.parametrize("players", GAME.seats)
def test_typed_actions_match_the_labels_index_for_index(players):
    state = start(GAME, players, hand_size=14)
    for _ in random_steps(state):
        view = GAME.view(state, state.seat, len(state.events))
        assert [label_of(action) for action in view.actions] == list(state.legal())


def test_a_view_shows_the_table_and_only_its_own_hand():
    state = table("2C 9D 9S", "AS JK", last_card="laid", turn_limit=50)
    assert GAME.view(play(state, "throw 2C", "lay 9D"), 1, len(state.events)) == pb.View(
        seat=1,
        options=pb.Options(decks=1, hand_size=7, last_card=pb.LAST_CARD_LAID, turn_limit=50),
        turns=1,
        phase=pb.PHASE_START,
        hand=[pb.Card(rank=1, suit=pb.SUIT_SPADES), pb.Card(joker=True)],
        hand_sizes=[1, 2],
        game_card=pb.Card(rank=9, suit=pb.SUIT_DIAMONDS),
        discards=[pb.Card(rank=2, suit=pb.SUIT_CLUBS), pb.Card(rank=2, suit=pb.SUIT_HEARTS)],
        stock_size=5,
        actions=[pb.Action(kind=pb.ACTION_KIND_DRAW)],
    )


def test_only_the_seat_that_draws_learns_the_card_and_whether_it_can_be_thrown():
    lucky, unlucky = (play(table("9D 9S", "6S", stock=card), "draw") for card in ("2S", "KC"))
    assert GAME.view(lucky, 1, 0) == GAME.view(unlucky, 1, 0)
    views = [GAME.view(state, 0, 0) for state in (lucky, unlucky)]
    seen = [(name_of(view.events[0].drew.card), view.phase) for view in views]
    assert seen == [("2S", pb.PHASE_THROW_DRAWN), ("KC", pb.PHASE_LAY)]


@pytest.mark.parametrize("players", GAME.seats)
def test_an_imagined_state_holds_every_card_of_the_pack(players):
    state = start(GAME, players, hand_size=14)
    rng = Random(0)
    for _ in random_steps(state):
        view = GAME.view(state, state.seat, len(state.events))
        assert all_cards(GAME.imagine(view, rng)) == all_cards(state)
