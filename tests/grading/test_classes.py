import csv
import io
import re
import zipfile

import pytest

from arena.sources.courses.moodle import Moodle
from arena.sources.courses.system import Member
from arena.store.reader import read_run
from tests.courses import BASELINE, SYSTEMS, Canvas, csv_text, make_class, planned, zipped

GRADING = {
    "thresholds": [
        {"baseline": "Random", "share": 0, "points": 6},
        {"baseline": "random", "share": 0.5, "points": 4},
    ]
}


def hand_over(desk, system, pupils, **keys):
    files = system.download(pupils)
    stray = "hw-3-submissions/" * (system.name == "classroom") + "rubric.pdf"
    (desk.path / "all.zip").write_bytes(zipped(files | {stray: ""}))
    listed = [it for it in pupils if it.is_listed]
    (desk.path / "class.csv").write_bytes(csv_text(system.roster(listed)).encode("utf-8-sig"))
    grading = dict(GRADING)
    if system.name == "canvas":
        keys["groups"] = desk.write("groups.csv", csv_text(system.groups(listed))).name
        grading["column"] = "bots"
    keys = {"deals": 4, "grading": grading, "roster": "class.csv"} | keys
    desk.file([BASELINE], submissions="all.zip", **keys)


def rows_of(text):
    return list(csv.reader(io.StringIO(text)))


def check_every_student(desk, system, pupils, out):
    played = desk.arena("tournament", "t.toml", "--format", "csv")
    rows = {it["student_id"]: it for it in csv.DictReader(io.StringIO(played.stdout))}
    assert {key: (it["status"], it["late"] == "true") for key, it in rows.items()} == {
        system.id_of(it): (it.outcome, it.late and system.late) for it in pupils
    }
    summary = desk.arena("grade", "t.toml", "--out", out).stdout
    assert "Nobody's, so not entered: rubric.pdf" in summary
    assert all(it.remark in summary + "isqualified" for it in pupils)
    points = check_gradebook(desk.path / out, system, pupils, rows)
    check_feedback(desk.path / out, system, pupils, points)
    for key, it in rows.items():
        is_close = it["status"] == "ok" and float(it["low vs random"]) < 0.5 <= float(
            it["high vs random"]
        )
        assert bool(re.search(rf"\b{key}\)?: .* is needed", summary)) == is_close
    return played.stderr


def check_gradebook(out, system, pupils, rows):
    listed = [it for it in pupils if it.is_listed]
    before = [list(map(str, row)) for row in system.roster(listed)]
    after = rows_of((out / "gradebook.csv").read_text(encoding="utf-8"))
    at = after[0].index(system.column)
    if system.name == "canvas":
        graded = [
            row for row, it in zip(before[3:-1], listed, strict=True) if it.outcome != "missing"
        ]
        before = [[*row[:4], row[5]] for row in (before[0], before[2], *graded)]
    assert [row[:at] + row[at + 1 :] for row in after] == [it[:at] + it[at + 1 :] for it in before]
    expected = {}
    for it in listed:
        share = rows[system.id_of(it)]["share vs random"]
        expected[it.id] = {"missing": "", "disqualified": "0"}.get(it.outcome)
        if it.outcome == "ok":
            expected[it.id] = "10" if float(share) >= 0.5 else "6"
    if system.name == "canvas":
        assert [row[at] for row in after[2:]] == list(filter(None, expected.values()))
    else:
        assert [row[at] for row in after[1:]] == list(expected.values())
    return expected


def check_feedback(out, system, pupils, points):
    texts = {}
    with zipfile.ZipFile(out / "feedback.zip") as archive:
        for name in archive.namelist():
            owner = system.owner_of_feedback(name)
            texts[owner] = texts.get(owner, "") + archive.read(name).decode()
    expected = [it for it in pupils if it.files or (not it.group and system.name == "classroom")]
    assert sorted(texts) == [it.id for it in expected]
    assert len(list((out / "feedback").iterdir())) == len(pupils) - 1
    for it in expected:
        text = texts[it.id]
        assert it.remark in text
        assert set(re.findall(r"(?i)doe[a-z]{2}", text.lower())) <= {it.last.lower()}
        assert set(re.findall(r"work of (\d+)", text)) == (
            {str(it.id)} if it.outcome == "ok" else set()
        )
        assert not it.is_listed or (f"Points: {points[it.id]} of 10" in text) == bool(it.files)


@pytest.mark.slow
@pytest.mark.parametrize("system", SYSTEMS, ids=lambda it: it.name)
def test_a_class_goes_from_its_download_to_its_gradebook_twice(desk, system):
    # A large class plays alike in every system, and a small one already makes all the mistakes.
    pupils = make_class(60 if system.name == "canvas" else 21)
    hand_over(desk, system, pupils)
    check_every_student(desk, system, pupils, "first")
    with read_run(desk.path / "runs/t") as run:
        played = run.last_order

    mended, tardy, improved, unchanged = pupils[9], pupils[10], pupils[0], pupils[20]
    for it in (mended, tardy):
        it.files, it.outcome, it.remark, it.late = {"bot.py": it.bot()}, "ok", "", True
    improved.files["strategy.py"] = improved.bot(-1)
    for it in (mended, improved, unchanged):
        it.upload = 1
    hand_over(desk, system, pupils)
    assert "has not played the latest files of 3" in desk.refused("grade", "t.toml", "--out", "x")
    told = check_every_student(desk, system, pupils, "second")
    assert re.search(rf"{system.id_of(improved)}\)?: strategy.py was edited", told)
    with read_run(desk.path / "runs/t") as run:
        replaced = {it.name for it in run.bots.values() if it.version > 1}
        assert replaced == {system.id_of(it) for it in (mended, improved)}
        assert run.last_order - played == 3 * 8
    desk.arena("verify", "runs/t")


@pytest.mark.parametrize("system", SYSTEMS, ids=lambda it: it.name)
@pytest.mark.slow
def test_a_dry_run_lists_every_student_and_builds_nothing(desk, system):
    pupils = make_class(17)
    hand_over(desk, system, pupils)
    text = desk.arena("tournament", "t.toml", "--dry-run").stdout
    assert all(system.id_of(it) in text and it.remark in text + "isqualified" for it in pupils)
    assert "runs `python ./bot.py`, from hw3.zip/hw/src/bot.py (1 file)" in text
    assert (text.count("nothing was handed in"), text.count("cannot be read")) == (2, 3)
    assert not (desk.path / "runs").exists()


def test_canvas_downloads_that_were_unpacked_over_each_other_give_the_later_files(desk):
    files = {
        "doeb_102_9000_bot.py": "old",
        "doeb_LATE_102_9003_bot-1.py": "new",
        "doec_103_text.html": "",
        "doe-zoe\u0308_104_9004_bot.py": "",
        "7_105_9007_bot.py": "",
        "LATE_anon_aB3dE_9005_bot.py": "",
        "anon_12345_9006_my_2_3_bot.py": "",
    }
    found = planned(desk, files)
    assert {bot: it["late"] for bot, it in found.items()} == {
        "102": True,
        "103": False,
        "104": False,
        "105": False,
        "anon_aB3dE": True,
        "anon_12345": False,
    }
    assert "bot-1.py is taken as the later upload, and not bot.py" in found["102"]["remarks"]
    assert "only text.html" in found["103"]["plan"]


def test_moodle_is_read_without_folders_and_under_blind_marking(desk):
    desk.write("class.csv", "Identifier,Status,Grade\nParticipant 7,x,\nParticipant 8,x,\n")
    files = {f"Participant_7_assignsubmission_file_{it}": "" for it in ("bot.py", "a_b.py")}
    found = planned(desk, files, roster="class.csv")
    assert found["7"]["plan"].endswith("from bot.py (2 files)")
    assert found[None]["students"] == [{"id": "8", "name": "Participant 8"}]


def test_moodle_can_match_the_feedback_of_a_student_who_handed_in_nothing():
    label = Moodle().label_for(Member("8", "Ann_B. Doe"))
    assert list(Moodle().feedback_files(label, {"a": ""})) == [
        "Ann B  Doe_8_assignsubmission_file_/a"
    ]


def test_a_shared_account_and_a_second_repository_are_named(desk):
    desk.write("class.csv", "identifier,github_username\na,one\nb,ONE\nc,two\n")
    files = {f"hw-{it}/bot.py": "" for it in ("one", "two", "two-1")}
    found = planned(desk, files, roster="class.csv")
    assert found["a"]["remarks"] == ["2 rows of the roster share this account, and its result"]
    assert found["c"]["remarks"] == ["hw-two is taken, and not hw-two-1"]


def test_a_plain_folder_is_matched_with_any_class_list(desk):
    desk.write("class.csv", 'Name,Login\n"Doe, Ann",ad1\nBob Doe,bd2\nCy Doe,cd3\nDi Doe,dd4\n')
    files = {"ann_doe.py": "", "BD2/bot.py": "", "cd3.ipynb": "", "eve.py": ""}
    found = planned(desk, files, roster="class.csv")
    assert {bot: it["students"][0]["name"] for bot, it in found.items()} == {
        "ann_doe": "Doe, Ann",
        "BD2": "Bob Doe",
        "cd3": "Cy Doe",
        "eve": "eve",
        None: "Di Doe",
    }


def test_dated_files_are_no_canvas_download(desk):
    files = dict.fromkeys(["bot_2024_11_15.py", "bot_2024_12_1_b.py", "v_1_2_b.py"], "")
    assert set(planned(desk, files)) == {it.removesuffix(".py") for it in files}


@pytest.mark.parametrize(
    ("name", "cause"),
    [("anon_aB3dE_9_bot.py", "the download is anonymous"), ("roe_5_9_bot.py", "of none of the 1")],
)
def test_a_roster_that_fits_no_submission_is_refused(desk, name, cause):
    desk.write(f"in/{name}", "")
    desk.write("class.csv", csv_text(Canvas().roster(make_class(16))))
    desk.file([BASELINE], submissions="in", roster="class.csv")
    assert cause in desk.refused("tournament", "t.toml", "--dry-run")


@pytest.mark.slow
def test_a_run_that_began_as_a_plain_folder_goes_on_as_one(desk):
    desk.write("in/doea_101_9001_bot.py", make_class(16)[0].bot())
    first = desk.play([BASELINE], submissions="in", plain_folder=True)
    again = desk.play([BASELINE], submissions="in", deals=3)
    assert [it["bot"] for it in first["grades"] + again["grades"]] == ["doea_101_9001_bot"] * 2


@pytest.mark.slow
def test_a_student_who_leaves_the_download_keeps_their_games_for_their_return(desk):
    system, pupils = Canvas(), make_class(20)[14:18]
    hand_over(desk, system, pupils)
    first = desk.arena("tournament", "t.toml", "--format", "csv").stdout
    for _ in range(2):
        hand_over(desk, system, pupils[:-1])
        assert "no longer among the submissions" in desk.arena("tournament", "t.toml").stdout
    hand_over(desk, system, pupils)
    assert desk.arena("tournament", "t.toml", "--format", "csv").stdout == first


@pytest.mark.slow
def test_points_that_cannot_be_given_are_refused_with_their_place(desk):
    hand_over(desk, Canvas(), make_class(20)[14:18])
    desk.arena("tournament", "t.toml")
    text = (desk.path / "t.toml").read_text()
    for old, new, cause in [
        ('"Random"', '"greedy"', "'greedy' is no baseline"),
        ("share = 0.5", "share = 50", "must be from 0 to 1"),
        ("share = 0.5", "score = 0.5", 'needs objective = "score"'),
        ('column = "bots"', "", "must name one of Essay (76) and Bots (77)"),
        ('column = "bots"', 'column = "bot"', "did you mean 'Bots'"),
        ("deals = 4", "deals = 5", "is unfinished"),
    ]:
        desk.write("t.toml", text.replace(old, new))
        assert cause in desk.refused("grade", "t.toml", "--out", "out")
        assert not (desk.path / "out").exists()
    desk.write("t.toml", text.replace('"bots"', '"76"'))
    result = desk.arena("grade", "t.toml", "--out", "out")
    assert "add up to 10, but the assignment has 5" in result.stderr
    assert "4.50 becomes" in result.stdout
