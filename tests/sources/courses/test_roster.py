import pytest

from arena.model.errors import InputError
from arena.model.listener import Listener
from arena.sources.courses.class_list import read_class_list, read_roster
from tests.courses import SYSTEMS, Canvas, csv_text, make_class

PUPILS = make_class(16)[:-1]
each_system = pytest.mark.parametrize("system", SYSTEMS, ids=lambda it: it.name)


def saved(tmp_path, rows, encoding="utf-8", start="", **dialect):
    (path := tmp_path / "class.csv").write_bytes(
        (start + csv_text(rows, **dialect)).encode(encoding)
    )
    return path


def members(path):
    roster = read_roster(path, None, Listener())
    return [(it.id, it.name, it.account, it.group, it.late) for it in roster.members]


@each_system
@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
def test_a_roster_reads_alike_however_a_spreadsheet_saved_it(tmp_path, system, encoding):
    rows = system.roster(PUPILS)
    clean = members(saved(tmp_path, rows))
    assert [it[0] for it in clean] == list(map(system.id_of, PUPILS))
    padded = [[*map(str.upper, rows[0]), ""], *([*row, ""] for row in rows[1:]), [""] * 9]
    for separator in ",;\t":
        for ending in ("\n", "\r\n", "\r"):
            dialect = {"delimiter": separator, "lineterminator": ending}
            assert members(saved(tmp_path, padded, encoding, **dialect)) == clean
            hint = f"sep={separator}{ending}"
            assert members(saved(tmp_path, rows, encoding, hint, quoting=1, **dialect)) == clean


@each_system
def test_tokens_go_to_the_students_alone_and_namesakes_are_told_apart(tmp_path, system):
    names = [
        it.name for it in read_class_list(saved(tmp_path, system.roster(PUPILS)), None, Listener())
    ]
    assert len(set(names)) == len(names) == 16
    assert [names[0], names[11]] == {
        "canvas": ["Doeaa, Zoë", "Doeal, Zoë (112)"],
        "moodle": ["Zoë Doeaa", "Zoë Doeal (112)"],
        "classroom": ["s101", "s112"],
    }[system.name]


def test_another_column_of_canvas_still_gives_students_alone(tmp_path):
    path = saved(tmp_path, Canvas().roster(PUPILS))
    found = read_class_list(path, "SIS Login ID", Listener())
    assert [it.name for it in found] == [f"00{it.id}" for it in PUPILS]


@pytest.mark.parametrize(
    ("row", "message"),
    [
        (["Roe, B", "1.2E+13", "A"], "line 3: its ID should be Canvas's number"),
        (["Roe, B", "1", "A"], "line 3: '1' is also on line 2, with other details"),
        (["Roe", "B", "2", "A"], "line 3: has more cells"),
    ],
)
def test_a_damaged_row_is_refused_with_its_line(tmp_path, row, message):
    with pytest.raises(InputError, match=message):
        members(saved(tmp_path, [["Student", "ID", "Section"], ["Doe, A", "1", "A"], row]))
