"""A bot that cannot be read or built gets no seat."""

import pytest

from tests.support import BUNNIES, builtin, by_bot

pytestmark = pytest.mark.slow

FIELD = [builtin("random", name) for name in "abc"]
COMMAND = 'command = ["python", "bot.py"]'


def unbuilt(desk, mended=False):
    desk.bot("late")
    desk.write("late/bot.toml", f'{COMMAND}\nbuild = ["python", "-c", "exit({int(not mended)})"]')
    return {"path": "late"}


@pytest.mark.parametrize("keys", [{}, {"top": 1}, {"objective": "score"}], ids=str)
def test_its_tables_wait_until_it_builds(desk, keys):
    ranking = desk.play([*FIELD, unbuilt(desk)], players=3, **keys)
    assert (ranking["games"], ranking["missing"], ranking["substitute_games"]) == (6, 0, 0)
    assert by_bot(ranking)["late"]["status"] == "disqualified"
    ranking = desk.play([*FIELD, unbuilt(desk, True)], "--replace", "late", players=3, **keys)
    assert {it["games"] for it in ranking["ranking"]} == {18}
    desk.read("verify", "run")


@pytest.mark.parametrize("keys", [{}, {"top": 1}], ids=str)
def test_with_too_few_bots_left_nothing_is_played_and_that_is_said(desk, keys):
    ranking = desk.play([*FIELD[:2], unbuilt(desk)], players=3, **keys)
    assert (ranking["games"], ranking["missing"]) == (0, 0)
    assert "too few bots were built" in ranking["warnings"][0]


def test_a_submission_for_another_game_is_not_scheduled(desk):
    desk.bot("in/other")
    desk.write("in/other/bot.toml", f'{COMMAND}\ngames = ["{BUNNIES}"]')
    ranking = desk.play(FIELD, players=3, submissions="in", seed=None, sandbox="off")
    assert (ranking["games"], any("absent" in it for it in desk.export())) == (6, False)


def test_the_games_of_the_substitute_are_stated(desk):
    bots = [*FIELD, desk.bot("quitter", "return 'no such action'")]
    ranking = desk.play(bots, players=3, deals=4)
    games = sum("quitter" in it["bots"] for it in desk.export())
    assert ranking["substitute_games"] == games == 36
    assert "In 36 games, a random substitute played" in desk.read("ranking", "run")
