"""OpenSpiel's games under the real commands."""

import re
from dataclasses import replace
from statistics import fmean, stdev

import pytest

from arena.model.errors import InputError
from arena.referee.replay import Replay, ReplayError
from arena.store.reader import read_run
from tests.reports.site.runs import report_of, store_run
from tests.support import builtin

REBUILDS_THE_GAME = """
    if not games:
        games.append(pyspiel.load_game(turn.data["game"]))
    state = games[0].new_initial_state()
    for action in filter(None, turn.data["information_state"].split(", ")):
        state.apply_action(int(action))
    assert (str(state), state.legal_actions()) == (turn.view.text, turn.data["actions"])
    for label, action in zip(turn.legal, turn.data["actions"]):
        if state.child(action).returns()[turn.seat] > 0:
            return label
"""


def randoms(count):
    return [builtin("random", f"random {it}") for it in range(count)]


@pytest.mark.slow
@pytest.mark.parametrize("name", ["chess", "connect_four", "hearts"])
def test_a_tournament_is_played_verified_exported_replayed_and_reported(desk, name):
    players = 4 if name == "hearts" else 2
    ranking = desk.play(randoms(players), game=f"openspiel:{name}", deals=3, concurrency=1)
    assert (ranking["game"], ranking["games"]) == (f"openspiel:{name}", 3 * players)
    assert desk.faults() == []
    desk.read("verify", "run")
    games = desk.export("run", "--steps")
    openings = {(game["deal"], game["steps"][0]["state"]) for game in games}
    assert len(openings) == 3
    assert len({state for _, state in openings}) == (3 if name == "hearts" else 1)
    first = games[0]["steps"][0]
    assert first["state"].strip().splitlines()[-1].strip() in desk.read("replay", "run", "1")
    asked = next(step for step in games[0]["steps"] if step["by"] == "bot")
    assert f"> {asked['action']} " in desk.read("replay", "run", "1", "--seat", str(asked["seat"]))
    desk.read("report", "run", "--out", str(desk.path / "site"))
    assert list((desk.path / "site/replays").iterdir())


@pytest.mark.slow
def test_two_random_bots_at_kuhn_poker_give_seat_0_an_eighth(desk):
    desk.play(randoms(2), game="openspiel:kuhn_poker", deals=10_000)
    returns = [game["scores"][0] for game in desk.export()]
    deals = [fmean(returns[at : at + 2]) for at in range(0, len(returns), 2)]
    error = stdev(deals) / len(deals) ** 0.5
    assert error < 0.015
    assert fmean(deals) == pytest.approx(0.125, abs=3 * error)


@pytest.mark.slow
def test_a_sandboxed_bot_can_rebuild_a_game_with_pyspiel_from_its_view(desk):
    bot = desk.bot("mine", REBUILDS_THE_GAME, before="import pyspiel\ngames = []")
    desk.play([bot, *randoms(1)], game="openspiel:connect_four", options={"rows": 5}, deals=5)
    assert desk.faults() == []


@pytest.mark.slow
def test_a_kit_is_checked_and_submitted_for_a_game_of_four_seats(desk):
    desk.arena("new", "python", "mine")
    checked = desk.arena("check", "mine", "--game", "OpenSpiel:Hearts").stdout
    assert re.search("ok +longest legal list: 13 actions, at 4 seats", checked)
    desk.arena("submit", "mine", "hearts.toml", "--game", "openspiel:hearts")
    assert "Hearts: 4 bots, 4 seats" in desk.arena("tournament", "hearts.toml", "--dry-run").stdout


def test_a_game_in_which_all_draw_still_has_replays(tmp_path):
    report = report_of(store_run(tmp_path, ["a", "b"], game="openspiel:hanabi"))
    assert [seat.place for page in report.replays for seat in page.seats] == [1] * 8


def test_a_run_of_another_open_spiel_replays_unless_its_games_no_longer_fit(tmp_path):
    with read_run(store_run(tmp_path, ["a", "b"], game="openspiel:connect_four")) as run:
        older, record = replace(run.definition, rules_version=1_006_011), next(run.games())
    assert len(list(Replay(older.rules(), record).steps())) == len(record.outcome.actions)
    changed = replace(older, options=older.options | {"x_in_row": 6}).rules()
    with pytest.raises(ReplayError, match=r"install open-spiel==1\.6\.11, which played it"):
        list(Replay(changed, record).steps())
    with pytest.raises(InputError, match=r"this needs open-spiel==1\.6\.11"):
        older.rules(exact=True)
