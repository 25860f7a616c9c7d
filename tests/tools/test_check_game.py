"""`arena new-game` and `arena check-game`."""

import re
import sys

import pytest

from tests.games.plugins import HUNT, install
from tests.support import ROOT, slow_except


def new_game(desk, old="", new=""):
    desk.arena("new-game", "Liar's Dice")
    rules = desk.path / "Liar's Dice/arena_liar_s_dice/game.py"
    assert old in rules.read_text()
    rules.write_text(rules.read_text().replace(old, new))
    return "Liar's Dice"


@pytest.mark.slow
def test_a_new_game_passes_every_step_before_it_is_installed(desk):
    verdicts = desk.arena("check-game", new_game(desk)).stdout.splitlines()
    assert verdicts[0] == "liar-s-dice"
    assert [line.split()[0] for line in verdicts[1:-1]] == ["ok"] * 10
    assert re.search(r"secrets: [\d,]+ views stayed the same", "".join(verdicts))
    desk.assert_nothing_left()


def test_a_new_game_is_tidy_and_asks_pypi_for_nothing(desk):
    folder = desk.path / new_game(desk)
    for command in (["check", "--extend-select", "B,I,RUF,UP"], ["format", "--check"]):
        result = desk.shell([sys.executable, "-m", "ruff", *command, "--no-cache", folder])
        assert result.returncode == 0, result.stdout
    texts = {it.name: it.read_text() for it in folder.rglob("*.*")}
    assert "dependencies = []" in texts["pyproject.toml"]
    assert texts["README.md"].startswith("# liar-s-dice\n")
    assert not re.search("my.game", "".join(texts.values()))
    assert "exists already" in desk.refused("new-game", folder)


@pytest.mark.slow
def test_a_name_that_gives_no_usable_id_and_a_target_that_is_no_game_are_refused(desk):
    assert "one of arena's own games" in desk.refused("new-game", "Bad Bunnies")
    assert "needs a letter" in desk.refused("new-game", "囲碁")
    assert not list(desk.path.iterdir())
    assert "no folder with a pyproject.toml" in desk.refused("check-game")
    assert "did you mean 'bad-bunnies'" in desk.refused("check-game", "bad-bunny")
    desk.write("pyproject.toml", "[project]\nname = 'other'\n")
    assert 'expected the table [project.entry-points."arena.games"]' in desk.refused("check-game")


@pytest.mark.parametrize(
    ("old", "new", "cause"),
    [
        ("return [lead if", "return [0, 1, 2, 3][: len(self.roles)] or [lead if", "ends: partners"),
        ('["prey"] +', '["Prey!"] +', "load: the game broke in seat_roles"),
    ],
)
def test_partners_in_different_places_and_a_wrong_role_are_found(desk, old, new, cause):
    install(desk, "hunt", HUNT.replace(old, new))
    assert cause in desk.arena("check-game", "hunt", code=1).stdout


EDITS = {
    "scores": ("return self.points", "return self.points[1:]", "ends: .*one number for each seat"),
    "leak": (
        '"dice": cup',
        '"dice": cup, "total": sum(map(sum, state.cups))',
        r"secrets: .*seat \d is sent something hidden: .* the roll 'round \d seat \d die \d'",
    ),
    "random": (
        "self.chance.roll(name, len(FACES))",
        "__import__('random').choice(FACES)",
        "replays: it uses the module `random`",
    ),
    "own generator": (
        "self.chance.roll(name, len(FACES))",
        "__import__('random').Random().choice(FACES)",
        "replays: the same seed and labels did not give the same game",
    ),
    "set": ("[CALL, *bids] if", "list({CALL, *bids}) if", "replays elsewhere: .*sort every set"),
    "endless": ("self.seat = None", "self.start_round(1)", "ends: .*not ended after 100,000 steps"),
    "syntax": ("def call(", "def call((", r"load: the game .* SyntaxError: .*game.py, line \d+"),
    "bot": ('"other_dice"', '"others"', "built-in bot greedy: crash: .*KeyError"),
}


@pytest.mark.parametrize("edit", slow_except(EDITS, "scores"))
def test_each_kind_of_slip_in_the_new_game_fails_the_step_that_is_about_it(desk, edit):
    old, new, verdict = EDITS[edit]
    printed = desk.arena("check-game", new_game(desk, old, new), code=1).stdout
    assert re.search(f"failed +{verdict}", printed), printed


@pytest.mark.slow
def test_an_installed_game_is_checked_by_its_id_and_warned_of_a_repeated_draw(desk):
    twice = "Nim.start = lambda _, n, options, chance: Heap(n, chance) and Heap(n, chance)"
    install(desk, "nim", twice)
    printed = desk.arena("check-game", "nim").stdout
    assert re.search("warning +chance: the roll 'heap' is drawn twice", printed)
    assert re.search("skipped +secrets: the game claims to hide nothing", printed)


@pytest.mark.slow
def test_a_game_that_two_stubborn_bots_could_keep_going_fails(desk):
    install(desk, "nim", "Heap.legal = lambda self: ['0', '1']")
    printed = desk.arena("check-game", "nim", code=1).stdout
    assert re.search("ok +ends: .*\n +failed +ends without variety", printed)


@pytest.mark.slow
def test_the_smallest_game_of_the_docs_keeps_the_contract(desk):
    page = (ROOT / "docs/own-game.md").read_text("utf-8")
    desk.write("nim.py", re.search("(?s)```python\n(.*?)```", page)[1])
    desk.write("pyproject.toml", re.search("(?s)```toml\n(.*?)```", page)[1])
    assert desk.arena("check-game").stdout.endswith("The game keeps the contract.\n")
