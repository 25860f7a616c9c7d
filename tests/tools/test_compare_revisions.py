"""A revision holds all that its bot needs, or the comparison says what it lacks."""

import shutil
import subprocess
from pathlib import Path

import pytest

from arena.model.errors import InputError
from arena.model.listener import Listener, WarningRecorder
from arena.sources.bot_files import open_source
from arena.tools.compare.setup import CompareSetup, tournament_for
from tests.tools.test_compare import GREEDY, RANDOM, commit, compare, short_games

SAME = "new and old have identical sources."


def git(folder, *arguments):
    command = ["git", "-c", "protocol.file.allow=always", *arguments]
    return subprocess.run(command, cwd=folder, check=True, capture_output=True).stdout


def old_side(desk, path="repo", revision="HEAD"):
    """The files of the old side with their texts, and the warnings."""
    heard, typed = WarningRecorder(Listener()), f"{desk.path / path}@{revision}"
    old = tournament_for(CompareSetup("greedy", typed), desk.temp, heard).bots[1]
    bundle = open_source(Path(old.path), "old", desk.temp)
    files = {name: (bundle.folder / name).read_text() for name in bundle.hashes}
    return files, [it.removeprefix(f"{typed} ") for it in heard.warnings]


def add_submodule(desk):
    desk.write("library/lib.py", "first")
    commit(desk.path / "library")
    commit(desk.write("repo/bot.py", RANDOM).parent)
    git(desk.path / "repo", "submodule", "add", desk.path / "library", "lib")
    commit(desk.path / "repo")


@pytest.mark.slow
def test_an_unchanged_bot_with_ignored_weights_is_not_better(desk):
    choose = "exec(open('weights.txt').read() if os.path.exists('weights.txt') else {!r})"
    desk.write("net/bot.py", f"import os\n{choose.format(RANDOM)}")
    commit(desk.write("net/.gitignore", "weights.txt").parent)
    desk.write("net/weights.txt", GREEDY)
    result = compare(desk, "net", "net@HEAD", *short_games(desk), "--max-deals", 30, code=1)
    warning = "net@HEAD plays with today's copy of files that git ignores: weights.txt"
    assert result["warnings"] == [warning, SAME]
    assert 0.3 < result["share"] < 0.7

    done = desk.arena("compare", "net", "net@HEAD", "--max-deals", 1, code=1)
    assert done.stderr.index(warning) < done.stderr.index("on at most 1 deal")
    assert warning in " ".join(done.stdout.split())


def test_a_clean_revision_is_whole_and_unremarked_and_leaves_the_repository_alone(desk):
    files = {"bot.py": RANDOM, "data/[a] é.txt": "$Format:%H$", "book.txt": "e4"}
    files[".gitattributes"] = "book.txt export-ignore\ndata/* export-subst\n"
    for name, text in files.items():
        desk.write(f"repo/b*t/{name}", text)
    desk.write("repo/bat/other.py", "")
    commit(desk.path / "repo")
    desk.write("repo/b*t/book.txt", "d4")
    git(desk.path / "repo", "add", ".")
    index = (desk.path / "repo/.git/index").read_bytes()
    assert old_side(desk, "repo/b*t") == (files, [])
    assert (desk.path / "repo/.git/index").read_bytes() == index


def test_what_git_does_not_show_is_named(desk):
    for name, text in {
        "bot.py": RANDOM,
        ".gitignore": "/nets/",
        "a.txt": "1",
        "b.txt": "1",
    }.items():
        desk.write(f"repo/{name}", text)
    commit(desk.path / "repo")
    git(desk.path / "repo", "update-index", "--assume-unchanged", "a.txt", "b.txt")
    for name in ("a.txt", "new/book.txt", *(f"nets/{it}.bin" for it in range(7))):
        desk.write(f"repo/{name}", "2")
    files, warnings = old_side(desk)
    assert (files["nets/6.bin"], files["a.txt"], "new/book.txt" in files) == ("2", "1", False)
    nets = ", ".join(f"nets/{it}.bin" for it in range(5))
    assert warnings == [
        f"plays with today's copy of files that git ignores: {nets} and 2 more",
        "lacks files that git does not track: new/book.txt",
        "differs in files whose changes git was told not to show: a.txt",
    ]


def test_todays_compiled_files_never_stand_in_for_the_old_bot(desk):
    desk.write("repo/bot.toml", 'build = "make"\ncommand = "./bot"')
    commit(desk.write("repo/.gitignore", "bot\n*.o\n*.bin").parent)
    for name in ("bot", "main.o", "net.bin"):
        desk.write(f"repo/{name}", "today")
    assert old_side(desk)[0].keys() == {".gitignore", "bot.toml", "net.bin"}
    desk.write("repo/bot.toml", 'command = "./bot"')
    with pytest.raises(InputError, match="git ignores bot, which its command names"):
        old_side(desk)


def test_no_file_is_written_through_a_link_of_the_revision(desk):
    outside = desk.write("outside/keep.txt", "").parent
    desk.write("repo/bot/bot.py", RANDOM)
    for link in ("repo/bot/nets", "repo/link"):
        (desk.path / link).symlink_to(outside)
    commit(desk.write("repo/.gitignore", "*.bin").parent)
    for link in ("repo/bot/nets", "repo/link"):
        (desk.path / link).unlink()
        desk.write(f"{link}/net.bin", "today")
    with pytest.raises(InputError, match="a link that points out"):
        old_side(desk, "repo/bot")
    with pytest.raises(InputError, match="is a link in that revision"):
        old_side(desk, "repo/link")
    assert [it.name for it in outside.iterdir()] == ["keep.txt"]


def test_a_submodule_is_as_the_revision_had_it_or_is_said_to_be_missing(desk):
    add_submodule(desk)
    desk.write("repo/lib/lib.py", "second")
    commit(desk.write("repo/lib/.gitignore", "*.bin").parent)
    commit(desk.path / "repo")
    desk.write("repo/lib/net.bin", "today")
    files, _ = old_side(desk, revision="HEAD~")
    assert (files["lib/lib.py"], files["lib/net.bin"]) == ("first", "today")
    assert old_side(desk)[0]["lib/lib.py"] == "second"
    shutil.rmtree(desk.path / "repo/lib")
    assert old_side(desk)[1] == ["lacks submodules that are not checked out here: lib"]


@pytest.mark.slow
def test_a_bot_that_imports_from_a_submodule_plays_as_a_revision(desk):
    add_submodule(desk)
    desk.write("repo/lib/lib.py", RANDOM)
    commit(desk.path / "repo/lib")
    commit(
        desk.write(
            "repo/bot.py", "import runpy; runpy.run_module('lib.lib', run_name='__main__')"
        ).parent
    )
    result = compare(desk, "repo", "repo@HEAD", "--max-deals", 1, code=1)
    assert (result["games"], result["faults"]) == (2, {"new": 0, "old": 0})
    assert result["warnings"] == [SAME]
