"""Scores and warnings, on stored games whose outcomes the test writes."""

from dataclasses import replace
from random import Random

import pytest

from arena.model.results import Failure, Fault, FaultKind, GameRecord, Outcome, places_by
from arena.model.settings import ScoreRange
from arena.reports.feedback import write_feedback
from arena.reports.ranking import as_data, as_markdown
from arena.results.ranking import rank
from arena.store.records import Fingerprint
from arena.store.writer import write_run
from tests.reports.site.runs import all_text, site_of, store_run

CRASH = Failure(FaultKind.CRASH, "scripted")


def ranked(folder, names, play, deals=40, players=2, change=lambda run: None, **definition):
    """`play` gives a game's scores, with None for a forfeit."""
    store_run(folder, list(names), deals=deals, players=players, skip=lambda slot: True)
    with write_run(folder) as run:
        run.definition = replace(run.definition, **definition)
        run.rank_as(run.definition)
        dealer, rng = run.dealer(), Random(1)
        for slot in run.schedule().slots():
            given = play(bots := dealer.seats(slot), rng)
            faults = tuple(Fault(at, 0, CRASH) for at, it in enumerate(given) if it is None)
            places = tuple(places_by([-1e9 if it is None else it for it in given]))
            scores, times = tuple(it or 0 for it in given), ([0.05],) * players
            outcome = Outcome(scores, places, [], times, faults)
            run.add_games([GameRecord(slot, dealer.deal(slot), bots, outcome)])
        change(run)
        return as_data(rank(run))


def by_luck(bots, rng):
    return [rng.random() for _ in bots]


def rock_paper_scissors(bots, rng):
    first, second = map("rps".index, bots)
    return [1, 0] if (first - second) % 3 == 1 else [0, 1]


@pytest.mark.parametrize("known", [None, ScoreRange(-9, 9, True), ScoreRange(-1, 1, False)])
@pytest.mark.parametrize("players", [2, 3])
def test_forfeiting_the_worst_games_never_pays_and_costs_a_rival_nothing(tmp_path, known, players):
    def means(quits):
        def play(bots, rng):
            loss = rng.choice([-9, -1, 1, 2, 5])
            own = None if quits and loss == -9 else loss
            rivals = 0 if own is None and players == 2 else min(5, -loss)
            return [own if bot == "a" else rivals for bot in bots]

        keys = {"objective": "score", "score_range": known, "players": players}
        data = ranked(tmp_path / str(quits), "abc"[:players], play, **keys)
        return {row["bot"]: row["mean_score"] for row in data["ranking"]}, data

    (honest, _), (quitting, data) = means(False), means(True)
    assert quitting["a"] <= honest["a"]
    assert data["forfeit_score"] == (-9 if known and known.declared else -15)
    assert quitting["b"] >= honest["b"]
    assert f"forfeits by a. Each scores {data['forfeit_score']:g}" in data["warnings"][0]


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
