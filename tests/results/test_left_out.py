"""No result waits for a deal that is left out, under any policy."""

from dataclasses import replace
from functools import partial
from random import Random

import pytest

from arena.model.listener import Listener
from arena.results.duel import Duel
from arena.results.ranking import rank
from arena.results.verify import verify_run
from arena.stats.sequential import Question
from arena.tournament.policies.adaptive import Adaptive
from arena.tournament.policies.fair_share import FairShare
from arena.tournament.policies.policy import WholeSchedule
from arena.tournament.policies.sequential import Sequential
from arena.tournament.policies.time_limit import TimeLimit
from benchmarks.simulated_ladder import upload
from tests.reports.site.runs import redefine
from tests.support import slow_except
from tests.tournament.breaking import (
    assert_only_whole_deals_count,
    break_rules,
    in_some_deals,
)
from tests.tournament.memory_backend import MemoryBackend, unplayed_run


def round_robin(run, backend):
    backend.play(WholeSchedule(run))


def time_limit(run, backend):
    backend.play(TimeLimit(run, 10_000, backend.now))


def race(run, backend):
    redefine(run, top=1)
    backend.play(Adaptive(run))


def comparison(run, backend):
    judge = partial(Duel, sides=("a", "b"), question=Question(0.05, 0.05, 0.05), score_margin=None)
    backend.play(Sequential(run, judge))
    assert judge(run).advance().numbers is None


def ladder(run, backend):
    upload(run, "x")
    backend.play(FairShare(run, Listener(), backend.now), partial(is_settled, run, backend))


def sampled_ladder(run, backend):
    run.put_state(replace(run.state, budget=8 * run.definition.players))
    ladder(run, backend)


def is_settled(run, backend):
    return not (backend.is_playing or run.state.provisional or rank(run).missing)


@pytest.mark.parametrize("seed", slow_except(range(4), 0))
@pytest.mark.parametrize(
    "policy", [round_robin, time_limit, race, comparison, ladder, sampled_ladder]
)
def test_every_policy_ends_with_nothing_missing_and_the_run_verifies(
    tmp_path, monkeypatch, policy, seed
):
    rng = Random(f"{policy.__name__} {seed}")
    players = rng.choice([2, 3])
    names = list("abc"[: players if policy is comparison else 3])
    broken = break_rules(monkeypatch, lambda game: in_some_deals(game) and game.step == 2)
    with unplayed_run(tmp_path, names, players=players, deals=14) as run:
        backend = MemoryBackend(run, rng.randint(1, 6), seed, batch=rng.choice([1, 4, "auto"]))
        policy(run, backend)
        assert_only_whole_deals_count(run, broken)
        assert ("the rules broke in" in str(rank(run).warnings)) == bool(run.left_out())
        assert (rank(run).missing, run.counted_deals) == (0, run.state.deals)
        assert verify_run(run).games == len(backend.reported)
