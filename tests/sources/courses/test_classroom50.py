import pytest

from tests.courses import BASELINE, Pupil, graded, planned, play_class

BOT = Pupil(1, "", "").bot()
ROSTER = """\
    username,first_name,last_name,email,section,github_id,role
    prof,Pat,Roe,,,1,teacher
    Ann-D,Ann,Doe,ann@x.edu,A,2,student
    d,Bo,Doe,,A,3,
    d-2,Ty,Roe,,,4,ta
    cy,,,,A,5,student
    ,,,di@x.edu,,,student
"""
SCORES = """\
    username,first_name,score,datetime,late,override
    ann-d,Ann,3,2026-10-02T00:00:00Z,true,
    ann-d,Ann,1,2026-09-30T00:00:00Z,false,
    d,Bo,,,,
    cy,,2,2026-09-30T00:00:00Z,false,
"""


@pytest.mark.slow
def test_a_class_is_graded_without_its_staff_and_late_by_its_newest_submission(desk):
    files = {"cs-1-hw-3-ann-d/bot.py": BOT, "cs-1-hw-3-cy/a.md": "", "cs-1-hw-3-d-2/a.md": ""}
    play_class(desk, files | {"scores.csv": SCORES}, ROSTER)(late_penalty=2)
    summary, gradebook, feedback = graded(desk)
    assert gradebook == [
        "username,first_name,last_name,email,section,github_id,role,points,remarks",
        "prof,Pat,Roe,,,1,teacher,,",
        'Ann-D,Ann,Doe,ann@x.edu,A,2,student,8,"late, so 2 taken off the 10 earned"',
        "d,Bo,Doe,,A,3,,,",
        "d-2,Ty,Roe,,,4,ta,,",
        "cy,,,,A,5,student,0,",
        ",,,di@x.edu,,,student,,",
    ]
    assert "Nothing from 2 students: Bo Doe (d); di@x.edu." in summary
    assert "d-2: it matches nobody on the roster" in summary
    assert "scores.csv" not in summary
    assert "Points: 8 of 10; late" in (feedback / "cs-1-hw-3-ann-d/results.txt").read_text()


@pytest.mark.parametrize("group", ["group-1", "ann-d"])
def test_a_group_shares_the_repository_that_the_export_of_groups_names(desk, group):
    desk.write("class.csv", ROSTER)
    desk.write("groups.csv", f"group,group_name,username\n{group},Red,ann-d\n{group},Red,CY\nx,,\n")
    files = {f"cs-hw-{group}/bot.py": "", "scores.csv": SCORES}
    found = planned(desk, files, roster="class.csv", groups="groups.csv")[group]
    assert ([it["id"] for it in found["students"]], found["late"]) == (["Ann-D", "cy"], True)


@pytest.mark.parametrize(
    ("name", "text", "cause"),
    [
        ("in/scores.csv", SCORES, "export the groups as CSV, and set groups"),
        ("in/scores.csv", "username,late\ncy,maybe", "line 2: late should be true or false"),
        ("groups.csv", "group,username\na,cy\nb,cy", "line 3: 'cy' is in a second group"),
    ],
)
@pytest.mark.slow
def test_what_leaves_a_student_s_result_in_doubt_is_refused(desk, name, text, cause):
    for path, content in {"class.csv": ROSTER, "in/cs-hw-group-1/bot.py": "", name: text}.items():
        desk.write(path, content)
    groups = name if name == "groups.csv" else None
    desk.file([BASELINE], submissions="in", roster="class.csv", groups=groups)
    assert cause in desk.refused("tournament", "t.toml", "--dry-run")
