"""Trained policies depend on every number here. Never change one to make a test pass."""

from hashlib import sha256

import numpy as np
import pytest

from arena.games.encoding import load_encoding
from arena.games.good_joker_bad_joker.cards import NAMES
from arena.games.good_joker_bad_joker.rules import JokerState, Options
from arena.games.interface.game import Observer
from arena.games.registry import load_game
from arena.wire.bad_bunnies.v1 import bad_bunnies_pb2 as bunnies
from arena.wire.good_joker_bad_joker.v1 import good_joker_bad_joker_pb2 as jokers
from tests.games.playing import random_steps, start
from tests.support import BUNNIES, JOKERS


def turns(game_id, players, seeds, **options):
    """The view and the labels at every step of some random games."""
    game = load_game(game_id)
    for seed in seeds:
        state = start(game, players, seed, **options)
        observer = Observer(game, state, players)
        for _ in random_steps(state, seed):
            yield observer.view(state.seat), state.legal()


def marked(values):
    return {at: round(float(value), 3) for at, value in enumerate(values) if value}


@pytest.mark.parametrize(
    ("game", "players", "sizes", "digest"),
    [
        (BUNNIES, 2, (87, 40), "da5bbf218989b05b"),
        (BUNNIES, 4, (87, 40), "c5ffc30a99564f0e"),
        (JOKERS, 2, (280, 741), "75a0c1928cd2283c"),
        (JOKERS, 4, (280, 741), "926b413b545a31e0"),
        (JOKERS, 7, (280, 741), "407e1ceac2f2c824"),
    ],
)
def test_the_encoding_of_whole_games_never_changes(game, players, sizes, digest):
    encoding, whole = load_encoding(game), sha256()
    for view, _ in turns(game, players, range(2 if game == BUNNIES else 8)):
        seen, mask = encoding.observe(view).values()
        assert (len(seen), len(mask)) == sizes and (seen.dtype, mask.dtype) == (np.float32, np.int8)
        whole.update(seen.astype("<f4").tobytes() + repr(encoding.actions(view)).encode())
    assert whole.hexdigest()[:16] == digest


def test_a_view_of_bad_bunnies_has_the_documented_layout():
    view = bunnies.View(
        seat=1,
        options={"hand_size": 4, "target_score": 50},
        phase="PHASE_PLAY",
        hand=[1, 1, 13],
        pile=[7, 9],
        call="CALL_LOWER",
        leader=0,
        scores=[10, 25, 0],
        hand_sizes=[2, 3, 4],
        passed=[False, False, True],
        events=[{"hands_chosen": {"kept": [2]}}, {"hands_chosen": {"kept": [1], "ditched": [0]}}],
    )
    cards = {0: 2, 12: 1, 13 + 6: 1, 13 + 8: 1, 26 + 8: 1, 39 + 1: 1, 42: 1, 44: 0.5}
    seats = {45: 1, 46: 1, 47: 1, 51: 0.5, 53: 0.2, 57: 0.75, 58: 1, 59: 0.5}
    seats |= {63 + 1: 1, 69 + 2: 1, 75: 1, 81 + 2: 1}
    assert marked(load_encoding(BUNNIES).observe(view)["observation"]) == cards | seats


def test_a_view_of_good_joker_bad_joker_has_the_documented_layout():
    two, king = {"rank": 2, "suit": "SUIT_DIAMONDS"}, {"rank": 13, "suit": "SUIT_SPADES"}
    view = jokers.View(
        seat=1,
        options={"decks": 2, "hand_size": 4, "turn_limit": 100},
        turns=5,
        phase="PHASE_LAY",
        hand=[two, two, {"joker": True}],
        hand_sizes=[2, 3],
        game_card=king,
        discards=[king],
        stock_size=54,
        events=[{"drew": {"seat": 0}}, {"laid": {"seat": 0, "card": king}}, {"threw": {"seat": 1}}],
    )
    cards = {5: 2, 52 + 1: 2, 52 + 13: 1, 66 + 51: 1, 118 + 12: 1, 132 + 12: 1, 145 + 3: 1}
    table = {149 + 2: 1, 152: 0.5, 153: 0.05, 154: 0.75, 155: 0.5}
    news = {161 + 1: 1, 178: 1, 178 + 4 + 12: 1}
    assert marked(load_encoding(JOKERS).observe(view)["observation"]) == cards | table | news


def test_each_label_of_bad_bunnies_has_its_documented_number():
    plays = {value: ["higher", "lower", "double"] for value in range(1, 14)}
    plays |= {1: ["", "double"], 7: ["higher", "lower"]}
    labels = ["pass", "keep", "ditch"]
    labels += [f"{value} {call}".strip() for value, calls in plays.items() for call in calls]
    encoding, found = load_encoding(BUNNIES), set()
    for view, legal in turns(BUNNIES, 3, range(6)):
        found |= set(zip(encoding.actions(view), legal, strict=True))
    assert found == set(enumerate(labels))


@pytest.mark.parametrize(
    ("decks", "hand", "numbers"),
    [
        (1, "5C 5S", {"throw 5C 5S": 229, "throw 5S": 231, "throw 5C": 357}),
        (1, "5D JK", {"throw 5D": 229, "throw 5D JK": 230}),
        (2, "5D 5D", {"throw 5D 5D": 229, "throw 5D": 237}),
        (4, "5D 5D", {"throw 5D 5D": 229, "throw 5D": 239}),
        (1, "4H 6H 7H", {"throw 6H 7H": 53, "throw 4H 6H": 55, "throw 4H 6H 7H": 61}),
        (1, "2H 4H JK", {"throw 2H 4H JK": 58, "draw": 52}),
        (1, "TD", {"lay TD": 37}),
    ],
)
def test_a_throw_is_numbered_by_its_shape(decks, hand, numbers):
    cards = [NAMES.index(name) for name in hand.split()]
    state = JokerState(Options(decks), None, [cards, [0]], NAMES.index("5H"), [1])
    state.start_turn()
    actions = load_encoding(JOKERS).actions(load_game(JOKERS).view(state, 0, 0))
    assert dict(zip(state.legal(), actions, strict=True)) == numbers


@pytest.mark.parametrize(("decks", "hand_size"), [(1, 25), (2, 50), (3, 40), (8, 100)])
def test_every_label_has_a_number_of_its_own_also_in_huge_hands(decks, hand_size):
    encoding, longest = load_encoding(JOKERS), 0
    for view, legal in turns(JOKERS, 2, range(4), decks=decks, hand_size=hand_size, turn_limit=12):
        actions = set(encoding.actions(view))
        assert len(actions) == len(legal) and max(actions) < encoding.action_count(view)
        longest = max(longest, len(legal) * (max(actions) > 52))
    assert longest > 5
