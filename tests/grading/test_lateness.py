import pytest
from click.testing import CliRunner

from arena.cli.main import arena
from arena.config.grading_keys import Grading
from tests.courses import Pupil, graded, play_class

BOT = Pupil(1, "", "").bot()
ROSTER = """\
    Identifier,Full name,Email address,Status,Group,Grade
    Participant 1,Ann Doe,ann@x.edu,Submitted for grading - 2 hours late,Red,
    Participant 2,Bo Doe,bo@x.edu,Submitted for grading - 2 hours late,Red,
    Participant 3,Cy Doe,cy@x.edu,Submitted for grading - Extension granted until: Friday,Red,
    Participant 4,Di Doe,di@x.edu,No submission,,
    Participant 5,Di Doe,di2@x.edu,No submission,,
"""
FILES = {"Red_9_assignsubmission_file/bot.py": BOT, "Di Doe_4_assignsubmission_file/a.pdf": ""}


@pytest.fixture(scope="module")
def set_grading(module_desk):
    return play_class(module_desk, FILES, ROSTER)


def grade_here(desk, out):
    """Runs the command in this process, which is quicker."""
    paths = [desk.path / "t.toml", "--run", desk.path / "runs/t", "--out", out]
    return CliRunner().invoke(arena, ["grade", *map(str, paths)])


@pytest.mark.parametrize(
    ("penalty", "earned", "taken"),
    [(0, 10, 0), (2.5, 10, 2.5), (4, 3, 3), ("20%", 6, 1.2), (" 12.5 % ", 8, 1), ("100%", 7, 7)],
)
def test_a_penalty_is_points_or_a_part_of_those_earned_and_never_more(penalty, earned, taken):
    assert Grading(late_penalty=penalty).penalty_on(earned) == taken


def test_nothing_is_taken_off_by_default(module_desk, set_grading):
    set_grading()
    summary, gradebook, _ = graded(module_desk, "default")
    assert [it.split(",")[-1] for it in gradebook] == ["Grade", "10", "10", "10", "0", ""]
    assert "taken off" not in summary


def test_a_penalty_shows_everywhere_and_leaves_the_run_alone(module_desk, set_grading):
    before = module_desk.export("runs/t")
    set_grading(late_penalty="25%", excused=["Bo Doe"])
    summary, gradebook, feedback = graded(module_desk, "quarter")
    assert [it.split(",", 5)[-1] for it in gradebook] == [
        "Grade,remarks",
        '7.5,"late, so 2.5 taken off the 10 earned"',
        '10,"late, but excused, so nothing taken off"',
        "10,",
        '0,"not known to be late or on time, so nothing taken off"',
        ",",
    ]
    assert "Ann Doe (1): late, so 2.5 taken off the 10 earned" in summary
    results = (feedback / "Red_9_assignsubmission_file/results.txt").read_text()
    assert "Points for Ann Doe (1): 7.5 of 10; late, so 2.5 taken off the 10 earned\n" in results
    assert "Points for Cy Doe (3): 10 of 10\n" in results
    module_desk.arena("tournament", "t.toml")
    assert module_desk.export("runs/t") == before


@pytest.mark.parametrize("name", [1, "1", "ann doe", "Ann@x.edu", "ann"])
def test_a_student_is_excused_by_id_name_or_address(module_desk, set_grading, tmp_path, name):
    set_grading(late_penalty=3, excused=[name])
    summary = grade_here(module_desk, tmp_path).output
    assert "Ann Doe (1): late, but excused" in summary
    assert "Bo Doe (2): late, so 3 taken off" in summary


@pytest.mark.parametrize(
    ("keys", "cause"),
    [
        ({"excused": [1, "An Doe"]}, "excused[2]: 'An Doe' is no student of this class; did you"),
        ({"excused": [77]}, "'77' is no student of this class; write a name or an id"),
        ({"excused": [""]}, "'' is no student"),
        ({"excused": ["Di Doe"]}, "could be any of Di Doe (4) and Di Doe (5); write the id"),
        ({"excused": "Ann Doe"}, "expected a list of names or ids"),
        *(({"late_penalty": it}, "expected points such as 2") for it in (-1, "2", "120%")),
    ],
)
def test_a_mistake_is_refused_with_its_place(module_desk, set_grading, tmp_path, keys, cause):
    set_grading(**keys)
    result = grade_here(module_desk, tmp_path / "out")
    assert (result.exit_code, cause in result.output) == (2, True), result.output
    assert "t.toml, line" in result.output
    assert not (tmp_path / "out").exists()


@pytest.mark.slow
def test_a_penalty_is_refused_where_nothing_tells_what_is_late(desk):
    play_class(desk, {"ann.py": BOT}, "Name\nAnn\n")(late_penalty=1)
    assert "late_penalty: cannot be applied" in grade_here(desk, desk.path / "out").output
