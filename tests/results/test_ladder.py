"""A ladder past its budget, with simulated games."""

from collections import Counter
from dataclasses import replace
from functools import partial
from random import Random
from statistics import fmean, stdev

import pytest

from arena.results.aggregate import aggregate_ladder
from arena.results.ladder.count import LadderCount
from arena.results.ranking import rank
from arena.results.verify import verify_run
from arena.store.records import Ban
from benchmarks import simulated_ladder
from benchmarks.simulated_ladder import at_random, by_strength, kendall, upload
from tests.support import slow_except
from tests.tournament.memory_backend import unplayed_run

# Entrants take turns by their playing time, so a real clock would let load change the tables.
play_ladder = partial(simulated_ladder.play_ladder, now=lambda: 0.0)


def field(tmp_path, count, players):
    return unplayed_run(tmp_path, [f"bot{it}" for it in range(count)], players=players, deals=20)


def flat(value):
    """Yields the values in a structure in a fixed order, so that floats can be compared."""
    value = getattr(value, "__dict__", value)
    if isinstance(value, dict):
        value = sorted((key, it) for key, it in value.items() if it != {})
    if isinstance(value, list | tuple):
        for it in value:
            yield from flat(it)
    else:
        yield value


@pytest.mark.parametrize("seed", slow_except(range(8), 0, 1))
def test_a_count_that_is_kept_up_to_date_equals_a_new_one(tmp_path, seed):
    rng = Random(seed)
    with field(tmp_path, 7, rng.choice([2, 3, 4])) as run:
        run.definition = replace(run.definition, objective=rng.choice(["place", "score"]))
        play = at_random(run, rng)
        play_ladder(run, play, 48, games=10)
        count = LadderCount(run)
        for _ in range(10):
            name = rng.choice(sorted(run.bots))
            if run.bots[name].ban:
                run.pardon(name)
            elif rng.random() < 0.3:
                run.ban(name, Ban("organiser", "copied"))
            else:
                upload(run, rng.choice([name, "new"]))
            play_ladder(run, play, 48, games=rng.choice([5, 30, 1000]))
            count.update(run)
            kept, new = (list(flat(aggregate_ladder(run, it))) for it in (count, LadderCount(run)))
            assert kept == pytest.approx(new, abs=1e-6)
        assert verify_run(run).games > 50


@pytest.mark.slow
def test_a_new_version_meets_its_rivals_evenly_within_the_budget(tmp_path):
    with field(tmp_path, 25, 4) as run:
        play = by_strength(dict.fromkeys(run.bots, 0), Random(0))
        play_ladder(run, play, 256)
        before = run.last_order
        upload(run, "bot0")
        play_ladder(run, play, 256)
        games = list(run.results_of("bot0"))
        assert (len(games), run.last_order - before, run.state.provisional) == (256, 256, {})
        met = Counter(bot for game in games for bot in game.bots if bot != "bot0")
        assert (len(met), set(met.values())) == (24, {32})
        assert set(Counter(game.bots.index("bot0") for game in games).values()) == {64}
        assert rank(run).missing == 0


@pytest.mark.slow
@pytest.mark.parametrize("objective", ["place", "score"])
def test_the_order_is_near_the_truth_and_sending_a_bot_again_gains_nothing(tmp_path, objective):
    rng = Random(objective)
    with field(tmp_path, 10, 4) as run:
        run.definition = replace(run.definition, objective=objective)
        strengths = {f"bot{it}": rng.gauss() for it in range(20)} | {"old": 0, "again": 0}
        play = by_strength(strengths, rng)
        play_ladder(run, play, 400)
        for name in sorted(strengths.keys() - run.bots.keys()):
            upload(run, name)
        gains = []
        for name in ["old", "again"] * 12:
            upload(run, name)
            play_ladder(run, play, 400)
            order = [it.bot for it in rank(run).standings]
            gains.append(1 if order.index(name) == min(map(order.index, ("old", "again"))) else -1)
        assert kendall([it for it in order if it != "old"], strengths) >= 0.9
        assert abs(fmean(gains)) < 3 * stdev(gains) / len(gains) ** 0.5
