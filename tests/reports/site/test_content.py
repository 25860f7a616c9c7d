import pytest

from arena.model.results import Failure, FaultKind
from arena.reports.site import content, history, replays
from arena.schedules.seating import record_id
from arena.tournament.admin import disqualify
from tests.reports.site.runs import records_of, report_of, store_run


@pytest.fixture(scope="module")
def run(tmp_path_factory):
    return store_run(tmp_path_factory.mktemp("run"), ["a", "b", "c"], deals=12)


@pytest.fixture(scope="module")
def report(run):
    return report_of(run)


def test_the_history_is_bounded_and_ends_at_the_ranking(report):
    assert report.overview.games > history.MAX_POINTS >= len(report.history.games) > 20
    assert (report.history.games[0], report.history.games[-1]) == (0, report.overview.games)
    assert [line[-1] for line in report.history.lines] == [it.rating for it in report.compared]


@pytest.mark.parametrize("games", [1, 59, 60, 61, 118, 119, 1_000_003])
def test_any_number_of_games_leaves_room_for_the_starting_point(games):
    stops = history.thinned(range(1, games + 1))
    assert games in stops
    assert min(games, 30) <= len(stops) < history.MAX_POINTS


def test_the_history_drops_a_disqualified_seat_as_the_ranking_does(tmp_path):
    disqualify(store_run(tmp_path, ["a", "b", "c"], players=3), "a", "late")
    report = report_of(tmp_path)
    assert sorted(it.name for it in report.compared) == ["b", "c"]
    assert [line[-1] for line in report.history.lines] == [it.rating for it in report.compared]


def test_a_bot_lists_its_widest_defeats_first_and_each_has_its_replay(run, report):
    pages = {page.path: page for page in report.replays}
    for page in report.bots:
        margins = sorted(
            it.outcome.scores[seat] - max(it.outcome.scores)
            for it in records_of(run)
            for seat, bot in enumerate(it.bots)
            if bot == page.bot.name and it.outcome.places[seat] == 2
        )
        assert [it.own.score - it.rivals[0].score for it in page.losses] == margins[:5]
        assert all(it.own in pages[it.replay].sides for it in page.losses)


def test_every_move_is_counted_in_the_band_of_its_time(run, report):
    page = report.bots[0]
    times = [
        time
        for it in records_of(run)
        if page.bot.name in it.bots
        for time in it.outcome.move_times[it.bots.index(page.bot.name)]
    ]
    assert sum(page.moves_by_time) == len(times)
    assert sum(page.moves_by_time[:3]) == sum(time < 0.001 for time in times)


def test_the_heat_map_reads_as_the_row_against_the_column(run, report):
    first, last = report.compared[0].name, report.compared[-1].name
    games = [it for it in records_of(run) if set(it.bots) == {first, last}]
    wins = sum(it.outcome.places[it.bots.index(last)] == 2 for it in games)
    assert report.head_to_head[0][-1].share.share == wins / len(games) != 0.5
    assert report.head_to_head[0][0] is None


def test_every_bot_gets_a_replay_before_any_gets_a_second(run, monkeypatch):
    monkeypatch.setattr(replays, "MAX_REPLAYS", 3)
    for page in report_of(run).bots:
        assert [bool(it.replay) for it in page.losses] == [True, False, False, False, False]


def test_replays_stop_at_the_limit_on_size(run, report, monkeypatch):
    monkeypatch.setattr(replays, "MAX_MEGABYTES", 0.02)
    assert 0 < len(report_of(run).replays) < len(report.replays) / 2


def test_a_game_of_too_many_steps_is_not_replayed(run, report, monkeypatch):
    lengths = sorted(len(it.frames["steps"]) for it in report.replays)
    monkeypatch.setattr(replays, "MAX_STEPS", lengths[0])
    assert {len(it.frames["steps"]) for it in report_of(run).replays} == {lengths[0]}


def test_a_large_field_is_cut_to_the_best_and_to_the_nearest_opponents(tmp_path, monkeypatch):
    monkeypatch.setattr(content, "MAX_COMPARED", 2)
    monkeypatch.setattr(replays, "MAX_REPLAYS", 1)
    report = report_of(store_run(tmp_path, list("abcde"), deals=1))
    assert [it.rank for it in report.compared] == [1, 2]
    assert [rival.rank for rival, _ in report.bots[3].opponents] == [3, 5]
    assert len(report.bots) == 5


def test_a_forfeit_is_a_fault_with_a_replay_and_no_loss(tmp_path):
    store_run(tmp_path, ["a", "b"], deals=1, failures={"b": Failure(FaultKind.CRASH, "exit 3")})
    page = report_of(tmp_path).bots[1]
    assert page.losses == []
    assert {(it.own.fault, it.replay) for it in page.faults} == {
        ("crashed", f"replays/{record_id(it.deal, it.slot.rotation)}.html")
        for it in records_of(tmp_path)
    }
