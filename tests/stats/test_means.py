import random
from statistics import fmean

import pytest

from arena.stats.means import MeanCount

GAMES = {
    "a bell curve": (0, lambda rng: rng.gauss(0, 1)),
    "a coin": (0.5, lambda rng: rng.random() < 0.5),
    "a long tail": (1.6487, lambda rng: rng.lognormvariate(0, 1)),
    "one win of 20 in 20 games": (0.05, lambda rng: 20 if rng.random() < 0.05 else -1),
    "one win of 100 in 100 games": (0.01, lambda rng: 100 if rng.random() < 0.01 else -1),
    "one loss of 500 in 500 games": (-0.002, lambda rng: -500 if rng.random() < 0.002 else 1),
}


def mean_of(totals, lowest, highest, games=2):
    count = MeanCount(lowest, highest)
    for total in totals:
        count.add_deal(total, games)
    return count.mean()


def coverage(game, deals, runs):
    """As in a run by score, the bounds are those seen in its games and in random play."""
    rng, (truth, play) = random.Random(1), GAMES[game]
    held, random_play = [], [play(rng) for _ in range(5000)]
    seen = [min(random_play), max(random_play)]
    for _ in range(runs):
        scores = [play(rng) for _ in range(2 * deals)]
        totals = map(sum, zip(scores[:deals], scores[deals:], strict=False))
        mean = mean_of(totals, min(scores + seen), max(scores + seen))
        held.append(mean.score_low <= truth <= mean.score_high)
    return fmean(held)


def test_the_interval_holds_the_truth_though_the_large_win_has_not_come():
    assert coverage("one win of 100 in 100 games", 20, 100) >= 0.93


@pytest.mark.slow
@pytest.mark.parametrize("deals", [5, 50, 500])
@pytest.mark.parametrize("game", GAMES)
def test_the_interval_holds_the_true_mean(game, deals):
    print(f"{game}, {deals} deals: {(held := coverage(game, deals, 1000)):.1%}")
    assert held >= 0.93


def test_for_wins_and_losses_it_is_close_to_clopper_and_pearsons_interval():
    mean = mean_of([1] * 10 + [0] * 90, 0, 1, games=1)
    assert vars(mean) == pytest.approx(
        {"mean_score": 0.1, "score_low": 0.0490, "score_high": 0.1762}, abs=0.002
    )


def test_copies_of_a_deal_weigh_more_and_add_no_certainty():
    once, copied = mean_of([0, 2, 1], 0, 1), mean_of([0, 100, 50], 0, 1, games=100)
    assert vars(copied) == pytest.approx(vars(once))


@pytest.mark.parametrize(("offset", "unit"), [(10**12, 1), (0, 1e200), (0, 1e-200), (-5, 0)])
def test_the_size_of_the_scores_does_not_matter(offset, unit):
    scores = [0, 1, 1, 3, 0, 2]
    plain = vars(mean_of(scores, 0, 3, games=1))
    scaled = mean_of([offset + unit * it for it in scores], offset, offset + 3 * unit, games=1)
    for key, value in vars(scaled).items():
        assert value - offset == pytest.approx(unit * plain[key], rel=1e-3, abs=0)
