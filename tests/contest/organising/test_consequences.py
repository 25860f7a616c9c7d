"""What an organiser is told before a command, and what the command leaves as it was."""

import json
import shutil
from dataclasses import replace

import msgspec
import pytest
from click.testing import CliRunner

from arena.cli.main import arena
from arena.contest.db import ContestDb
from arena.contest.options import read_options
from arena.contest.people.bans import read_bans
from arena.contest.people.users import Users
from arena.contest.practice.requests import PracticeGame, PracticeQueue
from arena.contest.submissions.history import progress_of
from arena.model.results import Failure, FaultKind
from arena.results.ranking import rank, rank_and_cache
from arena.results.verify import verify_run
from arena.store.reader import read_run
from arena.store.writer import write_run
from tests.contest.organising.test_commands import NAME, folder, give, state_of, stored_bytes  # noqa: F401
from tests.contest.test_formats import FIXTURES
from tests.reports.site.runs import redefine, store_run


def table_of(run_folder, old="", new=""):
    """Each bot's figures and range, by name."""
    with read_run(run_folder) as run:
        verify_run(run)
        ranking = rank(run)
    rows = {new if it.bot == old else it.bot: it for it in ranking.standings}
    figures = {
        (name, key): value
        for name, row in rows.items()
        for key, value in msgspec.to_builtins(row.score).items()
        if isinstance(value, int | float)
    }
    ranges = {(name, "range"): 100 * it.rank_low + it.rank_high for name, it in rows.items()}
    return {**figures, **ranges, "games": ranking.games, "missing": ranking.missing}


def begin_the_final(folder):  # noqa: F811
    with ContestDb(folder).changing() as db:
        db.execute("UPDATE contest SET closed = TRUE, deadline = 1")


def practise(folder, entrant, rival):  # noqa: F811
    queue = PracticeQueue(ContestDb(folder))
    queue.ask(entrant, rival, 2, 10)
    queue.finish(queue.take_next(), 1, [PracticeGame(1, 1, False, "a page")] * 2, "")


@pytest.mark.parametrize(
    ("players", "keys", "budget", "erased"),
    [
        (2, {}, 1000, "Zoe"),
        (3, {"objective": "score"}, 1000, "Ada"),
        (2, {"top": 1}, 8, "Ada"),
        (3, {}, 12, "Zoe"),
    ],
)
@pytest.mark.slow
def test_an_erasure_leaves_every_figure_of_every_run(tmp_path, players, keys, budget, erased):
    contest_db, names = ContestDb.open(tmp_path, create=True), ["Ada", "Bo", "Cy", "Max", "Zoe"]
    Users(contest_db).issue(names)
    runs = [tmp_path / it for it in ("", "final", "seasons/1", "seasons/1/final")]
    failures = {"Ada": Failure(FaultKind.CRASH, "")} if players == 2 else {}
    for path in runs:
        store_run(path, names, players=players, deals=4 - players, failures=failures)
        with write_run(path) as run:
            if path.name == "final":
                redefine(run, **keys)
            else:
                run.put_state(replace(run.state, budget=budget))
            rank_and_cache(run)
    give(tmp_path, "disqualify", "RUN", "Max", "--reason", "copied")
    before = [table_of(it, erased, "erased 1") for it in runs]
    give(tmp_path, "contest", "erase", "RUN", erased, "--yes")
    assert [table_of(it) for it in runs] == [pytest.approx(it, abs=1e-6) for it in before]
    assert erased.encode() not in b"".join((it / "run.sqlite").read_bytes() for it in runs[1::2])


@pytest.mark.slow
def test_an_erasure_keeps_the_tables_that_a_release_stored(desk):
    shutil.copytree(FIXTURES / "format-2-seasons", desk.path, dirs_exist_ok=True)
    desk.env["PYTHONPATH"] = str(desk.path / "installed")
    finals = ("run/final", "run/seasons/1/final")

    def rows(run):
        ranking = json.loads(desk.arena("ranking", run, "--format", "json").stdout)["ranking"]
        return [(it["bot"].replace("Owls", "erased 1"), it["rating"]) for it in ranking]

    before = list(map(rows, finals))
    assert any("erased 1" in dict(it) for it in before)
    desk.arena("contest", "erase", "run", "Owls", "--yes")
    assert list(map(rows, finals)) == before
    assert "keeps the table" in desk.arena("verify", finals[0]).stdout
    assert b"Owls" not in stored_bytes(desk.path / "run")


def test_an_erasure_takes_a_bot_out_of_a_final_that_is_being_played(tmp_path):
    contest_db, names = ContestDb.open(tmp_path, create=True), ["Ada", "Bo", "Cy"]
    Users(contest_db).issue(names)
    store_run(tmp_path, names)
    store_run(contest_db.final_folder, names, skip=lambda slot: slot.number)
    assert "goes on without this bot" in give(tmp_path, "contest", "erase", "RUN", "Cy", "--yes")
    with read_run(contest_db.final_folder) as final:
        assert (final.banned, rank(final).missing) == ({"erased 1"}, 2)


def test_each_public_reason_that_names_the_erased_is_shown_and_can_be_changed(folder):  # noqa: F811
    give(folder, "disqualify", "RUN", "Ada", "--reason", f"copied {NAME.upper()}'s bot")
    give(folder, "contest", "season", "RUN")
    give(folder, "disqualify", "RUN", "Ada", "--undo")
    give(folder, "disqualify", "RUN", "Bo", "--reason", f"is {NAME} too")
    answers = "\nhad two entries\ny\n"
    said = CliRunner().invoke(arena, ["contest", "erase", str(folder), NAME], input=answers).output
    assert "copied ZEBULON's bot" in said and "is Zebulon too" in said
    assert read_bans(ContestDb(folder)) == {"Bo": "had two entries"}
    with read_run(folder / "seasons/1/final") as old:
        assert old.bots["Ada"].ban.reason == "copied [erased]'s bot"
    assert NAME.lower().encode() not in stored_bytes(folder).lower()


@pytest.mark.parametrize(
    ("command", "warning"),
    [
        ("contest deadline RUN now", "No more submissions"),
        (f"contest erase RUN {NAME}", "Other entrants lose 2 practice games"),
        ("contest season RUN", "Entrants lose 2 practice games"),
        ("disqualify RUN Ada --reason copied", "can change its winner"),
        ("disqualify RUN Bo --undo", "the final starts again"),
    ],
)
@pytest.mark.slow
def test_a_grave_command_says_what_follows_and_waits_for_a_yes(folder, command, warning):  # noqa: F811
    practise(folder, "Ada", NAME)
    give(folder, "disqualify", "RUN", "Bo", "--reason", "copied")
    if command.startswith("disqualify"):
        begin_the_final(folder)
    before = state_of(folder)
    said = give(folder, *command.split(), code=1)
    assert warning in said and "--yes" in said
    assert state_of(folder) == before
    give(folder, *command.split(), "--yes")
    assert state_of(folder) != before


def test_a_ban_after_the_final_prints_the_final_which_says_that_it_has_changed(folder):  # noqa: F811
    def warnings(*words):
        command = ["disqualify", str(folder), *words, "--yes", "--format", "json"]
        return " ".join(json.loads(CliRunner().invoke(arena, command).stdout)["warnings"])

    begin_the_final(folder)
    said = warnings("Ada", "--reason", "copied")
    assert "Disqualified since: Ada" in said and "open phase" not in said
    give(folder, "contest", "erase", "RUN", NAME, "--yes")
    assert "Disqualified since: Ada." in warnings("Ada", "--reason", "copied again")
    assert "has changed" not in warnings("Ada", "--undo")


def test_a_version_has_a_row_for_each_season_that_it_played(folder):  # noqa: F811
    give(folder, "contest", "season", "RUN")
    store_run(folder, ["Ada", "Bo"], deals=1)
    (by_season,) = progress_of(ContestDb(folder), "Ada").summaries.values()
    assert [(season, it.games) for season, it in by_season.items()] == [(2, 2), (1, 8)]


def test_an_upgrade_knows_the_deadline_flag_and_the_members_of_a_release(tmp_path):
    shutil.copytree(FIXTURES / "format-2-seasons", tmp_path, dirs_exist_ok=True)
    contest_db = ContestDb.open(tmp_path / "run")
    assert "now" in read_options(contest_db).deadline_flags
    users = Users(contest_db)
    member = next(it for it in users.all() if it.team)
    assert users.with_token(users.renew(member.name, member.team)) == member
