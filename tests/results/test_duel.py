"""A comparison's error rates, on simulated games that pass through the real judging."""

import random
from itertools import count
from statistics import fmean
from types import SimpleNamespace

import pytest

from arena.model.results import places_by
from arena.model.settings import ScoreRange
from arena.results.duel import Duel
from arena.stats.sequential import Finding, Question
from arena.store.rows import GameSummary

TRIALS = 400
SIDES = ("new", "old")


def simulated_run(play, rng, known=None, deals=20_000, draws_chance=True):
    """`play` gives the new bot's score, of which the old one gets the opposite."""

    def results(first):
        for number in count(first):
            for rotation in (0, 1):
                scores = (won := play(rng), -won)
                head = (2 * number + rotation, b"", 1, number, rotation, str(won).encode(), 0)
                bots, scores = (it[:: 1 - 2 * rotation] for it in (SIDES, scores))
                yield GameSummary(*head, bots, scores, tuple(places_by(scores)), (), ())

    keys = {"score_range": known, "draws_chance": draws_chance, "deals": deals}
    return SimpleNamespace(
        definition=SimpleNamespace(format="round-robin", table_size=2, single_deals=False, **keys),
        state=SimpleNamespace(deals=deals),
        banned=(),
        bots=SIDES,
        results=results,
        games_left_out_of=lambda schedule, numbers: 0,
    )


def judged(run, score_margin=None, no_worse=False):
    run.definition.objective = "place" if score_margin is None else "score"
    return Duel(run, SIDES, Question(0.1, 0.05, 0.05, no_worse), score_margin).advance()


def coin(share):
    return lambda rng: 1 if rng.random() < share else -1


def bell(lead):
    return lambda rng: rng.gauss(lead / 2, 1)


def gambler(lead):
    """It wins 19 games of 20, and loses all of that in the last."""
    return lambda rng: lead / 2 + (-9.5 if rng.random() < 0.05 else 0.5)


def test_many_small_wins_are_better_by_place_and_not_by_score():
    runs = [simulated_run(gambler(-0.8), random.Random(1), ScoreRange(-10, 10, True)) for _ in "ab"]
    assert judged(runs[0]).finding is Finding.BETTER
    assert judged(runs[1], score_margin=0.5).finding is Finding.NOT_BETTER


def test_repeats_decide_nothing_and_end_the_comparison():
    duel = judged(simulated_run(coin(1), random.Random(1), draws_chance=False))
    assert (duel.finding, duel.by_place.deals, duel.done) == (Finding.UNDECIDED, 1, 40)


def test_bots_that_repeat_by_coincidence_keep_their_weight():
    runs = [simulated_run(coin(0.8), random.Random(1), draws_chance=it) for it in (True, False)]
    with_chance, without = map(judged, runs)
    assert (without.finding, without.by_place.deals) == (Finding.BETTER, with_chance.by_place.deals)


@pytest.mark.slow
@pytest.mark.parametrize("should_pass", [False, True])
@pytest.mark.parametrize(
    ("kind", "margin", "known", "no_worse"),
    [
        (coin, None, None, True),
        (bell, 0.4, ScoreRange(-3, 3, False), False),
        (bell, 0.4, ScoreRange(-3, 3, False), True),
        (gambler, 1.0, ScoreRange(-10, 10, True), False),
        (gambler, 1.0, ScoreRange(-9.5, 9.5, False), True),
    ],
)
def test_error_rates_hold_by_score_and_for_no_worse(kind, margin, known, no_worse, should_pass):
    gain = (should_pass - no_worse) * (margin or 0.1)
    rng, play = random.Random(1), kind(gain if margin else 0.5 + gain)
    duels = [judged(simulated_run(play, rng, known), margin, no_worse) for _ in range(TRIALS)]
    wrong = fmean(it.finding.passes != should_pass for it in duels)
    print(f"wrong {wrong:.1%}, deals {fmean(it.done for it in duels):.0f}")
    assert wrong <= 0.05 + 2 * (0.05 * 0.95 / TRIALS) ** 0.5
