import pytest

from tests.reports.site.runs import store_run


def test_an_anonymous_report_leaves_nothing_of_a_named_one(desk):
    store_run(desk.path / "run", ["zebra", "quokka"], deals=1)

    def text():
        files = [path for path in (desk.path / "www/site").rglob("*") if path.is_file()]
        return "".join(path.name + path.read_text(encoding="utf-8") for path in files)

    printed = desk.arena("report", "run", "--out", "www/site").stdout.strip()
    assert (desk.path / printed).samefile(desk.path / "www/site/index.html")
    assert "quokka" in text()
    desk.arena("report", "run", "--out", "www/site", "--anonymise")
    assert "quokka" not in text()
    assert "Bot B" in text()


def test_an_anonymous_report_is_refused_the_notes_that_could_name_a_bot(desk):
    store_run(desk.path / "run", ["zebra", "quokka"], deals=1, note="quokka was here")
    said = desk.refused("report", "run", "--out", "site", "--anonymise", "--notes")
    assert "--notes: a note can name its bot" in said
    assert not (desk.path / "site").exists()


def test_a_folder_that_is_no_run_is_refused_before_anything_is_written(desk):
    assert "is not a run" in desk.refused("report", "nowhere", "--out", "site")
    assert not (desk.path / "site").exists()


def test_a_file_cannot_be_the_sites_folder(desk):
    store_run(desk.path / "run", ["a", "b"], skip=lambda _: True)
    desk.write("site", "mine")
    assert "cannot hold a report" in desk.refused("report", "run", "--out", "site")


@pytest.mark.slow
def test_withheld_replays_are_counted_with_the_command_that_frees_them(desk):
    store_run(desk.path / "run", ["a", "b", "c"], players=3, absent=lambda slot: "c")
    said = desk.arena("report", "run", "--out", "site").stderr
    assert "no replay is shown of 6 games" in said and "`arena reveal run`" in said
    desk.arena("reveal", "run", "--yes")
    assert desk.arena("report", "run", "--out", "site").stderr == ""
    assert list(desk.path.glob("site/replays/*"))
