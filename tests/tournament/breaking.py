"""Rules that break in chosen games."""

from arena.games.guards.errors import GameError
from arena.referee.game import RefereedGame


def break_rules(monkeypatch, when, call="choose"):
    """Makes one of the referee's calls fail in the games that `when` picks, and lists those."""
    original, broken = getattr(RefereedGame, call), []

    def rigged(game, *arguments):
        result = original(game, *arguments)
        if when(game):
            broken.append(game.slot)
            raise GameError("rigged", "broke on purpose")
        return result

    monkeypatch.setattr(RefereedGame, call, rigged)
    return broken


def in_some_deals(game):
    return game.slot.number % 5 == 1 and game.slot.rotation == game.slot.number % 2


def deals_of(slots):
    return {(it.table, it.number) for it in slots}


def assert_only_whole_deals_count(run, broken):
    assert deals_of(run.left_out()) == deals_of(broken) != set()
    stored = run.rotations_stored()
    assert not any(it.number in stored.get(it.table, ()) for it in broken)
    assert {it for games in stored.values() for it in games.values()} == {run.definition.rotations}
    assert not any(game.outcome.faults for game in run.games())
