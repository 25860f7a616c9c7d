"""The roster with its points, and the feedback, as the course system takes them back."""

import csv
import io
import re
from collections.abc import Iterable, Iterator
from functools import partial
from pathlib import Path
from zipfile import ZIP_DEFLATED, ZipFile

from arena.config.csv_file import heading_key
from arena.grading.feedback import feedback_for, text_of, write_files
from arena.grading.grades import Grades
from arena.grading.summary import summary_lines
from arena.grading.wording import late_remark, number, point_lines
from arena.model.text import printable
from arena.reports.ranking import spreadsheet_cell
from arena.reports.students import whose
from arena.sources.courses.roster import SYSTEMS, Roster
from arena.store.reader import Run

_SIGNED_NUMBER = re.compile(r" *-([0-9][0-9.,]*%?)? *")


def write_grades(run: Run, grades: Grades, out: Path) -> list[str]:
    """Returns the teacher's summary, which it also writes."""
    system, by_hand = SYSTEMS[run.course.system], []
    with ZipFile(out / "feedback.zip", "w", ZIP_DEFLATED) as archive:
        for it, folder, files in feedback_for(run, grades.ranking, partial(point_lines, grades)):
            write_files(out / "feedback" / folder, files)
            matched = system.feedback_files(folder, files) if it.students else {}
            for name, text in matched.items():
                archive.writestr(name, text)
            by_hand += [whose(it)] if it.students and not matched else []
    summary = list(summary_lines(grades))
    if by_hand:
        cause = f"{system.title} could not match their feedback, so feedback.zip lacks"
        summary += ["", f"{cause}: {'; '.join(by_hand)}. It is in the folder feedback."]
    write_files(out, {"gradebook.csv": _gradebook(grades), "summary.txt": text_of(summary)})
    return summary


def _gradebook(grades: Grades) -> str:
    if grades.roster:
        return _csv(_filled_in(grades.roster, grades), "\r\n")
    given = grades.by_id()
    rows = [("student_id", "name", "points", "remarks")] + [
        (it.id, it.name, number(given[it.id].points), late_remark(given[it.id]))
        for it, _ in grades.ranking.course.members()
    ]
    return _csv(
        rows if any(it.lateness for it in given.values()) else [it[:3] for it in rows], "\n"
    )


def _csv(rows: Iterable[Iterable[str]], line_end: str) -> str:
    text = io.StringIO()
    csv.writer(text, lineterminator=line_end).writerows(map(_harmless, row) for row in rows)
    return text.getvalue()


def _harmless(cell: str) -> object:
    """Canvas and Moodle match a row by its number, so a name may gain an apostrophe or an escape.

    A signed number is no formula, and Moodle reads a lone dash back, so both stay as they are.
    """
    return cell if _SIGNED_NUMBER.fullmatch(cell) else spreadsheet_cell(printable(cell))


def _filled_in(roster: Roster, grades: Grades) -> Iterator[list[str]]:
    system, header, column, given = roster.system, roster.header, grades.column, grades.by_id()
    by_line = {it.line: given[it.id] for it in roster.members if it.id in given}
    ours = {line: (number(it.points), late_remark(it)) for line, it in by_line.items()}
    if header:
        ours[header.line] = (
            header.typed[column] if header.cell(column) else grades.heading,
            "remarks",
        )
    rows = list(filter(None, (header, *roster.rows)))
    width = max(column + 1, *(len(row.cells) for row in rows))
    headings = [heading_key(header.cell(at)) if header else "" for at in range(width)]
    kept = sorted({column, *system.kept_columns(headings)})
    has_remarks = system.takes_remarks and any(it.lateness for it in by_line.values())
    for row in rows:
        cells = row.typed + [""] * (width - len(row.typed))
        cells[column], remark = ours.get(row.line, (cells[column], ""))
        if written := cells if row.line in ours else system.ungraded_row(cells, column):
            yield [written[at] for at in kept] + [remark] * has_remarks
