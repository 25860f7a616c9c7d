"""Bots that join a run under `max_games`, and bots that leave one."""

import shutil
from collections import Counter
from random import Random

import pytest

from arena.formats import format_of
from arena.model.errors import InputError
from arena.schedules.late_entry import Extended, tables_for_newcomers
from arena.schedules.round_robin import RoundRobin
from arena.store.reader import read_run
from tests.support import builtin, by_bot
from tests.tournament.skilled import play_skilled


def field(count):
    return [builtin("random", f"poor {it}") for it in range(count)]


@pytest.mark.parametrize(("first", "max_games"), [(8, 48), (4, 30)])
@pytest.mark.slow
def test_a_late_entrant_costs_no_stored_game_and_plays_as_much_as_any(desk, hunt, first, max_games):
    keys = {"players": 3, "deals": 2, "max_games": max_games, "seed": None}
    least = min(it["games"] for it in play_skilled(desk, field(first), **keys)["ranking"])
    for count in (first + 2, first + 3, first + 3):
        before = desk.export()
        ranking = play_skilled(desk, field(count), **keys)
        assert all(game in desk.export() for game in before)
        assert min(it["games"] for it in ranking["ranking"]) >= least and not ranking["missing"]
    games = len(desk.export())
    assert games == ranking["games"] == len(before) < 3 * max_games
    more = keys | {"deals": 4, "max_games": 2 * max_games}
    assert play_skilled(desk, field(first + 3), **more)["games"] == 2 * games
    assert desk.read("verify", "run").count("was entered late") == 3
    with pytest.raises(InputError, match=r"the schedule was|need at least"):
        play_skilled(desk, field(first + 3), **more | {"deals": 12})


def test_more_games_against_a_newcomer_lift_nobodys_rating(desk, hunt):
    keys = {"players": 2, "deals": 3, "max_games": 48}
    play_skilled(desk, field(8), **keys)
    rows = play_skilled(desk, field(9), **keys)["ranking"]
    assert len({it["games"] for it in rows}) == 2
    assert len({round(it["mu"] - it["rating"], 6) for it in rows}) == 1


def test_a_complete_run_can_still_be_completed_after_late_entries(desk, hunt):
    play_skilled(desk, field(4), players=3, max_games=30)
    play_skilled(desk, field(6), players=3, max_games=30)
    assert play_skilled(desk, field(6), players=3)["games"] == 120
    with read_run(desk.path / "run") as run:
        assert format_of(run).name == "round-robin" and run.last_order == 120


@pytest.mark.parametrize("seed", range(20))
def test_a_newcomer_meets_its_rivals_evenly_at_tables_that_never_repeat(seed):
    rng = Random(seed)
    players = rng.randint(2, 5)
    names = [f"bot {it}" for it in range(rng.randint(players, 9))]
    first, roles = RoundRobin(names, players, 1), dict.fromkeys([*names, "new"])
    added = list(tables_for_newcomers(first, ["new"], roles, [None] * players, 0, b"%d" % seed))
    whole = Extended(first, added)
    assert list(whole.tables()) == sorted(set(whole.tables()))
    assert whole.tables_of("new") == len(added) == first.tables_of(names[0])
    met = Counter(bot for table in added for bot in table)
    assert max(met[it] for it in names) - min(met[it] for it in names) <= 3


def test_a_withdrawn_bot_is_not_called_disqualified_and_its_files_and_entry_may_go(desk, hunt):
    desk.write("weak/bot.py", "print()")
    bots = [*field(2), {"path": "weak"}, desk.bot("good")]
    play_skilled(desk, bots, players=2)
    for name in ("weak", "good"):
        shown = desk.read("withdraw", "run", name)
        shutil.rmtree(desk.path / name)
    assert shown.count("WD") == 2 and "weak is withdrawn" in shown
    for entered in (bots, field(2)):
        rows = by_bot(play_skilled(desk, entered, players=2, deals=3))
        assert [(rows[it]["status"], rows[it]["games"]) for it in ("weak", "poor 0")] == [
            ("withdrawn", 12),
            ("ok", 14),
        ]
    desk.read("report", "run", "--out", str(desk.path / "site"))
    desk.read("feedback", "run", "--out", str(desk.path / "feedback"))
    desk.read("reveal", "run", "--out", str(desk.path / "public"))
    texts = [it.read_text("utf-8") for it in desk.path.glob("[sf][ie]*/**/*.*")]
    texts += [
        shown,
        desk.read("verify", "public"),
        desk.read("ranking", "public", "--format", "markdown"),
    ]
    assert len(texts) > 20 and not any("isqualified" in it for it in texts)


def test_a_bot_that_is_gone_from_the_file_must_be_withdrawn_and_can_come_back(desk, hunt):
    play_skilled(desk, field(3), players=2)
    with pytest.raises(InputError, match="`arena withdraw` takes it out"):
        play_skilled(desk, field(2), players=2)
    desk.read("withdraw", "run", "poor 2")
    play_skilled(desk, field(2), players=2, deals=3)
    with pytest.raises(InputError, match="is withdrawn; undo that first"):
        play_skilled(desk, field(3), players=2, deals=3, replacing=["poor 2"])
    desk.read("withdraw", "run", "poor 2", "--undo")
    rows = play_skilled(desk, field(3), players=2, deals=3)["ranking"]
    assert {(it["status"], it["games"]) for it in rows} == {("ok", 12)}
