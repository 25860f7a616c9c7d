"""Reading a cup's file."""

import pytest

from arena.config.toml_file import TomlFile
from arena.cups.file import read_cup_file
from arena.cups.play import CupPlayer
from arena.model.errors import InputError
from arena.model.listener import Listener
from arena.system import bundled
from arena.tournament.settings import read_tournament

FILE = """deals = 7
[clock]
move_ms = 5
reserve_ms = 6
[[events]]
name = "one"
game = "bad-bunnies"
[[events]]
Name = "two"
game = "good-joker-bad-joker"
players = 3
Clock = { Move-MS = 9 }
[[bots]]
builtin = "random"
[[bots]]
builtin = "greedy"
[[bots]]
builtin = "counter"
"""


def test_an_event_takes_what_it_leaves_out_from_the_file_also_within_a_table():
    one, two = (it.settings for it in read_cup_file(TomlFile(FILE, "cup.toml")).events)
    assert (one.deals, one.rules.clock.move_ms, one.rules.players) == (7, 5, 2)
    assert (two.deals, two.rules.clock.move_ms, two.rules.clock.reserve_ms) == (7, 9, 6)


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ("players = 3", "players = 30", "line 11: events[2].players: "),
        ("players = 3", "playrs = 3", "line 11: events[2].playrs: unknown key; did you mean"),
        ("players = 3", "weight = 0", "line 11: events[2].weight: must be from"),
        ("players = 3", "weight = nan", "line 11: events[2].weight: must be from"),
        ("players = 3", "seed = 3", "line 11: events[2].seed: holds for the whole cup"),
        ("players = 3", "players = 4", "line 13: bots: in the event 'two': has 3 bots, fewer"),
        ("Move-MS = 9", "Move-MS = 0", "line 12: events[2].clock.move_ms: must be"),
        ("reserve_ms = 6", "reserve_ms = -1", "line 4: clock.reserve_ms: in the event 'one': "),
        ('game = "bad-bunnies"', "", "line 5: events[1].game: is missing"),
        ('name = "one"', "", "line 5: events[1].name: is missing"),
        ('"two"', '"ONE!"', "line 9: events[2].name: 'ONE!' would share a folder with the event"),
        ('"two"', '"Playoff"', "would share a folder with the playoff"),
        ('"greedy"', '"greedy"\nevents = ["tow"]', "line 17: bots[2].events: unknown event 'tow'"),
        ('"greedy"', '"greedy"\nevents = []', "bots[2].events: is empty"),
        ('"greedy"', '"greedy"\nbaseline = true', "bots[2].baseline: a gauntlet ranks nobody"),
        ("deals = 7", 'playoff = { top = 2, event = "two" }', "needs two sides at a table, not 3"),
        ("deals = 7", "playoff = { deals = 2 }", "playoff.top: in the event 'one': is missing"),
        (
            '"counter"',
            '"counter"\n[[bots]]\nbuiltin = "gredy"',
            "line 19: bots[4]: plays in no event",
        ),
    ],
)
def test_a_mistake_is_named_with_its_line_before_anything_is_written(tmp_path, old, new, message):
    with pytest.raises(InputError) as caught:
        file = read_cup_file(TomlFile(FILE.replace(old, new), "cup.toml"))
        CupPlayer(file, tmp_path / "cup", Listener(), fresh=False).play()
    assert message in str(caught.value) and not (tmp_path / "cup").exists()


def test_a_command_for_one_game_says_that_it_takes_no_cup():
    with pytest.raises(InputError, match="makes this a cup, which only `arena tournament` takes"):
        read_tournament(bundled.TOURNAMENTS / "cup.toml")
