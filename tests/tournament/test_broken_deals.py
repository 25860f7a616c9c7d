"""A deal in which the rules break is left out, and only many such deals stop a run."""

from dataclasses import replace

import pytest

from arena.model.errors import HarnessError
from arena.results.ranking import rank
from arena.tournament.policies.policy import WholeSchedule
from benchmarks.simulated_ladder import upload
from tests.tournament.breaking import (
    assert_only_whole_deals_count,
    break_rules,
    deals_of,
    in_some_deals,
)
from tests.tournament.memory_backend import MemoryBackend, unplayed_run

CALLS = ["__init__", "choose", "packed_turn", "automatic_choice", "ending", "record"]


@pytest.mark.parametrize("call", CALLS)
@pytest.mark.parametrize(("workers", "batch"), [(1, 1), (5, 4)])
def test_a_broken_deal_is_left_out_in_every_rotation_and_not_tried_again(
    tmp_path, monkeypatch, call, workers, batch
):
    broken = break_rules(monkeypatch, in_some_deals, call)
    with unplayed_run(tmp_path, list("abc"), deals=8) as run:
        MemoryBackend(run, workers, batch=batch).play(WholeSchedule(run))
        assert_only_whole_deals_count(run, broken)
        assert (run.game_count, run.void_count, len(broken)) == (3 * 6 * 2, 0, 3 * 2)
        resumed = MemoryBackend(run, workers)
        resumed.play(WholeSchedule(run))
        assert (resumed.reported, len(broken)) == ([], 3 * 2)


def test_a_bot_at_an_address_meets_no_deal_twice_when_one_game_of_its_batch_breaks(
    tmp_path, monkeypatch
):
    broken = break_rules(monkeypatch, lambda game: in_some_deals(game) and game.step == 3)
    with unplayed_run(tmp_path, ["a", "b"], deals=30) as run:
        run.put_bot(replace(run.bots["b"], remote=True))
        MemoryBackend(run, 2, batch=8).play(WholeSchedule(run))
        assert_only_whole_deals_count(run, broken)


def test_a_left_out_deal_names_its_table_the_last_mover_and_the_cause(tmp_path, monkeypatch):
    break_rules(monkeypatch, lambda game: game.slot.number == 1 and mover_of(game) == "b")
    with unplayed_run(tmp_path, ["a", "b"], deals=4) as run:
        MemoryBackend(run, 1).play(WholeSchedule(run))
        assert [it.text() for it in run.left_out()] == [
            "deal 1 of a, b, after a move of b: the game 'rigged' broke on purpose"
        ]


def mover_of(game):
    return None if game.last_chooser is None else game._bots[game.last_chooser]


def test_a_new_version_has_new_deals_so_none_of_them_is_left_out(tmp_path, monkeypatch):
    break_rules(monkeypatch, in_some_deals)
    with unplayed_run(tmp_path, list("abc"), deals=4) as run:
        MemoryBackend(run, 2).play(WholeSchedule(run))
        upload(run, "a")
        assert deals_of(run.left_out()) == {(("b", "c"), 1)}
        assert run.missing(("a", "b"), 0, range(4)) == [0, 1, 2, 3]


def test_a_deal_stays_left_out_and_names_nobody_once_its_bot_is_erased(tmp_path, monkeypatch):
    break_rules(monkeypatch, lambda game: in_some_deals(game) and game.last_chooser is not None)
    with unplayed_run(tmp_path, ["alice", "bob"], deals=4) as run:
        MemoryBackend(run, 1).play(WholeSchedule(run))
        run.erase("alice", "erased-1")
        (deal,) = run.left_out()
        assert (deal.table, deal.number, deal.mover) == (("bob", "erased-1"), 1, None)


@pytest.mark.parametrize(("bots", "deals"), [("ab", 1), ("ab", 200), ("abc", 2), ("abcde", 9)])
@pytest.mark.parametrize("rotation", [0, 1])
def test_rules_that_break_in_every_deal_stop_the_run_and_all_is_played_once_they_are_mended(
    tmp_path, monkeypatch, bots, deals, rotation
):
    is_mended = False
    broken = break_rules(
        monkeypatch,
        lambda game: not is_mended and game.slot.rotation == rotation and game.step == 2,
    )
    with unplayed_run(tmp_path, list(bots), deals=deals) as run:
        with pytest.raises(HarnessError, match=r"break in most deals.*broke on purpose"):
            MemoryBackend(run, 3).play(WholeSchedule(run))
        assert (run.left_out(), run.banned) == ([], set())
        assert len(broken) < 100
        is_mended = True
        run.put_state(replace(run.state, deals=min(deals, 4)))
        MemoryBackend(run, 3).play(WholeSchedule(run))
        assert rank(run).missing == 0


def test_a_bot_whose_moves_break_most_of_its_deals_is_put_out_and_the_run_goes_on(
    tmp_path, monkeypatch
):
    break_rules(monkeypatch, lambda game: mover_of(game) == "a" and game.slot.number % 4)
    with unplayed_run(tmp_path, list("abcd"), deals=24) as run:
        MemoryBackend(run, 3).play(WholeSchedule(run))
        assert run.banned == {"a"}
        assert "broke the rules in most of its deals" in run.bots["a"].ban.reason
        assert sum("a" not in game.bots for game in run.games()) == 3 * 24 * 2


def test_one_rival_cannot_have_a_bot_put_out_by_leading_it_into_the_break(tmp_path, monkeypatch):
    break_rules(monkeypatch, lambda game: game.slot.table == ("b", "c") and mover_of(game) == "c")
    with unplayed_run(tmp_path, list("abc"), deals=40) as run:
        MemoryBackend(run, 1).play(WholeSchedule(run))
        assert (run.banned, len(run.left_out()), run.game_count) == (set(), 40, 2 * 40 * 2)
