"""Plug-ins under the real commands."""

import json
import re
import shutil
import subprocess
import sys

import pytest

from tests.games.plugins import environment_over_this_one, install
from tests.support import HAS_SANDBOX, JOKERS, builtin, by_bot

RANDOMS = [builtin("random", "one"), builtin("random", "other")]
SANDBOX = "required" if HAS_SANDBOX else "off"

PERFECT = """
    class Bot:
        def act(self, turn):
            assert turn.view.text == f"{turn.data['left']} left"
            return str(turn.data["left"] % 3 or 1)
        def game_over(self, result):
            assert result.data == {"left": 0}
"""


@pytest.mark.slow
def test_a_game_of_two_methods_is_played_shown_and_outlives_its_plugin(desk):
    install(desk, "nim", "print('loading'); Nim.reveal = lambda _, it: print('x') or {}")
    bots = [desk.bot("perfect", before=PERFECT, serve="serve(Bot)"), builtin("random")]
    rows = desk.play(bots, game="Nim", deals=10, concurrency=1)["ranking"]
    assert [(row["bot"], row["faults"]) for row in rows] == [("perfect", 0), ("random", 0)]
    games = list(map(json.loads, desk.arena("export", "run", "--steps").stdout.splitlines()))
    assert set(games[0]["steps"][0]) == {"seat", "action", "legal", "by"}
    assert re.search(r"\d+ left\n +0  > ", desk.arena("replay", "run", "1", "--seat", "0").stdout)
    desk.arena("report", "run", "--out", "site")
    assert " left" in next((desk.path / "site/replays").iterdir()).read_text("utf-8")

    shutil.rmtree(desk.path / "installed")
    assert desk.ranking()["ranking"] == rows
    assert [it["scores"] for it in desk.export()] == [it["scores"] for it in games]
    assert "the rules of 'nim', but it is not installed" in desk.refused("replay", "run", "1")


@pytest.mark.slow
def test_plugins_that_cannot_load_are_named_and_leave_the_others_working(desk):
    install(desk, "a-typo", "import no_such_module")
    install(desk, "quitter", "sys.exit('bye')")
    install(desk, "twice", package="first")
    install(desk, "Twice", package="second")
    install(desk, "bad-bunnies", package="impostor")
    install(desk, "nim")
    listing = desk.arena("games").stdout
    for line in (
        r"the game 'a-typo' .* No module named 'no_such_module' \(.*__init__.py, line \d+\)",
        r"the game 'quitter' .* cannot load: SystemExit: bye",
        r"the game 'twice' cannot load: its id is claimed by first .* and by second ",
        r"bad-bunnies: Bad Bunnies, 2 to 6 players\n  ignored, as it claims this id: impostor",
        r"nim: nim, 2 players\n  built-in bots: random\n",
        r"openspiel:NAME: ",
    ):
        assert re.search(f"(?m)^{line}", listing), listing
    desk.file(RANDOMS, game="quitter")
    assert "the game 'quitter'" in desk.arena("tournament", "t.toml", code=1).stderr
    desk.file([builtin("greedy"), builtin("random")], game="nim")
    assert "nim has no built-in bot 'greedy', only 'random'" in desk.refused("tournament", "t.toml")


@pytest.mark.slow
def test_a_broken_plugin_fails_no_bot_in_a_check_and_stops_no_comparison(desk):
    install(desk, "a-typo", "import no_such_module")
    install(desk, "brittle", "Heap.scores = lambda _: 1 / 0")
    install(desk, "nim", "Nim.seats = range(3, 5)")
    desk.arena("new", "python", "mine")
    result = desk.arena("check", "mine")
    assert "warning: the game 'a-typo'" in result.stderr
    assert re.search("skipped +games in a row: the game 'brittle' broke in scores", result.stdout)
    assert re.search(r"nim\n(.*\n)*.*ok +longest legal list: 2 actions, at 4 seats", result.stdout)
    alone = desk.arena("check", "mine", "--game", "brittle", code=1)
    assert "the game 'brittle' broke" in alone.stderr
    assert "failed" not in alone.stdout
    assert "Bad Bunnies at 2" in desk.arena("compare", "greedy", "random", "--seed", "1").stderr
    desk.arena("submit", "mine", "nim.toml", "--game", "nim")
    assert "3 bots, 3 seats" in desk.arena("tournament", "nim.toml").stderr


AT_HEAP_SEVEN = """
    start = Nim.start
    def rigged(*arguments):
        state = start(*arguments)
        if state.left == 7:
            {}
        return state
    Nim.start = rigged
"""
FLAWS = {
    "exception": ("state.apply = lambda _: {}['x']", r"broke in apply\(\): KeyError: 'x'"),
    "exit": ("state.apply = sys.exit", r"broke in apply\(\): SystemExit"),
    "no labels": ("state.legal = list", "seat 0 has no labels"),
    "no seat": ("state.seat = 5", "seat is 5"),
    "nan": ("state.scores = lambda: [1, float('nan')]", "must return finite numbers"),
}


@pytest.mark.slow
@pytest.mark.parametrize("flaw", FLAWS)
def test_a_plugin_that_breaks_in_some_deals_costs_the_run_those_and_no_bot_a_game(desk, flaw):
    change, cause = FLAWS[flaw]
    install(desk, "nim", AT_HEAP_SEVEN.format(change))
    ranking = desk.play(RANDOMS, game="nim", deals=20, concurrency=1)
    named = re.findall(f"left out, as the rules broke: deal .*'nim' .*{cause}", desk.stderr)
    assert named and (ranking["games"], ranking["missing"]) == (40 - 2 * len(named), 0)
    assert desk.faults() == []
    desk.assert_nothing_left()
    desk.arena("verify", "run")


@pytest.mark.slow
def test_a_plugin_that_breaks_in_every_deal_stops_the_run_until_it_is_mended(desk):
    install(desk, "nim", "Nim.view = lambda *_: 1 / 0")
    desk.file(RANDOMS, game="nim", deals=3, concurrency=1)
    error = desk.arena("tournament", "t.toml", "--out", "run", code=1).stderr
    assert re.search("error: the rules break in most deals.*ZeroDivisionError", error), error
    install(desk, "nim")
    assert desk.play(RANDOMS, game="nim", deals=3, concurrency=1)["games"] == 6
    desk.arena("verify", "run")


@pytest.mark.slow
def test_a_bot_passes_its_check_though_the_rules_break_in_some_games(desk):
    install(desk, "nim", AT_HEAP_SEVEN.format(FLAWS["exception"][0]))
    desk.bot("mine", serve="serve(act, batch=32)")
    assert "ok      games kept apart" in desk.arena("check", "mine", "--game", "nim").stdout


@pytest.mark.slow
def test_a_plugin_that_breaks_or_changes_after_a_run_is_named_by_whatever_replays(desk):
    install(desk, "nim")
    desk.play(RANDOMS, game="nim", deals=5)
    commands = ["replay run 1", "export run --steps", "report run --out site"]
    for change, cause, code in [
        ("Nim.reveal = lambda *_: 1 / 0", "the game 'nim' broke in reveal", 1),
        ("Heap.scores = lambda _: [7, 7]", "does not fit 'nim', as its scores are not those", 1),
        ("Heap.apply = lambda *_: None", "does not fit 'nim', as its actions end at", 1),
        ("Nim.rules_version = 2", "follows version 1 of the rules of nim", 2),
    ]:
        install(desk, "nim", change)
        for command in commands:
            assert cause in desk.arena(*command.split(), code=code).stderr


OPTIONS = """
    @dataclass
    class Options:
        size: int = 3
        marks: list[int] = __import__("dataclasses").field(default_factory=list)
        def __post_init__(self):
            assert self.size != 13
    Nim.options_type = Options
"""


@pytest.mark.slow
def test_options_may_be_any_plain_dataclass(desk):
    install(desk, "nim", OPTIONS)
    assert desk.arena("games", "nim").stdout.endswith("  size = 3\n  marks = []\n")
    desk.file(RANDOMS, game="nim", options={"marks": "many"})
    assert "options.marks: expected a list of whole" in desk.refused("tournament", "t.toml")
    desk.file(RANDOMS, game="nim", options={"size": 13})
    assert "'nim' broke in its options" in desk.arena("tournament", "t.toml", code=1).stderr
    assert desk.play(RANDOMS, game="nim", options={"marks": [1]})["games"] == 4


@pytest.mark.slow
def test_a_built_in_bot_can_import_its_plugin_and_search_it(desk):
    imagining = """
        def imagine(self, view, rng):
            state = Heap(2, Chance(b""))
            state.left = __import__("json").loads(view.json)["left"]
            state.seat = int(view.numbers[0])
            return state
        Nim.imagine = imagine
        Nim.view = lambda _, it, seat, since: generic_view(data={"left": it.left}, numbers=[seat])
        Nim.builtins = {"Search": Path(__file__).with_name("search.py")}
    """
    install(desk, "nim", imagining).with_name("search.py").write_text(
        "from arena.sdk import serve\nfrom arena.sdk.search import best_label\n"
        "from nim_plugin import Nim\n"
        "serve(lambda turn: best_label(turn, lambda it: Nim().imagine(it.view, it.rng)))\n"
    )
    bots = [builtin("search"), builtin("random")]
    rows = by_bot(desk.play(bots, game="nim", deals=20, sandbox=SANDBOX))
    assert (rows["search"]["rank"], rows["search"]["faults"]) == (1, 0)


@pytest.mark.kits
def test_pip_installs_the_new_game_from_outside_the_checkout_and_bots_are_ranked(desk):
    python = environment_over_this_one(desk.path / "venv")

    def run(*arguments):
        result = desk.shell([python, "-m", *arguments])
        assert result.returncode == 0, result.stdout + result.stderr
        return result.stdout

    run("arena", "new-game", "dice")
    greedy = desk.path / "dice/arena_dice/greedy.py"
    greedy.write_text(f"import arena_dice.game\n{greedy.read_text()}")
    run("pip", "install", "./dice")
    run("arena", "check-game", "dice")
    run("arena", "new", "python", "kit")
    desk.file(
        [builtin("greedy"), builtin("random"), {"path": "kit"}],
        game="dice",
        deals=20,
        sandbox=SANDBOX,
    )
    rows = json.loads(run("arena", "tournament", "t.toml", "--format", "json"))["ranking"]
    assert (rows[0]["bot"], {row["faults"] for row in rows}) == ("greedy", {0})
    assert "greedy" in run("arena", "tournament", "dice/tournament.toml")
    assert "dice:" not in desk.arena("games").stdout


def test_the_list_of_games_and_a_card_game_do_without_openspiel():
    script = (
        "import sys; from arena.reports.games import game_lines; import arena.store.reader; "
        f"list(game_lines()); list(game_lines('{JOKERS}')); sys.exit('pyspiel' in sys.modules)"
    )
    assert subprocess.run([sys.executable, "-c", script]).returncode == 0
