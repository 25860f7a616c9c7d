"""A start that fails is tried again, at once and on a resume."""

import psutil
import pytest

from tests.support import builtin, by_bot, needs_linux, needs_sandbox, wait_for

pytestmark = [pytest.mark.slow, needs_linux]

KILLED_WHILE_DOOMED = """
doom = {!r}
if left := int(open(doom).read()):
    open(doom, "w").write(str(left - 1))
    os.kill(os.getpid(), signal.SIGKILL)
"""
KEYS = {"sandbox": "off", "concurrency": 1}


def doomed_bot(desk, kills):
    """The count lies outside the bot's folder, so that changing it makes no new version."""
    doom = desk.write("doom", str(kills))
    return desk.bot("unlucky", before=KILLED_WHILE_DOOMED.format(str(doom)))


def test_two_kills_in_a_row_cost_a_bot_nothing(desk):
    ranking = desk.play([doomed_bot(desk, 2), builtin("random")], **KEYS)
    assert (by_bot(ranking)["unlucky"]["status"], ranking["games"], desk.faults()) == ("ok", 4, [])


@needs_sandbox
def test_a_kill_from_outside_while_a_bot_starts_in_the_sandbox_costs_it_nothing(desk):
    desk.file([desk.bot("slow", before="time.sleep(0.5)"), builtin("random")], concurrency=1)
    with desk.start("tournament", "t.toml", "--out", "run") as command:
        children = psutil.Process(command.pid).children
        wait_for(lambda: list(filter(is_the_bot, children(recursive=True))))[0].kill()
        command.communicate()
    assert (command.returncode, desk.faults(), desk.stored_games()) == (0, [], 4)


def is_the_bot(process):
    try:
        return "python" in process.name() and process.cmdline()[-1] == "bot.py"
    except (psutil.Error, IndexError):
        return False


def test_a_resume_lets_a_bot_back_in_that_starts_and_replays_only_what_it_missed(desk):
    bots = [doomed_bot(desk, 6), builtin("random"), builtin("greedy")]
    keys = KEYS | {"players": 3}
    assert "could not start" in by_bot(desk.play(bots, **keys))["unlucky"]["reason"]
    first = desk.export()

    still_out = desk.play(bots, **keys)
    assert by_bot(still_out)["unlucky"]["status"] == "disqualified"
    assert desk.export() == first
    assert (desk.path / "doom").read_text() == "0"

    back = desk.play(bots, **keys)
    assert "unlucky starts now, so it is back in" in desk.stderr
    assert (back["missing"], back["voids"], desk.faults()) == (0, 0, [])
    desk.play(bots, out="untroubled", **keys)
    assert desk.export() == desk.export("untroubled")
    desk.arena("verify", "run")


def test_a_resume_gives_no_second_try_at_a_game_that_a_bot_has_seen(desk):
    marker = str(desk.path / "has-played")
    quitter = desk.bot(
        "quitter",
        act=f"open({marker!r}, 'w').close(); os._exit(1)",
        before=f"assert not os.path.exists({marker!r})",
    )
    bots = [quitter, builtin("random")]
    desk.play(bots, **KEYS)
    assert [it["kind"] for it in desk.faults()].count("start") == 1
    (seen,) = (it for it in desk.export() if it["faults"][0]["kind"] == "crash")
    (desk.path / "has-played").unlink()
    desk.play(bots, **KEYS)
    assert seen in desk.export()


def test_a_ban_for_other_faults_or_by_the_organiser_outlasts_a_resume(desk):
    bots = [doomed_bot(desk, 3), desk.bot("illegal", "return 'no'"), builtin("random")]
    desk.play(bots, deals=4, **KEYS)
    desk.arena("disqualify", "run", "unlucky", "--reason", "could not start: it is late")
    rows = by_bot(desk.play(bots, deals=4, **KEYS))
    assert [rows[it]["status"] for it in ("unlucky", "illegal")] == ["disqualified"] * 2
