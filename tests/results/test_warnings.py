"""Warnings, on stored games whose outcomes the test writes."""

from dataclasses import replace

import pytest

from arena.grading.feedback import write_feedback
from arena.reports.ranking import as_markdown
from arena.results.ranking import rank
from arena.store.records import Fingerprint
from arena.store.writer import write_run
from tests.reports.site.runs import all_text, site_of, store_run
from tests.results.dictated import ranked


def by_luck(bots, rng):
    return [rng.random() for _ in bots]


def rock_paper_scissors(bots, rng):
    first, second = map("rps".index, bots)
    return [1, 0] if (first - second) % 3 == 1 else [0, 1]


@pytest.mark.parametrize("draws_chance", [True, False])
def test_bots_that_beat_each_other_in_a_circle_are_named(tmp_path, draws_chance):
    data = ranked(tmp_path, "rps", rock_paper_scissors, draws_chance=draws_chance)
    wins = data["warnings"][-1].partition(".")[0].split(", ")
    assert sorted(wins) == ["p beats r", "r beats s", "s beats p"]
    assert data["distinct_games"] == (240 if draws_chance else 6)


def test_luck_in_a_large_field_raises_no_warning(tmp_path):
    assert ranked(tmp_path, map(str, range(24)), by_luck, deals=12)["warnings"] == []


def test_a_fault_does_not_turn_repeats_into_evidence(tmp_path):
    def play(bots, rng):
        return [1 if bot == "a" else None if rng.random() < 0.05 else 0 for bot in bots]

    data = ranked(tmp_path, "ab", play, draws_chance=False)
    assert data["distinct_games"] <= 6 and data["ranking"][0]["rank_high"] == 2


def test_a_copy_is_found_under_other_names_but_not_with_other_params(tmp_path):
    def copy(run):
        for name, entry in {"a": {}, "b": {}, "c": {"params": {"depth": 2}}}.items():
            files = {f"{name}.py": "same", "bot.toml": name}
            run.put_bot(replace(run.bots[name], fingerprint=Fingerprint(entry, files, name)))

    warnings = ranked(tmp_path, "abcd", by_luck, deals=2, change=copy)["warnings"]
    assert warnings == ["a and b have identical sources."]


@pytest.mark.parametrize(
    ("lag", "crowded", "cause"),
    [(0.5, False, None), (5, False, "bots waited 5 s"), (0, True, "it had more workers")],
)
def test_an_overloaded_machine_stays_with_the_run(tmp_path, lag, crowded, cause):
    def overload(run):
        run.begin_playing("off", crowded=crowded)
        run.add_playing_time(60, lag, 0)

    warnings = ranked(tmp_path, "ab", by_luck, deals=2, change=overload)["warnings"]
    assert [f"overloaded: {cause}" in it for it in warnings] == [True] * bool(cause)


def test_a_warning_names_a_bot_as_text_and_only_to_those_who_may_know(tmp_path):
    names = ["<b>{0}</b>", "secret"]
    store_run(tmp_path / "run", names)
    with write_run(tmp_path / "run") as run:
        for bot in run.bots.values():
            run.put_bot(replace(bot, fingerprint=Fingerprint({}, digest="same")))
        assert "&lt;b>{0}&lt;/b> and secret have identical" in as_markdown(rank(run))
        folder = write_feedback(run, tmp_path / "feedback")[names[0]]
    assert "secret" not in (folder / "results.txt").read_text()
    assert "&lt;b&gt;{0}&lt;/b&gt; and secret have" in site_of(tmp_path / "run")["index.html"]
    anonymous = all_text(site_of(tmp_path / "run", anonymous=True))
    assert "Bot A and Bot B have identical" in anonymous and "secret have" not in anonymous
