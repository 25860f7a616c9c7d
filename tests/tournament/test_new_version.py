"""What a new version costs the coordinator's thread, and what it leaves of the counts."""

from dataclasses import replace
from random import Random

import pytest

from arena.model.listener import Listener
from arena.model.results import Failure, Fault, FaultKind, Slot
from arena.results.versions import results_of_version
from arena.store.notes import NOTES_DROPPED
from arena.store.reader import Run
from arena.tournament.coordinator import Coordinator
from arena.tournament.disqualification import Disqualifier
from arena.tournament.policies.fair_share import FairShare
from benchmarks.simulated_ladder import SimulatedWorkers, by_strength, upload
from tests.tournament.memory_backend import unplayed_run


def game_of(run, table, number, **outcome):
    slot, dealer = Slot(number, table, 0), run.dealer(table)
    play = by_strength(dict.fromkeys(table, 0), Random(number))
    record = play(slot, dealer.deal(slot), dealer.seats(slot))
    return replace(record, outcome=replace(record.outcome, **outcome))


def steps_for_a_new_version(folder, bots, deals, budget):
    """Counts SQLite's steps, from the upload until the version has played its games."""
    names = [f"bot {number}" for number in range(bots)]
    with unplayed_run(folder, names, deals=deals) as run:
        run.put_state(replace(run.state, budget=budget))
        plain = by_strength(dict.fromkeys(names, 0), Random(0))

        def with_notes(*game):
            record = plain(*game)
            return replace(record, outcome=replace(record.outcome, notes=({0: "a"}, {0: "b"})))

        workers = SimulatedWorkers(run, with_notes)
        coordinator = Coordinator(run, FairShare(run, Listener()), workers, "off", Listener())
        coordinator.play(until=lambda: not coordinator.is_busy)
        steps, stored = [], run.last_order
        run._db.set_progress_handler(lambda: steps.append(1), 100)
        summary, _ = results_of_version(run, names[0])
        upload(run, names[0])
        coordinator.play(until=lambda: not coordinator.is_busy)
        run._db.set_progress_handler(None, 0)
        assert run.rotations_stored() == Run.rotations_stored(run)
        assert list(run.results_of(names[1])) == list(Run.results_of(run, names[1]))
        return len(steps) / (summary.games + run.last_order - stored)


@pytest.mark.parametrize(("deals", "budget"), [(50, 32), (8, 10_000)], ids=["sample", "all tables"])
def test_a_new_version_reads_its_own_games_and_not_the_others(tmp_path, deals, budget):
    small, large = (
        steps_for_a_new_version(tmp_path / str(it), it, deals, budget) for it in (5, 25)
    )
    assert large < 1.25 * small


def test_the_faults_of_a_replaced_version_count_no_more(tmp_path):
    with unplayed_run(tmp_path, ["a", "b"], deals=1000) as run:
        disqualifier, limit = Disqualifier(run), run.definition.disqualify.first_games

        def is_out_after(forfeits):
            games = [game_of(run, ("a", "b"), number) for number in range(forfeits)]
            for at, game in enumerate(games):
                fault = Fault(game.bots.index("a"), 0, Failure(FaultKind.CRASH, "died"))
                games[at] = replace(game, outcome=replace(game.outcome, faults=(fault,)))
            bans = dict(disqualifier.judge(games))
            run.add_games(games)
            upload(run, "a")
            return "a" in bans

        assert [is_out_after(it) for it in (limit - 1, limit - 1, limit)] == [False, False, True]


@pytest.mark.slow
def test_a_new_version_has_room_for_notes_again(tmp_path):
    with unplayed_run(tmp_path, ["a", "b"], deals=10) as run:
        long = "x" * int(0.6 * run.definition.limits.notes_mb * 2**20)
        for _ in range(2):
            notes = ({0: long}, {0: long})
            run.add_games(game_of(run, ("a", "b"), number, notes=notes) for number in range(2))
            assert [it.outcome.notes[0][0] == NOTES_DROPPED for it in run.games()] == [False, True]
            upload(run, "a")
