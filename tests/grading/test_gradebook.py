import csv
import io
import zipfile

import pytest

from tests.courses import SYSTEMS, Pupil, csv_text, graded, play_class, zipped

BOT = Pupil(1, "", "").bot()
NAMES = ["=zz(1)", "Esc\x1b[2J", "@x", "a;+zz(1)"]


@pytest.mark.slow
@pytest.mark.parametrize("system", SYSTEMS, ids=lambda it: it.name)
def test_a_name_stays_text_and_what_the_import_reads_stays_as_it_was(desk, system):
    pupils = [Pupil(101 + 2 * at, "zz", "1") for at in range(len(NAMES))]
    for it in pupils:
        it.files = {"bot.py": it.bot()} if it is pupils[0] else {"notes.txt": ""}
    (desk.path / "all.zip").write_bytes(zipped(system.download(pupils)))
    before = [list(map(str, row)) for row in system.roster(pupils)]
    students = range(3, 7) if system.name == "canvas" else range(1, 5)
    column = {"canvas": 0, "moodle": 1, "classroom": 3}[system.name]
    for at, name in zip(students, NAMES, strict=True):
        before[at][column] = name
        if system.name == "classroom":
            before[at][2] = "-1.50"
    desk.write("class.csv", csv_text(before))
    grading = {"thresholds": [{"baseline": "random", "share": 0, "points": 10}]}
    grading |= {"column": system.column}
    keys = {"submissions": "all.zip", "roster": "class.csv", "grading": grading, "seed": None}
    desk.file([{"builtin": "random", "baseline": True}], sandbox="off", deals=1, **keys)
    desk.arena("tournament", "t.toml")
    desk.arena("grade", "t.toml", "--out", "out")
    after = list(csv.reader(io.StringIO((desk.path / "out/gradebook.csv").read_text("utf-8"))))
    if system.name == "canvas":
        before = [[*row[:4], row[5]] for row in (before[0], *before[2:-1])]
        students = range(2, 6)
    assert [after[at][column] for at in students] == ["'=zz(1)", r"Esc\x1b[2J", "'@x", "a;'+zz(1)"]
    points = after[0].index(system.column)
    assert after[students[0]][points] == "10"
    for old, new in zip(before, after, strict=True):
        assert all(new[at] == it for at, it in enumerate(old) if at not in (column, points))


@pytest.mark.slow
def test_canvas_gets_nothing_back_that_could_undo_another_grade(desk):
    roster = """\
        LastName,FirstName,ID,SIS User ID,SIS Login ID,Section,Notes,Essay (76),Bots (77),Override Score
        ,,,,,,,Manual Posting,,
        Points Possible,,,,,,,5,10,
        Doe,A,101,s1,adoe,One,kind,4,,80
        Doe,B,102,s2,bdoe,One,,3,7,
        Doe,C,103,s3,cdoe,One,,2,,
        Student,Test,999,,,One,,1,1,
    """  # noqa: E501
    files = {
        "doea_LATE_101_9001_bot.py": "import strategy",
        "doea_LATE_101_9002_strategy-3f2b8c1e-7a4d-4e0b-9c55-1d2e3f4a5b6c.py": BOT,
        "team_7_103_9005_agent-2.py": BOT,
        "team_7_103_9006_bot.toml": 'command = ["python", "agent-2.py"]',
    }
    set_grading = play_class(desk, files, roster)
    set_grading(column="Bots", late_penalty=1)
    summary, gradebook, _ = graded(desk)
    assert gradebook == [
        "LastName,FirstName,ID,SIS User ID,SIS Login ID,Section,Bots (77)",
        "Points Possible,,,,,,10",
        "Doe,A,101,s1,adoe,One,9",
        "Doe,C,103,s3,cdoe,One,10",
    ]
    assert "A Doe (101): late, so 1 taken off the 10 earned" in summary
    with zipfile.ZipFile(desk.path / "out/feedback.zip") as archive:
        names = ["doea_LATE_101_9002_feedback.txt", "team_no7_103_9006_feedback.txt"]
        assert sorted(archive.namelist()) == names


@pytest.mark.slow
def test_moodle_gets_no_old_comment_back_and_what_it_may_skip_is_listed(desk):
    roster = """\
        Identifier,Full name,Status,Grade,Maximum Grade,Grade can be changed,Marker 1,Last modified (grade),Feedback comments
        Participant 1,A,Submitted for grading,,8.00,Yes,3,-,- well done
        Participant 2,B,Submitted for grading,,8.00,Yes,,-,
        Participant 3,C,Submitted for grading,,8.00,No,,-,
        Participant 4,D,No submission,5.00,8.00,Yes,,-,
    """  # noqa: E501
    names = ["A_1_assignsubmission_file/bot.py", "B_2_assignsubmission_file/a.pdf"]
    files = dict.fromkeys([*names, "C_3_assignsubmission_file/a.pdf"], BOT)
    play_class(desk, files, roster)()
    summary, gradebook, _ = graded(desk)
    assert gradebook == [
        "Identifier,Full name,Status,Grade,Maximum Grade,Last modified (grade)",
        "Participant 1,A,Submitted for grading,10,8.00,-",
        "Participant 2,B,Submitted for grading,0,8.00,-",
        "Participant 3,C,Submitted for grading,0,8.00,-",
        "Participant 4,D,No submission,,8.00,-",
    ]
    assert summary.index("give gradebook.csv") < summary.index("then give feedback.zip")
    assert summary.splitlines()[-3:] == [
        "  A (1) gets 10, but that is more than the maximum grade",
        "  B (2) gets 0, but some versions skip a 0",
        "  C (3) gets 0, but the grade is locked",
    ]
    desk.write("class.csv", roster.replace("Maximum Grade", "Scale"))
    assert "is graded on a scale" in desk.refused("grade", "t.toml", "--out", "scaled")


@pytest.mark.slow
def test_a_write_that_fails_leaves_nothing_in_the_way_of_another_try(desk):
    resource = pytest.importorskip("resource")
    files = {"ann.py": "print('x' * 100_000)\n" + BOT}
    play_class(desk, files, "Name\nAnn\n")()

    def small_disk():
        resource.setrlimit(resource.RLIMIT_FSIZE, (50_000, 50_000))

    for command in (["grade", "t.toml", "--out", "a"], ["feedback", "runs/t", "--out", "b"]):
        assert "too large" in desk.arena(*command, code=1, preexec_fn=small_disk).stderr
        desk.arena(*command)
        assert "exists already" in desk.refused(*command)
    assert (desk.path / "a/gradebook.csv").read_text().split() == ["Name,points", "Ann,10"]
    assert (desk.path / "b/ann/log.txt").stat().st_size > 50_000


@pytest.mark.slow
def test_a_class_of_a_thousand_is_graded_beside_its_baselines_and_a_stranger(desk):
    students = range(1000, 2000)
    files = {f"doe_{it}_9{it}_notes.txt": "" for it in (*students[1:], 2000)}
    roster = "Student,ID,Section,Bots (7)\n" + "".join(f"Doe,{it},A,\n" for it in students)
    play_class(desk, files | {"doe_1000_9000_bot.py": BOT}, roster)()
    _, gradebook, _ = graded(desk)
    assert gradebook[1:] == ["Doe,1000,A,10", *(f"Doe,{it},A,0" for it in students[1:])]
