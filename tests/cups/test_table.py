"""The rule of points, and how often a range holds the true rank."""

from random import Random

import pytest

from arena.cups.table import overall
from arena.results.ranking import rank
from arena.store.reader import read_run
from arena.store.records import WITHDRAWN
from tests.results.dictated import ranked


def event(folder, names, play, **keys):
    ranked(folder, names, play, **keys)
    with read_run(folder) as run:
        return rank(run)


def in_order(order):
    return lambda bots, rng: [-order.index(bot) for bot in bots]


def test_points_fall_in_equal_steps_and_a_bot_that_sits_out_gets_none(tmp_path):
    rankings = {
        "one": event(tmp_path / "one", "abcd", in_order("abcd")),
        "two": event(tmp_path / "two", "bcd", in_order("dcb"), players=3),
    }
    rows = overall(rankings, {"one": 1, "two": 3})
    assert [(it.bot, it.points, it.rank_low, it.rank_high) for it in rows] == [
        ("d", 325, 1, 1),
        ("c", 250, 2, 2),
        ("b", 175, 3, 3),
        ("a", 100, 4, 4),
    ]
    assert rows[3].events["two"] is None and rows[0].events["one"].points == 25


def test_equal_results_share_their_points_and_their_rank_whatever_the_names(tmp_path):
    drawn = event(tmp_path, "abc", lambda bots, rng: [int(bot != "c") for bot in bots])
    rows = overall({"one": drawn}, {"one": 3})
    assert [(it.rank, it.points, it.rank_low, it.rank_high) for it in rows] == [
        (1, 250, 1, 2),
        (1, 250, 1, 2),
        (3, 100, 3, 3),
    ]


def test_equal_points_go_by_the_share_of_rivals_beaten(tmp_path):
    narrow = event(
        tmp_path / "one", "ab", lambda bots, rng: [rng.random() + (it == "a") / 4 for it in bots]
    )
    rows = overall(
        {"one": narrow, "two": event(tmp_path / "two", "ab", in_order("ba"))}, {"one": 1, "two": 1}
    )
    assert [(it.bot, it.rank, it.points, it.rank_high) for it in rows] == [
        ("b", 1, 150, 2),
        ("a", 2, 150, 2),
    ]


def test_a_bot_that_is_out_of_one_event_keeps_its_points_from_the_others(tmp_path):
    rankings = {
        "one": event(
            tmp_path / "one", "abc", in_order("abc"), change=lambda it: it.ban("a", WITHDRAWN)
        ),
        "two": event(tmp_path / "two", "abc", in_order("abc")),
    }
    rows = overall(rankings, {"one": 1, "two": 6})
    assert [(it.bot, it.points, it.ban) for it in rows] == [
        ("a", 600, None),
        ("b", 500, None),
        ("c", 250, None),
    ]


def simulate(folder, seed):
    """Returns, for each bot, whether its range holds its true rank, and the range's width."""
    rng, names = Random(seed), "abcdef"
    spread, general = rng.choice([0.05, 0.3, 1]), {bot: rng.gauss(0, 1) for bot in names}
    kinds = [{"players": 2}, {"players": 4}, {"players": 2, "objective": "score"}]
    rankings, weights, truth = {}, {}, dict.fromkeys(names, 0)
    for at, keys in enumerate(kinds):
        skill = {bot: spread * (general[bot] + rng.gauss(0, 0.5)) for bot in names}

        def play(bots, _, skill=skill):
            return [rng.gauss(skill[bot], 1) for bot in bots]

        rankings[at] = event(
            folder / f"{seed}-{at}", names, play, deals=rng.choice([3, 12]), **keys
        )
        weights[at] = rng.uniform(1, 3)
        for position, bot in enumerate(sorted(names, key=skill.get), 1):
            truth[bot] += weights[at] * position
    true_order = sorted(names, key=truth.get, reverse=True)
    return [
        (
            it.rank_low <= true_order.index(it.bot) + 1 <= it.rank_high,
            it.rank_high - it.rank_low + 1,
        )
        for it in overall(rankings, weights)
    ]


@pytest.mark.slow
def test_the_overall_ranges_hold_the_true_rank_at_least_93_times_in_100(tmp_path):
    held, widths = zip(*(it for seed in range(40) for it in simulate(tmp_path, seed)), strict=True)
    print(f"held {sum(held)} of {len(held)}; mean width {sum(widths) / len(widths):.1f}")
    assert sum(held) / len(held) >= 0.93 and sum(widths) / len(widths) < 5
