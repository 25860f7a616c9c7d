import re
import shutil

import pytest
from click.testing import CliRunner

from arena.cli.main import arena
from tests.sandbox.machines import NO_SANDBOX
from tests.support import LONG_SEED, ROOT, builtin, needs_sandbox

HOUSE = [builtin("random")]


def test_submissions_are_refused_without_the_sandbox_and_none_of_them_runs(desk):
    desk.env |= NO_SANDBOX
    desk.bot("in/student", before=f"open({str(desk.path / 'ran')!r}, 'w')")
    desk.file(HOUSE, submissions="in", sandbox="auto")
    error = desk.arena("tournament", "t.toml", code=1).stderr
    assert "there is no sandbox" in error and 'put sandbox = "off"' in error
    assert not (desk.path / "ran").exists() and not (desk.path / "runs").exists()


@pytest.mark.slow
def test_the_sample_class_is_refused_without_the_sandbox(desk):
    desk.env |= NO_SANDBOX
    shutil.copytree(ROOT / "examples/class", desk.path, dirs_exist_ok=True)
    assert "install bubblewrap" in desk.arena("tournament", "hw3.toml", code=1).stderr


@pytest.mark.slow
@needs_sandbox
def test_a_class_goes_on_without_the_sandbox_once_the_file_turns_it_off(desk):
    desk.bot("in/student")
    assert desk.play(HOUSE, submissions="in", deals=1)["sandbox"] == "on"
    desk.env |= NO_SANDBOX
    ranking = desk.play(HOUSE, submissions="in", sandbox="off")
    assert (ranking["sandbox"], ranking["games"]) == ("partial", 4)


@pytest.mark.parametrize("seed", [0, 1, 20270501, "homework-3", "1" * 40, ""])
def test_a_seed_that_can_be_guessed_is_refused_with_submissions(desk, monkeypatch, seed):
    desk.bot("in/student")
    desk.file(HOUSE, submissions="in", seed=seed)
    monkeypatch.chdir(desk.path)
    for flags in ([], ["--dry-run"]):
        result = CliRunner().invoke(arena, ["tournament", "t.toml", "--scheduler=none", *flags])
        assert (result.exit_code, "seed: can be guessed" in result.stderr) == (2, True)
    assert not (desk.path / "runs").exists()


@pytest.mark.slow
def test_a_run_cannot_take_in_submissions_under_a_short_seed_and_the_offered_one_works(desk):
    bots = [*HOUSE, builtin("greedy")]
    desk.play(bots, seed=1, deals=1)
    desk.bot("in/student")
    desk.file(bots, submissions="in", seed=1)
    offered = re.search(r'seed = "(\w+)"', desk.refused("tournament", "t.toml", "--out", "run"))[1]
    assert offered != LONG_SEED
    assert desk.play(bots, "--fresh", submissions="in", seed=offered, deals=1)["games"] == 6


@pytest.mark.slow
@needs_sandbox
def test_a_stored_class_with_a_short_seed_resumes(desk):
    shutil.copytree(ROOT / "tests/store/fixtures/format-2-class", desk.path, dirs_exist_ok=True)
    before, file = desk.stored_games(), desk.path / "t.toml"
    file.write_text(file.read_text().replace("deals = 1", "deals = 2"))
    assert "can be guessed" in desk.arena("tournament", "t.toml", "--out", "run").stderr
    assert desk.stored_games() == 2 * before > 0
    assert "Verified" in desk.read("verify", "run")
    assert "can be guessed" in desk.refused("tournament", "t.toml", "--out", "run", "--fresh")
