"""Every policy on 1 to 16 workers, among faults, voids, and workers that die or join."""

from collections import Counter, defaultdict
from dataclasses import replace
from functools import partial
from random import Random

import pytest

from arena.formats import format_of
from arena.model.errors import HarnessError
from arena.model.listener import Listener
from arena.model.settings import Disqualification, Openings
from arena.results.duel import Duel
from arena.results.ranking import rank
from arena.results.verify import verify_run
from arena.stats.sequential import Question
from arena.tournament.policies.adaptive import Adaptive
from arena.tournament.policies.fair_share import FairShare
from arena.tournament.policies.one_entrant import OneEntrant
from arena.tournament.policies.policy import WholeSchedule
from arena.tournament.policies.sequential import Sequential
from arena.tournament.policies.time_limit import TimeLimit
from benchmarks.simulated_ladder import upload
from tests.reports.site.runs import redefine
from tests.support import slow_except
from tests.tournament.memory_backend import MemoryBackend, Trouble, unplayed_run

TROUBLE = Trouble(illegal=0.01, crash=0.005, death=0.02, failure=0.005, join=0.02)
AMPLE_SECONDS = 10_000
NEVER_OUT = Disqualification(first_games=10**6, fault_share=1)


def due_slots(run):
    slots = format_of(run).schedule().slots()
    if run.definition.top:
        progress = format_of(run).progress(run)
        slots = (it for it in progress.schedule.slots() if it.number < progress.done)
    return {
        it for it in slots if it.number < run.counted_deals and len({*it.table} - run.banned) >= 2
    }


def resuming(backend, make_policy, until=lambda: False):
    """As a user does, who gives the command again after the harness has failed."""
    for _ in range(200):
        try:
            return backend.play(make_policy(), until)
        except HarnessError:
            backend.kill_all()
    pytest.fail("the run never ended")


def whole_schedule(run, backend, rng):
    resuming(backend, lambda: WholeSchedule(run))
    assert run.counted_deals == run.state.deals


def time_limit(run, backend, rng):
    for seconds in (rng.uniform(0.5, 10), rng.choice([rng.uniform(1, 10), AMPLE_SECONDS])):
        ends_at = backend.now() + seconds
        resuming(backend, lambda at=ends_at: TimeLimit(run, at, backend.now))
        backend.kill_all()
    assert run.counted_deals == run.state.deals or seconds < AMPLE_SECONDS


def sequential(run, backend, rng):
    judge = partial(Duel, sides=("a", "b"), question=Question(0.3, 0.2, 0.2), score_margin=None)
    deals = run.state.deals
    backend.trouble = replace(backend.trouble, failure=0)  # A comparison does not resume.
    backend.play(Sequential(run, judge))
    duel = judge(run).advance()
    assert duel.by_place.deals <= run.state.deals <= deals
    assert duel.finding != "undecided" or duel.by_place.deals == deals


def race(run, backend, rng):
    redefine(run, top=1, objective=rng.choice(["place", "score"]))
    resuming(backend, lambda: Adaptive(run, backend.now() + rng.uniform(0.5, 10), backend.now))
    backend.kill_all()
    resuming(backend, lambda: Adaptive(run))
    assert rank(run).missing == 0


def share_deals(run, backend):
    for name in list(run.bots)[1 - run.definition.players :]:
        run.put_bot(replace(run.bots[name], baseline=True))
    redefine(run, shared_deals=True, openings=Openings(2))
    backend.setup = replace(backend.setup, rules=run.definition.rules())


def shared_deals(run, backend, rng):
    share_deals(run, backend)
    resuming(backend, lambda: WholeSchedule(run))


def one_entrant(run, backend, rng):
    share_deals(run, backend)
    for name in sorted(run.bots.keys() - {*run.baselines}):
        resuming(backend, lambda name=name: OneEntrant(run, name))
        assert all(min(game.bots) <= name for game in run.games())


def fair_share(run, backend, rng):
    uploads = [rng.choice("abcxy") for _ in range(rng.randrange(5))]

    def until():
        if uploads and rng.random() < 0.2:
            upload(run, uploads.pop())
        if uploads or backend.is_playing or due_slots(run) - {it.slot for it in run.games()}:
            return False
        has_no_full_table = len(run.bots.keys() - run.banned) < run.definition.players
        return has_no_full_table or run.state.provisional.keys() <= run.banned

    resuming(backend, lambda: FairShare(run, Listener(), backend.now), until)


def sampled_ladder(run, backend, rng):
    run.put_state(
        replace(run.state, deals=40, budget=rng.choice([1, 2]) * 4 * run.definition.players)
    )
    uploads = [rng.choice("abcxy") for _ in range(rng.randrange(5))]

    def until():
        if uploads and rng.random() < 0.2:
            upload(run, uploads.pop())
        if uploads or backend.is_playing or rank(run).missing:
            return False
        has_no_full_table = len(run.bots.keys() - run.banned) < run.definition.players
        return has_no_full_table or run.state.provisional.keys() <= run.banned

    resuming(backend, lambda: FairShare(run, Listener(), backend.now), until)
    games = Counter(bot for game in run.games() for bot in game.bots)
    assert all(games[bot] >= run.quota for bot in run.bots.keys() - run.banned)


POLICIES = [sampled_ladder, whole_schedule, time_limit, sequential, fair_share, race]
POLICIES += [shared_deals, one_entrant]


@pytest.mark.parametrize("seed", slow_except(range(2), 0))
@pytest.mark.parametrize("workers", slow_except(range(1, 17), 1, 2, 3, 4, 8, 16))
@pytest.mark.parametrize("policy", POLICIES)
def test_each_due_game_is_played_once_and_no_process_meets_a_deal_twice(
    tmp_path, policy, workers, seed
):
    rng = Random(f"{policy.__name__} {workers} {seed}")
    players = rng.choice([2, 2, 3])
    names = list("abcd"[: players if policy is sequential else rng.randint(players, 4)])
    with unplayed_run(tmp_path, names, players=players, deals=2 * rng.randint(1, 8)) as run:
        if policy is sequential or rng.random() < 0.5:
            run.definition = replace(run.definition, disqualify=NEVER_OUT)
        if (
            policy not in (fair_share, sampled_ladder, shared_deals, one_entrant)
            and rng.random() < 0.3
        ):
            run.put_bot(replace(run.bots["b"], remote=True))
        trouble = replace(TROUBLE, illegal=rng.choice([0.01, 0.1]))
        warm, batch = rng.choice([2 * players, 32]), rng.choice([1, 4, "auto"])
        backend = MemoryBackend(run, workers, rng.random(), trouble, batch, warm)
        policy(run, backend, rng)

        played = Counter(game.slot for game in run.games())
        assert policy is sampled_ladder or due_slots(run) <= played.keys()
        assert set(played.values()) <= {1}
        assert verify_run(run).games == len(backend.reported)
        assert len({(it.deal, it.slot) for it in backend.reported}) == len(backend.reported)


def test_a_batched_bot_at_an_address_meets_no_deal_again_after_its_worker_dies(tmp_path):
    with unplayed_run(tmp_path, ["a", "b"], deals=40) as run:
        run.put_bot(replace(run.bots["b"], remote=True))
        backend = MemoryBackend(run, 1, trouble=Trouble(death=0.1), batch=8)
        resuming(backend, lambda: WholeSchedule(run))
        deals_met = {deal for _, deal in backend.met_at_address}
        assert len(deals_met) > run.game_count + backend.happened["death"] > 80


def test_without_trouble_a_bot_at_an_address_leaves_no_void(tmp_path):
    with unplayed_run(tmp_path, ["a", "b"], deals=20) as run:
        run.put_bot(replace(run.bots["b"], remote=True))
        MemoryBackend(run, 3, trouble=Trouble(illegal=0.01)).play(WholeSchedule(run))
        assert [run.voids(("a", "b"), rotation) for rotation in (0, 1)] == [{}, {}]


@pytest.mark.parametrize("batch", [1, 8])
def test_idle_workers_share_the_rest_of_a_slow_job_unless_it_is_batched(tmp_path, batch):
    with unplayed_run(tmp_path, ["a", "b"], deals=40) as run:
        backend = MemoryBackend(run, 3, batch=batch)
        backend.cost = {"a": 0.1, "b": 0.1}
        send, workers = backend.send, defaultdict(set)

        def note_and_send(worker, jobs):
            for slot in (job.slot(number) for job in jobs for number in job.numbers):
                workers[slot].add(worker)
            send(worker, jobs)

        backend.send = note_and_send
        backend.play(WholeSchedule(run))
        assert run.game_count == 80
        assert any(len(it) > 1 for it in workers.values()) == (batch == 1)


def test_a_third_void_of_one_game_stops_a_tournament(tmp_path):
    with unplayed_run(tmp_path, ["a", "b"]) as run:
        backend = MemoryBackend(run, 1, trouble=Trouble(death=1))
        with pytest.raises(HarnessError, match="void 3 times"):
            backend.play(WholeSchedule(run))
        assert (backend.happened["death"], run.game_count) == (3, 0)
        assert "the harness failed in 3 games" in rank(run).warnings[0].text()


@pytest.mark.slow
def test_a_large_race_draws_its_tables_resumes_and_verifies(tmp_path):
    names = [f"bot{it}" for it in range(20)]
    with unplayed_run(tmp_path, names, players=4, deals=3) as run:
        redefine(run, top=1, disqualify=NEVER_OUT)
        backend = MemoryBackend(run, 5, trouble=Trouble(death=0.002))
        resuming(backend, lambda: Adaptive(run, backend.now() + 20, backend.now))
        assert rank(run).missing > 0
        backend.kill_all()
        resuming(backend, lambda: Adaptive(run))
        games = Counter(bot for game in run.games() for bot in game.bots)
        assert (rank(run).missing, len(games), len(set(games.values()))) == (0, 20, 1)
        assert verify_run(run).games >= run.game_count == 3 * 4 * 20 * 4
