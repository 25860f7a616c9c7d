import csv
import io

import pytest

from tests.courses import SYSTEMS, Pupil, csv_text, zipped

NAMES = ["=zz(1)", "Esc\x1b[2J", "@x", "a;+zz(1)"]


@pytest.mark.slow
@pytest.mark.parametrize("system", SYSTEMS, ids=lambda it: it.name)
def test_a_name_stays_text_and_what_the_import_reads_stays_as_it_was(desk, system):
    pupils = [Pupil(101 + 2 * at, "zz", "1") for at in range(len(NAMES))]
    for it in pupils[:2]:
        it.files = {"bot.py": it.bot()} if it is pupils[0] else {"notes.txt": ""}
    (desk.path / "all.zip").write_bytes(zipped(system.download(pupils)))
    before = [list(map(str, row)) for row in system.roster(pupils)]
    students = range(3, 7) if system.name == "canvas" else range(1, 5)
    column = {"canvas": 0, "moodle": 1, "classroom": 3}[system.name]
    for at, name in zip(students, NAMES, strict=True):
        before[at][column] = name
        if system.name == "canvas":
            before[at][4] = "-1.50"
    desk.write("class.csv", csv_text(before))
    grading = {"thresholds": [{"baseline": "random", "share": 0, "points": 10}]}
    grading |= {"column": system.column}
    keys = {"submissions": "all.zip", "roster": "class.csv", "grading": grading, "seed": None}
    desk.file([{"builtin": "random", "baseline": True}], sandbox="off", deals=1, **keys)
    desk.arena("tournament", "t.toml")
    desk.arena("grade", "t.toml", "--out", "out")
    after = list(csv.reader(io.StringIO((desk.path / "out/gradebook.csv").read_text("utf-8"))))
    assert [after[at][column] for at in students] == ["'=zz(1)", r"Esc\x1b[2J", "'@x", "a;'+zz(1)"]
    points = after[0].index(system.column)
    assert after[students[0]][points] == "10"
    for old, new in zip(before, after, strict=True):
        assert all(new[at] == it for at, it in enumerate(old) if at not in (column, points))
