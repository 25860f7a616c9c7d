"""What the interface promises, on every registered game."""

from itertools import islice
from random import Random

import pytest

from arena.games.interface.game import Observer
from arena.games.registry import load_game
from tests.games.playing import TABLES, random_steps, start

pytestmark = pytest.mark.parametrize(("game_id", "players"), TABLES)


def test_a_seat_hears_of_every_event_exactly_once(game_id, players):
    game = load_game(game_id)
    state = start(game, players)
    observer = Observer(game, state, players)
    heard = []
    for _ in random_steps(state):
        if state.seat == 1:
            heard.extend(observer.view(1).events)
    heard.extend(observer.view(1).events)
    assert len(heard) == len(state.events)
    assert heard == list(game.view(state, 1, 0).events)


def test_a_finished_game_has_no_legal_label(game_id, players):
    state = start(load_game(game_id), players)
    list(random_steps(state))
    assert not state.legal()


def test_an_imagined_state_gives_the_same_view_and_labels(game_id, players):
    game = load_game(game_id)
    state = start(game, players)
    rng = Random(0)
    for _ in islice(random_steps(state), 120):
        view = game.view(state, state.seat, len(state.events))
        imagined = game.imagine(view, rng)
        assert game.view(imagined, state.seat, len(imagined.events)) == view
        assert list(imagined.legal()) == list(state.legal())


def test_an_imagined_state_depends_on_the_generator_and_plays_to_an_end(game_id, players):
    game = load_game(game_id)
    view = game.view(start(game, players), 0, 0)
    first, again, other = (game.imagine(view, Random(seed)) for seed in (1, 1, 2))
    assert game.reveal(first) == game.reveal(again) != game.reveal(other)
    assert list(random_steps(first)) == list(random_steps(again))
    assert 1 in first.places()


def test_a_copy_plays_on_alike_and_leaves_the_original_alone(game_id, players):
    game = load_game(game_id)
    state, untouched = start(game, players), start(game, players)
    for label in islice(random_steps(state), 60):
        list(islice(random_steps(state.copy(), seed=1), 30))
        assert game.view(state, state.seat, 0) == game.view(untouched, state.seat, 0)
        untouched.apply(label)
    twin = state.copy()
    assert list(random_steps(twin)) == list(random_steps(state))
    assert game.reveal(twin) == game.reveal(state)
