from arena.model.listener import Listener
from arena.sources.courses.class_list import read_roster
from tests.courses import BASELINE, csv_text, planned

OLDER = "the worksheet says 'No submission', so it is older than this work"


def test_work_that_the_worksheet_does_not_have_as_submitted_is_remarked(desk):
    statuses = [
        "Draft (not submitted) - 1 day late",
        "Reopened",
        "No submission - Assignment is overdue by: 2 days",
        "No submission",
        "Submitted for grading",
        "Submitted for grading",
    ]
    rows = [[f"Participant {at}", it, ""] for at, it in enumerate(statuses, 1)]
    desk.write("class.csv", csv_text([["Identifier", "Status", "Grade"], *rows]))
    files = {f"Participant_{at}_assignsubmission_file/bot.py": "" for at in range(1, 6)}
    found = planned(desk, files, roster="class.csv")
    assert {bot: (it["late"], *it["remarks"]) for bot, it in found.items()} == {
        "1": (True, "Moodle has it as a draft, which was never submitted"),
        "2": (False, "Moodle has it as reopened, and it was not submitted again"),
        "3": (True, OLDER),
        "4": (None, OLDER),
        "5": (False,),
        None: (None, "the worksheet says that work was submitted, but the download has none"),
    }


def test_a_worksheet_with_long_online_texts_is_read(desk):
    rows = [[f"Participant {at}", "", "", "x" * 131_073] for at in range(10)]
    path = desk.write("a.csv", csv_text([["Identifier", "Status", "Grade", "Online text"], *rows]))
    assert [it.id for it in read_roster(path, None, Listener()).members] == list("0123456789")


def test_a_worksheet_in_another_language_is_to_be_exported_in_english(desk):
    desk.write("in/A Doe_1_assignsubmission_file/bot.py", "")
    desk.file([BASELINE], submissions="in", roster="class.csv")
    for name in ("Vollständiger Name", "Name"):
        desk.write("class.csv", f"ID,{name},Status,Bewertung\nTeilnehmer/in1,A Doe,Abgegeben,\n")
        message = desk.refused("tournament", "t.toml", "--dry-run")
        assert "export it in English" in message
        assert "`column`" not in message
