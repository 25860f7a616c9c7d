from importlib.metadata import EntryPoint

import pytest

from arena.games import registry
from arena.model.errors import HarnessError, InputError


def test_both_games_are_found_by_entry_point():
    assert {"bad-bunnies", "good-joker-bad-joker"} <= set(registry.game_ids())


@pytest.mark.parametrize("typed", ["bad-bunnies", "Bad Bunnies", "bad_bunnies", " BAD-BUNNIES "])
def test_a_game_id_may_be_typed_loosely(typed):
    assert registry.find_game_id(typed) == "bad-bunnies"


def test_an_unknown_game_names_the_nearest_one():
    with pytest.raises(InputError, match="unknown game 'bad-bunny'; did you mean 'bad-bunnies'"):
        registry.load_game("bad-bunny")


def test_a_game_that_cannot_load_is_named_with_the_cause(monkeypatch):
    entry = EntryPoint("broken", "no_such_module:Game", "arena.games")
    monkeypatch.setattr(registry, "_entry_points", lambda: {"broken": [entry]})
    with pytest.raises(HarnessError, match=r"'broken' .* No module named 'no_such_module'"):
        registry.load_game("broken")


@pytest.mark.parametrize(
    "typed", ["openspiel:kuhn_poker", "Open_Spiel: Kuhn Poker", "OPENSPIEL:kuhn-poker"]
)
def test_an_id_of_openspiel_may_be_typed_loosely(typed):
    assert registry.spelled_as_id(typed) == "openspiel:kuhn_poker"


@pytest.mark.parametrize("game_id", ["bad-bunnies", "good-joker-bad-joker"])
def test_each_card_game_has_a_random_and_a_greedy_bot_and_all_its_bots_exist(game_id):
    bots = registry.builtin_bots(registry.load_game(game_id))
    assert {"random", "greedy"} <= set(bots)
    assert all(path.is_file() for path in bots.values())
