from pathlib import Path

import pytest

from arena.sources.courses.canvas import Canvas
from arena.sources.courses.system import Member

UUID = "3f2b8c1e-7a4d-4e0b-9c55-1d2e3f4a5b6c"
RUNS_2 = 'command = ["python", "./agent-2.py"]'


@pytest.mark.parametrize(
    ("uploads", "expected"),
    [
        ({f"strategy-{UUID}.py": ""}, {"strategy.py": 0}),
        ({f"hw-{UUID}.tar.gz": "", "lib-1.2.zip": ""}, {"hw.tar.gz": 0, "lib-1.2.zip": 1}),
        ({"bot-1-1.py": "", "main-2.go": ""}, {"bot.py": 0, "main.go": 1}),
        ({"agent-2.js": ""}, {"agent-2.js": 0, "agent.js": 0}),
        ({"a-2.c": "", "Makefile": "cc a-2.c"}, {"a-2.c": 0, "Makefile": 1}),
        ({"w-1.json": ""}, {"w-1.json": 0, "w.json": 0}),
        ({"agent-2.py": "", "bot-1.toml": RUNS_2}, {"agent-2.py": 0, "bot.toml": 1}),
        ({"agent-2-1.py": "", "bot.toml": RUNS_2}, {"agent-2.py": 0, "bot.toml": 1}),
        (
            {"agent.py": "", "agent-2.py": "", "bot.toml": RUNS_2},
            {"agent.py": 0, "agent-2.py": 1, "bot.toml": 2},
        ),
        ({"bot.py": "open('net-3.zip')", "net-3.zip": ""}, {"bot.py": 0, "net-3.zip": 1}),
        ({"bot.py": "import a  # see a-1.py", "a-1.py": "'a-1.py'"}, {"bot.py": 0, "a.py": 1}),
    ],
)
def test_a_file_gets_the_name_that_its_student_gave_it(tmp_path, uploads, expected):
    paths = [tmp_path / f"doea_101_{9000 + at}_{name}" for at, name in enumerate(uploads)]
    for path, text in zip(paths, uploads.values(), strict=True):
        path.write_text(text)
    files = Canvas().select(Canvas().parts(paths, []), []).files
    assert {name: paths.index(path) for name, path in files.items()} == expected


ROSTER = [
    Member("7", "Roe, B"),
    Member("101", "Doe, A"),
    Member("103", "Doe, C", group="Team_7"),
    Member("104", "Doe, D", group="Team_101"),
]


@pytest.mark.parametrize(
    ("file", "roster", "expected"),
    [
        ("team_7_103_9005_bot.py", ROSTER, ("103", "bot.py")),
        ("team_7_103_9005_bot.py", [], ("103", "bot.py")),
        ("team_7_LATE_103_9005_bot.py", ROSTER, ("103", "bot.py")),
        ("team_7_103_text.html", ROSTER, ("103", "text.html")),
        ("team_101_104_9005_bot.py", ROSTER, ("104", "bot.py")),
        ("roeb_7_103_9005_bot.py", ROSTER, ("7", "9005_bot.py")),
        ("doea_101_9001_2024_bot.py", [], ("101", "2024_bot.py")),
    ],
)
def test_a_number_in_a_name_is_not_taken_for_the_student(file, roster, expected):
    (part,) = Canvas().parts([Path(file)], roster)
    assert (part.key, part.name) == expected
