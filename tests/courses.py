"""A class with the usual mistakes, as each course system would hand it to its teacher."""

import csv
import io
import json
import re
import zipfile
from dataclasses import dataclass, field

BASELINE = {"builtin": "random", "baseline": True}
BOT = """\
from arena.sdk import serve
print("work of {mark}.")
serve(lambda turn: turn.legal[{index}], batch="auto")
"""


def zipped(files):
    packed = io.BytesIO()
    with zipfile.ZipFile(packed, "w") as archive:
        for name, content in files.items():
            archive.writestr(zipfile.ZipInfo(name), content)
    return packed.getvalue()


def csv_text(rows, **dialect):
    text = io.StringIO()
    csv.writer(text, **dialect).writerows(rows)
    return text.getvalue()


def planned(desk, files, **keys):
    for name, text in files.items():
        desk.write(f"in/{name}", text)
    desk.file([BASELINE], submissions="in", **keys)
    result = desk.arena("tournament", "t.toml", "--dry-run", "--format", "json")
    return {it["bot"]: it for it in json.loads(result.stdout)["submissions"]}


def play_class(desk, files, roster, **keys):
    """Plays a class in which every working bot earns 10 points."""
    for name, text in files.items():
        desk.write(f"in/{name}", text)
    desk.write("class.csv", roster)
    keys = {"submissions": "in", "roster": "class.csv", "deals": 1} | keys
    desk.file([BASELINE], **keys)
    desk.arena("tournament", "t.toml")

    def set_grading(**grading):
        thresholds = [{"baseline": "random", "share": 0, "points": 10}]
        desk.file([BASELINE], grading={"thresholds": thresholds} | grading, **keys)

    return set_grading


def graded(desk, out="out"):
    """Returns the summary, the gradebook's lines, and the folder of feedback."""
    summary = desk.arena("grade", "t.toml", "--out", out).stdout
    gradebook = (desk.path / out / "gradebook.csv").read_text("utf-8").splitlines()
    return summary, gradebook, desk.path / out / "feedback"


@dataclass
class Pupil:
    id: int
    first: str
    last: str
    files: dict = field(default_factory=dict)
    outcome: str = "ok"
    late: bool = False
    group: str = ""
    remark: str = ""
    upload: int = 0
    is_listed: bool = True

    def bot(self, index=0):
        return BOT.format(mark=self.id, index=index)


def make_class(size):
    """The first sixteen make the mistakes. The last in the list is not on the roster."""
    letters = "abcdefghijklmnopqrstuvwxyz"
    pupils = [
        Pupil(101 + at, "Zoë", f"Doe{letters[at // 26]}{letters[at % 26]}")
        for at in range(size + 1)
    ]
    for it in pupils:
        it.files = {"bot.py": it.bot()}
    a, b, c, d, e, f, g, h, i, j, k, m, n, o, p, q = pupils[:16]
    a.files = {"bot.py": "import strategy", "strategy.py": a.bot()}
    b.late = True
    c.files = {"hw3.zip": zipped({"hw/src/bot.py": c.bot(), "hw/tests/test_bot.py": ""})}
    d.files = {"agent.py": d.bot(), "test_agent.py": ""}
    e.files, e.remark = {"bot.py": e.bot(), "bot (1).py": ""}, "and not bot (1).py"
    f.files = {"hw3.zip": zipped({"bot.py": f.bot()}), "plot_results.py": "pass"}
    f.outcome, f.remark = "disqualified", "plot_results.py is taken, and not hw3.zip"
    for it, name in ((g, "hw.ipynb"), (h, "hw.rar"), (i, "agent.py.txt")):
        it.files, it.outcome, it.remark = {name: it.bot()}, "disqualified", name
    j.files, j.outcome, j.remark = {"bot.py": "def act(:"}, "disqualified", "isqualified"
    k.files, k.outcome = {}, "missing"
    n.last = m.last
    for it in (o, p):
        it.group = "Team 7"
    p.files = {}
    q.files, q.outcome = {}, "missing"
    pupils[-1].is_listed, pupils[-1].remark = False, "matches nobody on the roster"
    return pupils


class Canvas:
    name, column, late = "canvas", "Bots (77)", True

    def id_of(self, pupil):
        return str(pupil.id)

    def prefix(self, pupil):
        owner = re.sub(r"\W", "", pupil.group or pupil.last + pupil.first).lower()
        return f"{owner}{'_LATE' * pupil.late}_{pupil.id}"

    def download(self, pupils):
        files = {}
        for it in pupils:
            for at, (name, content) in enumerate(it.files.items()):
                name = re.sub(r"(?=\.\w+$)", f"-{it.upload}" * bool(it.upload), name)
                files[f"{self.prefix(it)}_{it.id}{it.upload}{at}_{name}"] = content
        return files

    def roster(self, pupils):
        head = [
            "Student",
            "ID",
            "SIS Login ID",
            "Section",
            "Essay (76)",
            self.column,
            "Final Score",
        ]
        return [
            head,
            ["", "", "", "", "Manual Posting", "", ""],
            ["    Points Possible", "", "", "", "5.00", "10.00", "(read only)"],
            *(
                [f"{it.last}, {it.first}", it.id, f"00{it.id}", "A", "4.50", "", "90"]
                for it in pupils
            ),
            ["Student, Test", "999", "f00", "A", "", "", ""],
        ]

    def groups(self, pupils):
        head = ["name", "canvas_user_id", "user_id", "login_id", "sections", "group_name"]
        return [head, *([it.last, it.id, "", "", "A", it.group] for it in pupils)]

    def owner_of_feedback(self, name):
        """Canvas takes the first two numbers for the student and one of their uploads."""
        student, upload = [it for it in name.split("_") if it.isdigit()][:2]
        assert upload.startswith(student)
        return int(student)


class Moodle:
    name, column, late = "moodle", "Grade", True

    def id_of(self, pupil):
        return str(pupil.id)

    def download(self, pupils):
        """The group's id is also some student's."""
        files = {}
        for it in pupils:
            owner = f"{it.group}_101" if it.group else f"{it.first} {it.last}_{it.id}"
            files |= {
                f"{owner}_assignsubmission_file/{name}": text for name, text in it.files.items()
            }
            if it.id % 7 == 0 and it.files:
                files[f"{owner}_assignsubmission_onlinetext/onlinetext.html"] = "<p>Hello</p>"
        return files

    def roster(self, pupils):
        head = ["Identifier", "Full name", "Status", "Group", "Grade", "Maximum Grade"]
        rows = [[*head, "Last modified (grade)"]]
        for it in pupils:
            status = f"Submitted for grading{' - 2 hours 5 mins late' * it.late}"
            status = status if it.files else "No submission - Assignment is overdue by: 1 day"
            name, group = f"{it.first} {it.last}", it.group or "Default group"
            rows.append([f"Participant {it.id}", name, status, group, "", "10.00", "-"])
        return rows

    def owner_of_feedback(self, name):
        owner, number, kind, *_ = name.split("/")[0].split("_")
        assert kind == "assignsubmission"
        return 114 if owner == "Team 7" else int(number)


class Classroom:
    name, column, late = "classroom", "points", False

    def id_of(self, pupil):
        return f"s{pupil.id}" if pupil.is_listed else self.login(pupil).lower()

    def login(self, pupil):
        """Each longer login ends as a shorter one does."""
        return f"User{pupil.id}" if pupil.id % 2 else f"x-User{pupil.id - 1}"

    def download(self, pupils):
        files = {}
        for it in pupils:
            folder = f"hw-3-submissions/hw-3-{'team-7' if it.group else self.login(it)}"
            extra = {"README.md": "", ".git/HEAD": str(it.upload)} if it.files else {}
            files |= {f"{folder}/{name}": text for name, text in (it.files | extra).items()}
        return files

    def roster(self, pupils):
        rows = [["identifier", "github_username", "github_id", "name", "group_name"]]
        for it in pupils:
            login = self.login(it) if it.files or it.group or it.id % 2 else ""
            rows.append(
                [f"s{it.id}{' ' * (it.id % 2)}", login, "", "xX_nick_Xx" * (it.id % 3), it.group]
            )
        return rows

    def owner_of_feedback(self, name):
        folder = name.split("/")[0]
        return 114 if "team" in folder else int(folder[-3:]) + ("-x-" in folder)


SYSTEMS = [Canvas(), Moodle(), Classroom()]
