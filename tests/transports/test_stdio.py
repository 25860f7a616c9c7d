"""Bots on stdin and stdout, as real processes."""

import json
import zipfile
from random import Random

import pytest
from google.protobuf.descriptor_pb2 import FileDescriptorProto, FileOptions
from google.protobuf.struct_pb2 import Struct

from arena.games.interface.chance import Chance
from arena.games.interface.game import Observer
from arena.games.rules import default_rules
from arena.sources.bot_files import open_source
from arena.store.reader import read_run
from arena.transports.stdio.views import written_view
from arena.wire.v1.bot_pb2 import GenericView, PlayRequest, Turn
from tests.contest.server import Server
from tests.games.plugins import install, install_template
from tests.sandbox.machines import become
from tests.support import BUNNIES, JOKERS, builtin, by_bot, needs_linux, needs_sandbox, slow_except
from tests.transports.bots import ANSWER, IN_CPP, LAST_LEGAL, LOOP, needs_compiler, shell_bot

pytestmark = needs_linux


def steps_of(desk, name):
    return [
        step
        for game in desk.export("run", "--steps")
        for step in game["steps"]
        if game["bots"][step["seat"]] == name and step["by"] == "bot"
    ]


@pytest.mark.parametrize("machine", slow_except(["bubblewrap", "abi 3", "portable"], "bubblewrap"))
def test_a_shell_loop_plays_with_notes_and_a_log_and_the_run_verifies(desk, machine):
    if machine == "portable":
        desk.env["ARENA_PORTABLE"] = "1"
    else:
        become(desk, machine)
    answer = r'echo thinking >&2; printf "note took\r\nnote %s\n\n %s \r\n" "$choice" "$choice"'
    desk.play([shell_bot(desk, "loop", answer), builtin("random")], concurrency=3)
    steps = steps_of(desk, "loop")
    assert desk.faults() == [] and steps
    assert [(it["action"], it["note"]) for it in steps] == [
        (it["legal"][-1], f"took; {it['legal'][-1]}") for it in steps
    ]
    assert desk.printed("loop") == ["thinking"] * len(steps)
    desk.read("verify", "run")
    desk.assert_nothing_left()


@pytest.mark.slow
def test_a_bot_is_told_its_params_and_each_game_from_start_to_end(desk):
    script = LOOP.format(ANSWER).replace("  case", r'  printf "%s\n" "$word $rest" >&2; case')
    bot = shell_bot(desk, "echo", script=script, params={"depth": 3, "style": "very\nbold"})
    clock = {"move_ms": 70, "increment_ms": 5}
    desk.play([bot, builtin("random")], game=BUNNIES, deals=1, concurrency=1, clock=clock)
    lines = [it.strip() for it in desk.printed("echo")]
    told = {"playing bad-bunnies", "param depth 3", r'param style "very\nbold"', "go 70 20070 5"}
    assert told <= set(lines)
    for game in desk.export():
        assert f"final_scores 2 {' '.join(map(str, game['scores']))}" in lines
        assert f"places 2 {' '.join(map(str, game['places']))}" in lines
    words = [it.split()[0] for it in lines]
    assert (words.count("start"), words.count("end")) == (2, 2)
    assert words.count("view") == words.count("json") == words.count("go") + 2


# With two writes, the second line might come only after the next turn has been sent.
AT_ONCE = 'printf "%s\\n%s\\n" "$choice" "{}"'
MISTAKES = {
    "debugs": (f"echo hand is good; {ANSWER}", "", "illegal", "print debugging to stderr"),
    "repeats": (AT_ONCE.format("$choice"), "", "protocol", "when no answer was due"),
    "notes late": (AT_ONCE.format("note late"), "", "protocol", "a note goes before the answer"),
    "greets": (ANSWER, "echo hello", "start", "printed 'hello' when no answer was due"),
    "floods": ("yes note | head -n 300000", "", "protocol", "flooded stdout with over 256 KB"),
    "floods a line": ("head -c 2000000 /dev/zero", "", "protocol", "flooded stdout"),
    "evaluates": (f"echo evaluation nan; {ANSWER}", "", "protocol", "expected a number"),
    "quits": ("exit", "", "crash", "until its stdin ends, and plays many games"),
    "fails": ("echo broken >&2; exit 3", "", "crash", "exited with code 3"),
}


def test_each_mistake_gets_a_fault_that_names_it_and_harms_no_rival(desk):
    bots = [shell_bot(desk, name, *it[:2]) for name, it in MISTAKES.items()]
    bots += [shell_bot(desk, "noisy", f"head -c 200000 /dev/zero >&2; {ANSWER}")]
    bots += [shell_bot(desk, "sound", baseline=True)]
    rows = by_bot(desk.play(bots, game=BUNNIES, deals=1))
    found = {it["bot"]: (it["kind"], it["reason"]) for it in desk.faults()}
    found |= {name: ("start", it["reason"]) for name, it in rows.items() if not it["games"]}
    assert found.keys() == MISTAKES.keys()
    for name, (*_, kind, words) in MISTAKES.items():
        assert found[name][0] == kind and words in found[name][1], (name, found[name])
    desk.assert_nothing_left()


@pytest.mark.slow
@needs_compiler
def test_a_silent_bot_is_told_why_no_answer_came(desk):
    desk.write("unflushed.c", LAST_LEGAL.replace(", fflush(stdout)", ""))
    desk.write(
        "thinker.c",
        LAST_LEGAL.replace(
            'printf("%s\\n", choice)', "for (volatile long i = 0; i < 2e10; i++) {}"
        ).replace("{}, ", "{} "),
    )
    bots = [{"path": "unflushed.c"}, {"path": "thinker.c"}]
    bots += [shell_bot(desk, "no newline", 'printf %s "$choice"')]
    bots += [shell_bot(desk, "deaf", script="read -r a; read -r b; sleep 30")]
    bots += [shell_bot(desk, "asleep", script="sleep 30", clock={"start_ms": 500})]
    bots = [it | {"clock": {"reserve_ms": 500} | it.get("clock", {})} for it in bots]
    rows = by_bot(desk.play([*bots, shell_bot(desk, "sound", baseline=True)], deals=1))
    reasons = {it["bot"]: it["reason"] for it in desk.faults()}
    assert "flush stdout" in reasons["unflushed"] and "flush" not in reasons["thinker"]
    assert "without a newline" in reasons["no newline"]
    assert "has not read its stdin" in reasons["deaf"]
    assert "expected it to read its stdin within start_ms" in rows["asleep"]["reason"]


@pytest.mark.clock
def test_neither_a_slow_start_nor_work_after_a_game_is_charged_to_a_move(desk):
    script = "sleep 0.6" + LOOP.format(ANSWER).replace("esac", "playing|end) sleep 0.6 ;; esac")
    clock = {"move_ms": 1, "reserve_ms": 1000}
    desk.play([shell_bot(desk, "slow", script=script), builtin("random")], clock=clock)
    assert desk.faults() == [] and by_bot(desk.ranking())["slow"]["slowest_ms"] < 300


@pytest.mark.slow
def test_it_plays_open_actions_and_moves_that_are_chosen_at_once(desk):
    install_template(desk, "miners", "grid")
    script = LOOP.format(ANSWER).replace("legal)", "legal|example)")
    bots = [shell_bot(desk, "loop", script=script), shell_bot(desk, "chatty", "echo hello")]
    desk.play([*bots, builtin("random")], game="miners", options={"turns": 5}, deals=1)
    assert {it["bot"] for it in desk.faults()} == {"chatty"}
    assert "expected JSON, got 'hello'" in desk.faults()[0]["reason"]


@pytest.mark.slow
def test_labels_that_are_no_plain_lines_can_each_be_chosen(desk):
    install(desk, "nim", ODD_LABELS)
    picks = 'n=$((n % 4 + 1)); eval "echo \\"\\$label$n\\""'
    script = LOOP.format(picks).replace("choice=$rest", 'i=$((i % 4 + 1)); eval "label$i=\\$rest"')
    desk.play([shell_bot(desk, it, script=script) for it in "ab"], game="nim", deals=3)
    assert desk.faults() == []
    with read_run(desk.path / "run") as run:
        assert {it for game in run.games() for it in game.outcome.actions} == {0, 1, 2, 3}


ODD_LABELS = r"""
_apply = Heap.apply
Heap.legal = lambda self: ["", "note\ngo", "note go", " a "]
Heap.apply = lambda self, label: _apply(self, "1")
"""


@pytest.mark.slow
@needs_compiler
@needs_sandbox
def test_a_lone_file_is_a_bot_in_a_class_and_in_every_tool(desk):
    desk.write("hand-in/ada.c", LAST_LEGAL)
    desk.write("hand-in/BO.C", LAST_LEGAL)
    desk.write("hand-in/cy.cpp", IN_CPP)
    desk.write("hand-in/typo.c", LAST_LEGAL.replace("void", "viod x"))
    with zipfile.ZipFile(desk.path / "hand-in/di.zip", "w") as archive:
        archive.writestr("homework/-my bot.cc", IN_CPP)
        archive.writestr("homework/report.txt", "")
    rows = by_bot(desk.play([builtin("random")], submissions="hand-in", deals=1))
    assert desk.faults() == [] and "viod" in desk.stderr and "--network" not in desk.stderr
    assert {name for name, it in rows.items() if it["status"] != "ok"} == {"typo"}
    assert len(rows) == 6

    assert desk.arena("check", "hand-in/ada.c").stdout.endswith("is ready to play.\n")
    assert "network" not in desk.arena("check", "hand-in/typo.c", code=1).stderr
    desk.arena("submit", "hand-in/ada.c", "club.toml", "--game", JOKERS)
    assert "ada" in desk.arena("tournament", "club.toml").stdout
    compared = desk.arena("compare", "greedy", "hand-in/ada.c", "--game", BUNNIES, "--seed", "1")
    assert "better" in compared.stdout
    game = next(it["id"] for it in desk.export() if "ada" in it["bots"])
    desk.arena("debug", "run", game, "--seat", "ada", "--bot", "hand-in/cy.cpp")


@pytest.mark.slow
@needs_compiler
def test_a_contest_takes_a_lone_c_file(desk):
    with Server(desk).start() as server:
        assert server.verdict(server.send("ada", LAST_LEGAL, "My Bot.C"))["state"] == "playing"
        assert server.settled(ada=1)["ada"]["games"] == 4
        chatty = LAST_LEGAL.replace("while (", 'puts("hello"), fflush(stdout); while (')
        assert "debugging to stderr" in str(server.verdict(server.send("bo", chatty, "bot.c")))


@pytest.mark.parametrize(
    ("files", "taken", "doubted"),
    [
        (["helper.c", "src/bot.py"], "src/bot.py", ()),
        (["bot.c", "bot (1).c", "cards.h"], "bot.c", ("bot (1).c",)),
        (["hw/mine.CPP", "hw/tests/try.c"], "hw/mine.CPP", ()),
    ],
)
def test_the_c_file_that_is_meant_is_taken(desk, files, taken, doubted):
    for name in files:
        desk.write(f"work/{name}", "")
    bundle = open_source(desk.path / "work", "work", desk.temp)
    assert bundle.entry == taken and set(doubted) <= set(bundle.passed_over)


@pytest.mark.slow
@needs_compiler
def test_the_c_kit_is_short_and_beats_random_also_without_its_manifest(desk):
    desk.arena("new", "c", "mine")
    assert len((desk.path / "mine/bot.c").read_text().splitlines()) < 80
    assert not (desk.path / "mine/proto").exists()
    for game, path in ((BUNNIES, "mine"), (JOKERS, "mine/bot.c")):
        bots = [{"name": "mine", "path": path}, builtin("random")]
        row = by_bot(desk.play(bots, game=game, deals=100, out=game))["mine"]
        assert row["faults"] == 0 and row["wins"] > 120


def test_the_lines_of_a_view_are_its_fields_in_order():
    rules = default_rules(BUNNIES)
    view = rules.game.view_type(seat=1, hand=[2, 9], passed=[False, True], phase=2)
    view.actions.add(kind=1, card=9, call=1)
    view.events.add().round_started.hand.append(4)
    *lines, data = written_view(type(view), view.SerializeToString()).splitlines()
    assert lines == [
        *("view", "seat 1", "options 0 0 0", "round 0", "phase keep_or_ditch", "hand 2 2 9"),
        *("scores 0", "hand_sizes 0", "passed 2 0 1", "pile 0", "call none", "leader 0"),
        *("actions play 9 higher", "events round_started 0 0 1 4"),
    ]
    started = {"round_started": {"round": 0, "opener": 0, "hand": [4]}}
    assert json.loads(data[5:])["events"] == [started]


def test_no_text_in_a_view_can_pass_for_a_keyword():
    view = GenericView(text="a\ngo\rlegal b", json='{\n"a": 1}', numbers=[0.5, 2])
    assert written_view(GenericView, view.SerializeToString()).splitlines() == [
        *("view", "text a", "text go", "text legal b", "numbers 2 0.5 2", 'json { "a": 1}')
    ]
    own = Turn(legal=["a\ngo"], game_id="\ngo")
    request = PlayRequest(turns=[own])
    nested = Struct()
    nested.update({"go": {"\ngo": [1, "\ngo", None]}})
    for message in (own, request, nested, FileDescriptorProto(name="\ngo")):
        lines = written_view(type(message), message.SerializeToString()).splitlines()
        assert not {"go", "legal"} & {it.split()[0] for it in lines} and json.loads(lines[-1][5:])


@pytest.mark.parametrize("game_id", [BUNNIES, JOKERS])
def test_the_json_holds_exactly_the_view_at_every_turn_of_random_games(game_id):
    rules, rng = default_rules(game_id, 3), Random(1)
    for _ in range(3):
        state = rules.start_with(Chance(rng.randbytes(16)))
        observer = Observer(rules.game, state, 3)
        while state.seat is not None:
            view = observer.view(state.seat)
            text = written_view(type(view), view.SerializeToString())
            assert message_from(json.loads(text.splitlines()[-1][5:]), type(view)()) == plain(view)
            assert text.count("\nactions ") == len(state.legal())
            state.apply(rng.choice(state.legal()))


def plain(view):
    """The card that a rival drew is unset in the message, and all zeros in the JSON."""
    for event in view.events:
        if event.WhichOneof("kind") == "drew":
            event.drew.card.SetInParent()
    return view


def message_from(data, message):
    message.SetInParent()
    for name, value in data.items():
        if isinstance(value, dict):
            message_from(value, getattr(message, name))
        elif isinstance(value, list):
            field = getattr(message, name)
            for it in value:
                message_from(it, field.add()) if isinstance(it, dict) else field.append(it)
        elif isinstance(value, str):
            names = message.DESCRIPTOR.fields_by_name[name].enum_type.values
            fitting = (it.number for it in names if it.name.lower().endswith(f"_{value}"))
            setattr(message, name, 0 if value == "none" else next(fitting))
        else:
            setattr(message, name, value)
    return message


def test_a_field_that_was_serialised_in_parts_is_written_whole():
    kind = default_rules(BUNNIES).game.view_type
    parts = [kind(hand=[1], scores=[300]), kind(options={"hand_size": 5}, hand=[200, 2])]
    parts.append(kind(options={"target_score": 9}))
    lines = written_view(kind, b"".join(it.SerializeToString() for it in parts)).splitlines()
    assert {"hand 3 1 200 2", "scores 1 300", "options 5 9 0"} <= set(lines)


def test_a_field_that_is_not_set_has_its_declared_default():
    lines = written_view(FileOptions, b"").splitlines()
    assert {"optimize_for speed", "cc_enable_arenas 1"} <= set(lines)
