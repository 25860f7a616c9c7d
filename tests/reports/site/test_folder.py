import shutil

import pytest

from arena.model.errors import InputError
from arena.reports.site.folder import write_site


def files_in(folder):
    paths = (path for path in folder.rglob("*") if path.is_file())
    return {path.relative_to(folder).as_posix(): path.read_text() for path in paths}


def test_a_new_report_replaces_the_old_and_spares_other_files(tmp_path):
    write_site([("index.html", "old"), ("bots/a.html", "a"), ("assets/a.js", "a")], tmp_path)
    shutil.copy(tmp_path / "bots/a.html", tmp_path / "bots/my-copy.html")
    (tmp_path / "CNAME").write_text("mine")
    (tmp_path / "assets/mine.css").write_text("mine")
    write_site([("index.html", "new")], tmp_path)
    files = files_in(tmp_path)
    assert files.keys() == {"index.html", "bots/my-copy.html", "CNAME", "assets/mine.css"}
    assert files["index.html"].endswith("new")


@pytest.mark.parametrize("name", ["index.html", "bots"])
def test_someone_elses_file_in_the_way_is_refused_and_nothing_is_written(tmp_path, name):
    (tmp_path / name).write_text("mine")
    with pytest.raises(InputError, match=name):
        write_site([("assets/a.js", "a"), ("bots/a.html", "a"), ("index.html", "new")], tmp_path)
    assert files_in(tmp_path) == {name: "mine"}


@pytest.mark.parametrize(("first", "second"), [("report", "review"), ("review", "report")])
def test_a_report_and_a_review_never_replace_each_other(tmp_path, first, second):
    write_site([("index.html", "old"), ("replays/a.html", "a")], tmp_path, first)
    before = files_in(tmp_path)
    with pytest.raises(InputError, match=f"holds a {first}"):
        write_site([("index.html", "new")], tmp_path, second)
    assert files_in(tmp_path) == before
    write_site([("index.html", "new")], tmp_path, first)
    assert files_in(tmp_path).keys() == {"index.html"}
