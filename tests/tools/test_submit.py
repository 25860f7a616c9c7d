import json
import shutil

import pytest

from tests.support import JOKERS, builtin, by_bot

CONTEST = f"""# Spring cup
game = "{JOKERS}"  # the short one
deals = 1

[[bots]]
builtin = "random"   # the one to beat
# the end
"""


def ranked(desk, *flags):
    return by_bot(
        json.loads(desk.arena("tournament", "cup.toml", "--format", "json", *flags).stdout)
    )


@pytest.mark.slow
def test_from_nothing_to_a_ranked_bot(desk):
    desk.arena("new", "python", "my-bot")
    assert "Created cup.toml" in desk.arena("submit", "my-bot", "cup.toml", "--game", JOKERS).stdout
    rows = ranked(desk)
    assert (rows["my-bot"]["games"], rows["my-bot"]["faults"]) == (200, 0)


@pytest.mark.slow
def test_a_submission_is_a_fixed_copy_and_a_second_is_a_new_version(desk):
    file = desk.path / "cup.toml"
    original = CONTEST.replace("\n", "\r\n").encode("utf-8-sig")
    file.write_bytes(original)
    desk.bot("mine", before="print('first')")
    assert "Entered mine, version 1" in desk.arena("submit", "mine", "cup.toml").stdout
    assert "Nothing has changed" in desk.arena("submit", "mine", "cup.toml").stdout
    desk.bot("mine", before="print('second')")
    ranked(desk)
    assert "| first" in desk.read("logs", "runs/cup", "mine")

    archive = shutil.make_archive(desk.path / "upload", "zip", desk.path, "mine")
    assert "mine, version 2" in desk.arena("submit", archive, "cup.toml", "--name", "mine").stdout
    added = b'\r\n[[bots]]\r\nname = "mine"\r\npath = "cup.bots/mine-v2"\r\n'
    assert file.read_bytes() == original + added
    assert ranked(desk, "--replace", "mine")["mine"]["version"] == 2
    assert "| first" not in desk.read("logs", "runs/cup", "mine")
    assert "first" in (desk.path / "cup.bots/mine-v1/bot.py").read_text()


@pytest.mark.slow
def test_a_refused_submission_leaves_nothing_behind(desk):
    file = desk.write("cup.toml", CONTEST)
    desk.bot("crashing", "1 / 0")
    desk.write("fake.zip", "no archive")
    before = sorted(desk.path.rglob("*"))
    assert "not entered" in desk.arena("submit", "crashing/bot.py", "cup.toml", code=1).stderr
    assert "fake.zip: cannot be unpacked" in desk.refused("submit", "fake.zip", "cup.toml")
    assert "'Random' is taken" in desk.refused("submit", "crashing", "cup.toml", "--name", "Random")
    assert (sorted(desk.path.rglob("*")), file.read_text()) == (before, CONTEST)
    desk.assert_nothing_left()


@pytest.mark.slow
def test_a_folder_of_submissions_enters_each_by_its_file_and_lists_the_broken(desk):
    desk.arena("new", "python", "kit")
    folder = desk.path / "hand in"
    shutil.copytree(desk.path / "kit", folder / "team 1")
    shutil.make_archive(folder / "team 1", "gztar", desk.path, "kit")
    shutil.make_archive(folder / "第二_1234_file/upload", "zip", desk.path / "kit")
    desk.bot("single")
    shutil.copy(desk.path / "single/bot.py", folder / "=team\x1b 3.py")
    desk.write("hand in/cut.zip", "PK")
    desk.write("hand in/typo/bot.toml", 'comand = "x"')
    desk.write("hand in/other game/bot.toml", 'command = "x"\ngames = ["bad-bunnies"]')
    desk.write("hand in/knot/bot.toml", 'command = "python bot.py"')
    (folder / "knot/bot.py").symlink_to("bot.py")
    (folder / "loop").symlink_to("loop")
    desk.write("hand in/index.html", "")
    desk.write("hand in/.DS_Store", "")
    rows = by_bot(desk.play([builtin("random")], submissions="hand in", deals=1))
    playing = {name for name, row in rows.items() if (row["games"], row["faults"]) == (8, 0)}
    assert playing == {"random", "team 1", "team 1.tar.gz", "第二_1234_file", "=team\\x1b 3"}
    assert "cut.zip: cannot be unpacked" in rows["cut"]["reason"]
    assert "typo/bot.toml, line 1: comand: unknown key" in rows["typo"]["reason"]
    assert f"lists bad-bunnies, not {JOKERS}" in rows["other game"]["reason"]
    assert "its files cannot be used" in rows["knot"]["reason"]
    assert "not: index.html" in desk.stderr
    desk.assert_nothing_left()


@pytest.mark.slow
def test_no_submission_stops_the_others_and_our_own_files_are_not_entered(desk):
    desk.write("long/bot.toml", f'command = "no-such-program{" a" * 9100}"')
    desk.write("long build/bot.toml", f'command = "x"\nbuild = "false{" a" * 9100}"')
    desk.write("number/bot.toml", f'command = "x"\nversion = 0x{"f" * 5000}')
    desk.bot("wordy")
    desk.write("wordy/bot.toml", f'command = "python bot.py{" a" * 9100}"')
    desk.bot("blank")
    desk.write("blank/data.toml", "\n" * 900_000 + "a = 1")
    desk.write("blank/requirements.txt", f"arena{' ' * 900_000}# blank")
    desk.file([builtin("random")], name="cup.toml", submissions=".", deals=1)
    for rows in (ranked(desk), ranked(desk)):
        assert sorted(rows) == ["blank", "long", "long build", "number", "random", "wordy"]
        assert (rows["blank"]["status"], rows["number"]["status"]) == ("ok", "disqualified")


@pytest.mark.slow
def test_a_submission_goes_through_when_nobody_reads_the_verdicts(desk):
    desk.bot("mine")
    with desk.start("submit", "mine", "cup.toml") as command:
        command.stdout.close()
        assert command.wait() == 0
    assert 'name = "mine"' in (desk.path / "cup.toml").read_text()


@pytest.mark.slow
def test_a_submission_is_checked_and_copied_without_its_secrets(desk):
    desk.env["ARENA_CACHE"] = str(desk.path / "cache")
    desk.write("cup.toml", CONTEST)
    desk.write("mine/.env", "KEY=made-up")
    desk.bot("mine", before="open('.env')")
    assert "hold secrets: .env" in desk.arena("submit", "mine", "cup.toml", code=1).stderr
    desk.bot("mine")
    desk.arena("submit", "mine", "cup.toml")
    assert list(desk.path.rglob(".env")) == [desk.path / "mine/.env"]


@pytest.mark.slow
def test_a_bot_that_is_entered_by_its_path_keeps_its_secrets_and_so_its_hash(desk):
    desk.write("mine/.env", "KEY=made-up")
    desk.bot("mine", before="open('.env')")
    assert by_bot(desk.play([{"path": "mine"}, builtin("random")], deals=1))["mine"]["games"] == 2
    assert desk.faults() == []
