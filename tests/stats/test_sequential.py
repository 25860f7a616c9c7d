import random
from itertools import cycle
from math import sqrt
from statistics import fmean

import pytest

from arena.model.errors import SettingError
from arena.stats.sequential import Finding, Question, SequentialTest

USUAL = Question(margin=0.05, alpha=0.05, beta=0.05)
TRIALS = 1000


def until_decided(question, looks):
    test = SequentialTest(question)
    for shares in looks:
        test.add(shares)
        if test.finding is not Finding.UNDECIDED:
            break
    return test


def deal(rng, share, split):
    """With the chance `split`, each bot wins one of the two games."""
    draw = rng.random()
    return 0.5 if draw < split else float(draw < share + split / 2)


@pytest.mark.parametrize(
    ("share", "finding", "most"),
    [(1, Finding.BETTER, 10), (0, Finding.NOT_BETTER, 10), (0.5, Finding.NOT_BETTER, 50)],
)
def test_a_plain_case_is_soon_decided_and_the_interval_agrees(share, finding, most):
    test = until_decided(USUAL, cycle([[share]]))
    low, high = test.interval()
    assert test.finding is finding
    assert 5 <= test.deals <= most
    assert low <= share <= high
    assert low >= 0.5 if finding is Finding.BETTER else high <= 0.55


def test_an_undecided_interval_holds_both_lines():
    test = until_decided(USUAL, [[1], [0], [0.5]] * 10)
    low, high = test.interval()
    assert test.finding is Finding.UNDECIDED
    assert 0 < low < 0.5 < 0.55 < high < 1


@pytest.mark.parametrize("value", [0, 0.5, -1, 5, float("nan")])
def test_a_margin_must_lie_between_nothing_and_a_half(value):
    with pytest.raises(SettingError, match="margin"):
        Question(value, 0.05, 0.05)


def at_most(rate):
    """What a true rate of `rate` may show over the trials, by chance."""
    return rate + 2 * sqrt(rate * (1 - rate) / TRIALS)


@pytest.mark.slow
@pytest.mark.parametrize("gain", [0, 1], ids=["equal", "better by the margin"])
@pytest.mark.parametrize(
    ("question", "split", "swing"),
    [
        (USUAL, 0.5, [0]),
        (Question(0.1, 0.05, 0.05), 0, [0]),
        (Question(0.1, 0.01, 0.2), 0.5, [0]),
        (USUAL, 0.5, [0.15, -0.15]),  # a larger table, at which who follows whom matters
    ],
)
def test_error_rates_hold_though_every_deal_is_looked_at(question, split, swing, gain):
    rng, truth = random.Random(1), 0.5 + gain * question.margin
    looks = iter(lambda: [deal(rng, truth + it, split) for it in swing], None)
    tests = [until_decided(question, looks) for _ in range(TRIALS)]
    wrong = fmean(it.finding is (Finding.NOT_BETTER if gain else Finding.BETTER) for it in tests)
    print(f"wrong {wrong:.1%}, deals {fmean(it.deals for it in tests):.0f}")
    rate = question.beta if gain else question.alpha
    assert rate / 4 < wrong <= at_most(rate)


@pytest.mark.slow
@pytest.mark.parametrize("truth", [0.4, 0.525, 0.6])
def test_the_interval_holds_the_truth_though_the_test_chose_when_to_stop(truth):
    rng = random.Random(1)
    looks = iter(lambda: [deal(rng, truth, 0.5)], None)
    intervals = [until_decided(USUAL, looks).interval() for _ in range(TRIALS)]
    too_high = fmean(low > truth for low, _ in intervals)
    too_low = fmean(high < truth for _, high in intervals)
    print(f"held {1 - too_high - too_low:.1%}")
    assert max(too_high, too_low) <= at_most(0.05)
