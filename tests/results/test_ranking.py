"""Rankings of runs whose games a test dictates, read by the real command."""

import csv
import json
import re
import subprocess
import sys
from dataclasses import replace

import pytest

from arena.formats import format_of
from arena.model.listener import Listener
from arena.model.results import Failure, Fault, FaultKind, GameRecord, Outcome, places_by
from arena.results.ranking import rank, rank_and_cache
from arena.store.reader import read_run
from arena.store.records import Ban, Fingerprint, StoredBot
from arena.store.writer import locked, write_run
from arena.system import bundled
from arena.tournament.plan import define
from arena.tournament.settings import read_tournament
from tests.support import by_bot

FIELD = {"ace": 2, "copy": 1, "twin": 1, "weak": 0}


def store(folder, merits, *, players=2, deals=20, keep=None, remote=(), edit=None):
    """A run in which more merit wins, and between equals the earlier seat."""
    definition = define(read_tournament(bundled.TOURNAMENTS / "demo.toml"), [], Listener())
    with locked(folder) as place:
        place.create(replace(definition, players=players, deals=deals))
        with place.open() as run:
            for name in merits:
                run.put_bot(StoredBot(name, Fingerprint({}), remote=name in remote))
            dealer = run.dealer()
            for slot in filter(keep, format_of(run).schedule().slots()):
                bots = dealer.seats(slot)
                scores = tuple(merits[bot] - seat / 10 for seat, bot in enumerate(bots))
                times = ([0.001, 0.002, 0.1],) * players
                outcome = Outcome(scores, tuple(places_by(scores)), [], times)
                record = GameRecord(slot, dealer.deal(slot), bots, outcome)
                run.add_games([edit(record) if edit else record])
    return ranking_in(folder)


def ranking_in(folder):
    with read_run(folder) as run:
        return rank(run)


def spans(ranking):
    return [(it.rank_low, it.rank_high, it.separated_from_next) for it in ranking.standings]


def test_json_and_csv_give_ranges_shares_seats_and_times(desk):
    store(desk.path / "run", FIELD)
    ranking = desk.ranking()
    copy = by_bot(ranking)["copy"]
    assert (copy["rank_low"], copy["rank_high"]) == (2, 3)
    assert (copy["median_ms"], copy["slowest_ms"]) == pytest.approx((2, 100), rel=0.05)
    shares = ranking["head_to_head"]["copy"]
    assert {bot: it["share"] for bot, it in shares.items()} == {"ace": 0, "twin": 0.5, "weak": 1}
    assert shares["twin"]["games"] == 40
    assert [it["share"] for it in ranking["seats"]] == pytest.approx([7 / 12, 5 / 12])
    rows = csv.DictReader(desk.arena("ranking", "run", "--format", "csv").stdout.splitlines())
    assert [it["rank_low"] + it["rank_high"] for it in rows] == ["11", "23", "23", "44"]


@pytest.mark.parametrize("kind", ["table", "markdown"])
def test_the_table_marks_the_neighbours_that_are_not_separated(desk, kind):
    store(desk.path / "run", FIELD)
    text = desk.arena("ranking", "run", "--format", kind).stdout
    assert ["≈" in line for line in text.splitlines()[2:6]] == [False, True, False, False]
    assert all(part in text for part in ("≈ 2-3", "100 (81-100)", "58.3%", "Slowest"))


@pytest.mark.parametrize(("bots", "heading"), [(12, "12 [b]"), (30, "3 below")])
def test_a_large_field_fits_80_columns_and_names_stay_text(desk, bots, heading):
    store(desk.path / "run", {f"[b]bot {at}": at for at in range(bots)}, deals=1)
    lines = desk.arena("ranking", "run").stdout.splitlines()
    assert max(map(len, lines)) <= 80
    assert len(lines) <= 160
    assert any(line.startswith("Bot") and heading in line for line in lines)


def test_a_run_without_games_leaves_every_rank_open(desk):
    ranking = store(desk.path / "run", FIELD, keep=lambda slot: False)
    assert {it[:2] for it in spans(ranking)} == {(1, 4)}
    assert (ranking.seats, ranking.standings[0].score.median_ms) == ([], None)
    assert "Head to head" not in desk.arena("ranking", "run").stdout


def test_the_luck_of_a_seat_in_unfinished_deals_separates_nobody(tmp_path):
    ranking = store(tmp_path, {"a": 0, "b": 0}, keep=lambda it: it.number < 2 or not it.rotation)
    assert sorted(it.score.wins for it in ranking.standings) == [2, 20]
    assert spans(ranking) == [(1, 2, False), (1, 2, True)]
    assert ranking.head_to_head["a"]["b"].games == 4


def test_each_game_of_a_bot_at_an_address_is_a_deal_of_its_own(tmp_path):
    hosted = store(tmp_path / "hosted", {"a": 1, "b": 0}).head_to_head["a"]["b"]
    remote = store(tmp_path / "remote", {"a": 1, "b": 0}, remote="a").head_to_head["a"]["b"]
    assert hosted.games == remote.games
    assert hosted.low < remote.low


def test_a_disqualified_bot_and_its_substitute_count_for_nobody(tmp_path):
    def without_ace(record):
        absent = tuple(at for at, bot in enumerate(record.bots) if bot == "ace")
        return replace(record, outcome=replace(record.outcome, absent=absent))

    store(tmp_path, {"ace": 2, "b": 1, "c": 0}, players=3, edit=without_ace)
    assert ranking_in(tmp_path).head_to_head["ace"] == {}
    with write_run(tmp_path) as run:
        run.ban("ace", Ban("organiser", "cheated"))
    ranking = ranking_in(tmp_path)
    assert spans(ranking) == [(1, 1, True), (2, 2, True), (3, 3, True)]
    assert list(ranking.head_to_head["b"]) == ["c"]


def test_each_bot_is_shown_with_its_own_last_fault(tmp_path):
    def with_faults(record):
        number, last = record.slot.number, {"a": 3, "b": 7}
        faults = tuple(
            Fault(seat, 0, Failure(FaultKind.CRASH, f"in deal {number}"))
            for seat, bot in enumerate(record.bots)
            if number <= last[bot]
        )
        return replace(record, outcome=replace(record.outcome, faults=faults))

    ranking = store(tmp_path, {"a": 1, "b": 0}, edit=with_faults)
    assert [it.last_fault[1].reason for it in ranking.standings] == ["in deal 3", "in deal 7"]


def test_a_remembered_tally_is_used_unless_it_has_another_shape(tmp_path):
    fresh = store(tmp_path, FIELD)
    with write_run(tmp_path) as run:
        rank_and_cache(run)
        aggregate = {**run.cached_aggregate(dict), "games": -1}
        run.cache_aggregate(aggregate)
        assert rank(run) == replace(fresh, games=-1)
        del aggregate["seats"]
        run.cache_aggregate(aggregate)
        assert rank(run) == fresh


def test_neither_a_bot_nor_a_worker_loads_numpy():
    modules = "arena.sdk, arena.workers.worker, arena.workers.play, arena.runtime.host"
    script = f"import json, sys, {modules}; print(json.dumps(list(sys.modules)))"
    assert "numpy" not in json.loads(subprocess.check_output([sys.executable, "-c", script]))


def test_a_game_in_which_all_share_first_place_is_a_draw_and_no_win(desk):
    def level(record):
        places = [(1, 1, 1), (1, 1, 3)][record.slot.number]
        return replace(record, outcome=replace(record.outcome, places=places))

    store(desk.path / "run", dict.fromkeys("abc", 0), players=3, deals=2, edit=level)
    assert {(it["games"], it["wins"], it["draws"]) for it in desk.ranking()["ranking"]} == {
        (6, 2, 3)
    }
    assert re.search(r"Wins +Draws +Faults.*\n.*\n.* 33.3% +50.0% +0", desk.read("ranking", "run"))
    rows = csv.DictReader(desk.read("ranking", "run", "--format", "csv").splitlines())
    assert [row["draws"] for row in rows] == ["3"] * 3

    store(desk.path / "decisive", {"a": 1, "b": 0}, deals=1)
    assert "Draws" not in desk.read("ranking", "decisive")
