"""All the starter kits, made outside the checkout. None is ever skipped."""

from contextlib import closing
from dataclasses import replace
from pathlib import Path

import pytest

from arena.builds.builder import Builder
from arena.model.listener import Listener
from arena.model.settings import Build, Limits
from arena.runtime.host import Host
from arena.runtime.spec import MIN_THREADS, Hosting
from arena.sources.bundle import read_bundle
from arena.tools.kits import LANGUAGES
from arena.wire.v1.bot_pb2 import PlayRequest, Turn
from tests.games.plugins import install, install_template
from tests.support import BUNNIES, HAS_SANDBOX, JOKERS, ROOT, builtin, by_bot

pytestmark = [pytest.mark.kits, pytest.mark.timeout(2400)]

ON_GRPC = [it for it in LANGUAGES if it != "c"]
KITS = [{"path": f"my {language}"} for language in LANGUAGES]
SANDBOX = "required" if HAS_SANDBOX else "off"
NOTES = {
    "python": ("strategy.py", "view = turn.view", "turn.note('hello')"),
    "go": ("strategy.go", "Choose(turn *wire.Turn) int {", 's.Note = "hello"'),
    "node": ("src/strategy.ts", "choose(turn: Turn): number {", 'this.note = "hello";'),
    "rust": ("src/strategy.rs", "turn: &Turn) -> usize {", 'self.note = "hello".into();'),
    "cpp": ("src/strategy.cc", "Choose(const wire::Turn& turn) {", 'note = "hello";'),
    "c": ("bot.c", "stdout is only for answers.", 'puts("note hello");'),
    "java": ("src/main/java/bot/Strategy.java", "Any view = turn.getView();", 'note = "hello";'),
}


@pytest.fixture(scope="module")
def desk(module_desk):
    """Each kit gets a line that leaves a note, as building it a second time would take minutes."""
    for language in LANGUAGES:
        module_desk.arena("new", language, f"my {language}")
        name, place, line = NOTES[language]
        file = module_desk.path / f"my {language}" / name
        file.write_text(file.read_text().replace(place, f"{place}\n        {line}"))
    return module_desk


@pytest.mark.parametrize("language", LANGUAGES)
def test_a_new_kit_passes_the_check(desk, language):
    result = desk.arena("check", f"my {language}")
    assert result.stdout.endswith("is ready to play.\n")
    assert "warning games kept apart" not in result.stdout
    assert ("games at once" in result.stdout) == (language in ON_GRPC)
    assert "dependencies are missing" not in result.stderr


@pytest.mark.parametrize(("game", "deals"), [(BUNNIES, 5), (JOKERS, 50)])
def test_the_kits_play_each_other_without_a_fault_and_beat_random(desk, game, deals):
    rows = by_bot(
        desk.play([*KITS, builtin("random")], game=game, deals=deals, out=game, sandbox=SANDBOX)
    )
    assert {(row["status"], row["games"], row["faults"]) for row in rows.values()} == {
        ("ok", 14 * deals, 0)
    }
    games = [it for it in desk.export(game) if "random" in it["bots"]]
    for kit in KITS:
        places = [
            it["places"][it["bots"].index(kit["path"])] for it in games if kit["path"] in it["bots"]
        ]
        assert places.count(1) / len(places) > 0.6
    desk.assert_nothing_left()


def test_the_kits_play_within_a_small_memory_limit(desk):
    limits = {"memory_mb": 256}
    rows = by_bot(desk.play(KITS, deals=2, out="small", sandbox=SANDBOX, limits=limits))
    assert {(row["status"], row["faults"]) for row in rows.values()} == {("ok", 0)}


def test_the_kits_play_a_game_that_they_do_not_know(desk):
    install(desk, "nim")
    rows = by_bot(desk.play(KITS, game="nim", deals=2, out="nim", sandbox=SANDBOX))
    assert {(row["status"], row["games"], row["faults"]) for row in rows.values()} == {
        ("ok", 24, 0)
    }


def test_the_kits_play_the_grid_game(desk):
    install_template(desk, "miners", "grid")
    keys = {"game": "miners", "options": {"turns": 20}, "deals": 2, "sandbox": SANDBOX}
    ranking = desk.play(KITS, out="grid", **keys)
    assert {(it["status"], it["games"], it["faults"]) for it in ranking["ranking"]} == {
        ("ok", 24, 0)
    }
    assert ranking["decisions"] == 84 * 2 * 20


@pytest.mark.parametrize("language", ON_GRPC)
def test_a_kit_answers_every_turn_of_a_request_over_tcp_with_the_fewest_threads(
    desk, language, monkeypatch
):
    monkeypatch.setenv("ARENA_CACHE", desk.env["ARENA_CACHE"])
    monkeypatch.setattr("arena.runtime.host.STOP_SECONDS", 20)  # The machine may be busy.
    bundle = read_bundle(desk.path / f"my {language}", language)
    program = replace(
        Builder(Build(), HAS_SANDBOX, Listener()).build(language, bundle), transport="tcp"
    )
    turns = [Turn(id=it, game_id=f"game {it}", legal=["a", "b"]) for it in (1, 2, 3)]
    hosting = Hosting(BUNNIES, 30, Limits(), HAS_SANDBOX, threads=MIN_THREADS)
    with closing(Host(hosting, desk.temp / "host")) as host:
        bot = host.start(program)
        assert bot.batching.is_automatic
        response, _ = bot.ask(PlayRequest(turns=turns), 10, 10)
        assert bot.process.address.startswith("127.0.0.1:")
        assert host.stop([bot])
    assert sorted(it.turn_id for it in response.choices if it.HasField("index")) == [1, 2, 3]


def test_one_line_in_each_kit_puts_a_note_beside_its_moves(desk):
    desk.play(KITS, out="notes", players=len(KITS), deals=1)
    steps = [step for game in desk.export("notes", "--steps") for step in game["steps"]]
    assert {step.get("note") for step in steps if step["by"] == "bot"} == {"hello"}


def test_the_go_kit_builds_by_hand_and_passes_its_usual_check(desk):
    """It is here because arena has compiled its dependencies already, which takes minutes."""
    desk.arena("check", "my go", "--game", JOKERS)
    for home in Path(desk.env["ARENA_CACHE"]).glob("dependencies/*/home"):
        if (home / "go").exists():
            desk.env |= {"GOMODCACHE": f"{home}/go/pkg/mod", "GOCACHE": f"{home}/.cache/go-build"}
    desk.arena("new", "go", "by-hand")
    result = desk.shell([ROOT / ".ci/check_kit", "go", "by-hand"])
    assert result.returncode == 0, result.stdout + result.stderr
