"""Reading ranges, and drawing values from them."""

import pytest

from arena.model.errors import InputError
from arena.tools.tune.ranges import read_ranges
from arena.tools.tune.sampling import next_values


def search(typed, result, trials, seed=0):
    ranges, tried = read_ranges(typed), []
    while len(tried) < trials and (values := next_values(ranges, tried, seed + len(tried))):
        tried.append((values, result(values)))
    return [values for values, _ in tried]


@pytest.mark.parametrize(
    ("typed", "meaning"),
    [
        ("x=1:9", "whole numbers from 1 to 9"),
        (" x = -1 : 0.5 ", "numbers from -1.0 to 0.5"),
        ("x=1e-3:1:LOG", "numbers from 0.001 to 1.0 on a log scale"),
        ("x=bold, 2,0.5,False", "one of 'bold', 2, 0.5 and false"),
    ],
)
def test_a_range_means_what_it_says(typed, meaning):
    assert str(read_ranges([typed])["x"]) == meaning


@pytest.mark.parametrize(
    ("typed", "cause"),
    [
        *((it, "write NAME=") for it in ("x", "x=", "=1:2", "x=3", "x=1..9", "x=a,", "x=1:9:2")),
        *((it, "must be numbers") for it in ("x=a:b", "x=1:", "x=0,5:1,5", "x=false:true")),
        *((it, "must be below") for it in ("x=9:1", "x=1:1.0")),
        *((it, "must be finite") for it in ("x=0:inf", "x=nan:1", "x=1,1e99")),
        ("x=0:1:log", "above 0"),
        ("x=1,1.0", "are equal"),
        ("x=a,\udcff", "cannot be printed"),
        ("y=3:4", "given twice"),
    ],
)
def test_a_bad_range_is_refused_with_its_cause(typed, cause):
    with pytest.raises(InputError, match=f"^param: '.*': .*{cause}"):
        read_ranges(["y=1:2", typed])


def test_few_values_are_each_tried_once():
    tried = search(["n=1:7", "on=true,false"], lambda it: it["n"], trials=99)
    assert sorted((it["n"], it["on"]) for it in tried) == [
        (n, on) for n in range(1, 8) for on in (False, True)
    ]


@pytest.mark.parametrize("typed", ["0.0:1.0", "1000.0:1000.001", "1e-9:1e3:log", "0.12345:0.9"])
def test_drawn_numbers_are_short_and_within_their_range(typed):
    low, high = map(float, typed.split(":")[:2])
    drawn = [it["x"] for it in search([f"x={typed}"], lambda it: -it["x"], trials=14)]
    assert len(set(drawn)) == 14
    assert all(low <= it <= high and float(f"{it:.11g}") == it for it in drawn)


def test_the_search_closes_in_on_the_best_values():
    drawn = [it["x"] for it in search(["x=0.0:1.0"], lambda it: -abs(it["x"] - 0.8), trials=30)]
    assert sum(abs(it - 0.8) < 0.15 for it in drawn[10:]) >= 12
