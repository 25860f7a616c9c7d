"""Notes on moves, and output that is tied to its game."""

from dataclasses import replace

import pytest

from arena.model.settings import Limits
from arena.store.notes import NOTES_DROPPED
from arena.store.writer import write_run
from tests.reports.site.runs import play, store_run
from tests.support import JOKERS, builtin, needs_sandbox

NOTING = """
turn.note(f"SECRET {turn.legal[0]}")
turn.note("\\x1b[2J</script>\\n" + "é" * 200)
print("seen", turn.game_id, turn.legal[0])
"""
LISTENING = "assert b'SECRET' not in turn._message.SerializeToString()"


@pytest.fixture(scope="module")
def played(module_desk):
    bots = [module_desk.bot("mine", NOTING), module_desk.bot("rival", LISTENING)]
    module_desk.play(bots, deals=2)
    return module_desk


def own_steps(game):
    seat, steps = game["bots"].index("mine"), enumerate(game["steps"])
    return {at: it for at, it in steps if it["seat"] == seat and it["by"] == "bot"}


def test_a_note_stands_with_its_step_as_one_harmless_line_within_the_limit(played):
    assert played.faults() == []
    for game in played.export("run", "--steps"):
        assert [it for it in game["steps"] if "note" in it] == list(own_steps(game).values())
        for step in own_steps(game).values():
            assert step["note"].startswith(f"SECRET {step['action']}; \\x1b[2J</script> é")
            assert 199 <= len(step["note"].encode()) <= 200


def test_a_replay_shows_notes_but_not_to_another_seat(played):
    count = len(own_steps(played.export("run", "--steps")[0]))
    assert played.read("replay", "run", "1").count("| SECRET") == count
    assert played.read("replay", "run", "1", "--seat", "mine").count("| SECRET") == count
    assert "SECRET" not in played.read("replay", "run", "1", "--seat", "rival")


@pytest.mark.parametrize("flags", [[], ["--notes"]])
def test_a_report_holds_notes_only_when_asked(played, flags):
    played.read("report", "run", "--out", str(played.path / "site"), *flags)
    text = "".join(it.read_text() for it in played.path.glob("site/**/*.html"))
    assert ("SECRET" in text, "[2J</script>" in text) == (bool(flags), False)


def test_output_is_tied_to_its_game_and_step(played):
    for game in played.export("run", "--steps"):
        lines = played.read("logs", "run", "mine", "--game", game["id"]).splitlines()
        told = {
            int(head.split()[1].strip(":,")): line.split(" ", 5)[4:]
            for head, line in zip(lines[::2], lines[1::2], strict=True)
            if head.startswith("Step")
        }
        actions = {at: it["action"] for at, it in own_steps(game).items()}
        assert {at: action for at, (_, action) in told.items()} == actions
        seen_as = next(iter(told.values()))[0]
        assert game["id"] in played.read("replay", "run", seen_as).splitlines()[0]
    assert "printed nothing" in played.read("logs", "run", "rival", "--game", "1")


def test_a_bots_notes_stop_at_its_budget_and_a_rivals_go_on(tmp_path):
    def noted(record):
        notes = [dict.fromkeys(range(2000 if bot == "a" else 1), "x" * 200) for bot in record.bots]
        return replace(record, outcome=replace(record.outcome, notes=tuple(notes)))

    store_run(tmp_path, ["a", "b"], skip=lambda slot: True)
    for number in (0, 1):
        with write_run(tmp_path) as run:
            run.definition = replace(run.definition, limits=Limits(notes_mb=1))
            games = play(run, ["a", "b"], skip=lambda slot, at=number: slot.number != at)
            run.add_games(map(noted, games))
            first = {bot: [it.note_at(it.bots.index(bot), 0) for it in run.games()] for bot in "ab"}
    assert first == {"a": ["x" * 200] * 2 + [NOTES_DROPPED] * 2, "b": ["x" * 200] * 4}


@pytest.mark.clock
def test_the_end_of_both_streams_is_beside_a_fault_and_in_a_check(desk):
    act = "print('x\\n' * 45_000 + 'the clue'); print('a groan', file=sys.stderr); time.sleep(20)"
    bots = [desk.bot("mine", act), builtin("random")]
    desk.play(bots, deals=3, clock={"reserve_ms": 200}, disqualify={"fault_share": 1})
    assert desk.read("logs", "run", "mine", "--game", "6").count("| the clue\n  | a groan") == 1
    for text in (desk.stderr, desk.arena("check", "mine", "--game", JOKERS, code=1).stdout):
        assert "| the clue\n  | a groan" in text


@needs_sandbox
@pytest.mark.slow
def test_writing_beside_the_bot_gets_its_hint_at_any_fault(desk):
    late = """
    class Late:
        act = staticmethod(lambda turn: act(turn))
        def game_over(self, result):
            open("bot.log", "w")
    """
    desk.play([desk.bot("mine", before=late, serve="serve(Late)"), builtin("random")], deals=4)
    assert "read-only; write to TMPDIR" in desk.stderr
