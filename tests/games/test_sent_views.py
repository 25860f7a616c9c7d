"""Views are put together from serialised parts. These digests are of views built as messages."""

import json
from hashlib import sha256

import pytest
from google.protobuf.json_format import MessageToDict
from google.protobuf.unknown_fields import UnknownFieldSet

from arena.games.interface.game import Observer
from arena.games.registry import load_game
from tests.games.playing import random_steps, start
from tests.support import BUNNIES, JOKERS

# The large options make lists and numbers that need more than one byte.
CASES = [
    (BUNNIES, 2, {}, "dc5abe871fd7e675"),
    (BUNNIES, 6, {"target_score": 30}, "9b02b00abefdc7db"),
    (
        BUNNIES,
        3,
        {"hand_size": 100, "card_counts": (2,) * 6 + (100,) * 7, "target_score": 130},
        "62d004634891edc4",
    ),
    (JOKERS, 2, {}, "1d2471cbb723458e"),
    (JOKERS, 7, {"last_card": "laid", "hand_size": 3}, "5ef04042ba90adf8"),
    (JOKERS, 2, {"decks": 3, "hand_size": 22, "turn_limit": 200}, "b1cccd5dbeb9816d"),
]


def digest_of_views(game_id, players, options):
    game, digest = load_game(game_id), sha256()
    for seed in range(2 if game_id == BUNNIES else 12):
        state = start(game, players, seed, **options)
        observer = Observer(game, state, players)
        views = [observer.view(state.seat) for _ in random_steps(state, seed)]
        for view in [*views, *map(observer.view, range(players))]:
            assert len(UnknownFieldSet(view)) == 0
            digest.update(json.dumps(MessageToDict(view), sort_keys=True).encode())
    return digest.hexdigest()[:16]


@pytest.mark.parametrize(("game_id", "players", "options", "digest"), CASES)
def test_what_a_seat_is_sent_never_changes(game_id, players, options, digest):
    assert digest_of_views(game_id, players, options) == digest
