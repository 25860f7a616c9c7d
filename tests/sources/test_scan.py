import pytest

from arena.model.errors import InputError
from arena.sources import in_place, scan
from arena.sources.bundle import read_bundle

GAME = 'game = "bad-bunnies"\n'


@pytest.mark.parametrize(
    ("text", "is_kept"),
    [
        (f"{GAME}bots = 4", True),
        (f'{GAME}bots = ["greedy", "random"]', True),
        (f"{GAME}seed = 1\ndepth = 3", True),
        ('[package]\nname = "mine"\n[[bin]]\npath = "main.rs"', True),
        ('name = "mine"\nthis is no TOML', True),
        (f'{GAME}dealz = 3\n[[bots]]\nbuiltin = "greedy"', False),
        (f'{GAME}[[bots]]\nname = "rival"\nbuildin = "greedy"', False),
        ('gmae = "x"\nsed = 1\n[[bot]]\nname = "x"', False),
        ('seed = 1\n[bots]\npath = "x"', False),
        (f"{GAME}seed = 1\ndeals = 5", False),
        (f"{GAME}seed = no quotes\n[[bots]]", False),
        (f'{GAME}seed = 1\nsubmisions = "hand-in"', False),
        (f'notes = """\n{GAME}[[bots]]\n"""', True),
        (f'{GAME}seed = 1\n[[bots]]\nbuiltin = "greedy"', False),
        (f"{GAME}seed = 1\n[[bots]]", False),
        (f'{GAME}submissions = "hand-in"', False),
    ],
)
def test_a_tournament_file_is_left_out_of_a_bot_even_with_mistakes(tmp_path, text, is_kept):
    (tmp_path / "bot.py").touch()
    (tmp_path / "config.toml").write_text(text)
    assert ("config.toml" in read_bundle(tmp_path, "mine").hashes) == is_kept


def hidden_in(folder):
    program, _ = in_place.InPlace(["python", "bot.py"], folder).resolve((), (), {}, "unix")
    return {it.relative_to(folder).as_posix() for it in program.hidden if folder in it.parents}


def test_secrets_are_hidden_wherever_they_lie_in_a_bots_dir(tmp_path, monkeypatch):
    monkeypatch.setattr(in_place, "_SURVEY_LIMIT", 1)
    files = ["a/b/cup.toml", "cup.toml~", "cup.toml.bak", "node_modules/t.toml", ".vscode/t.toml"]
    files += ["env/t.toml", "club/contest.sqlite"]
    for name in [*files, "bot.py", "env/pyvenv.cfg", "a/run/run.sqlite"]:
        (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / name).write_text(f"{GAME}seed = 1\n[[bots]]", encoding="utf-16")
    assert hidden_in(tmp_path) == {*files, "a/run"}


def test_a_dir_that_is_too_large_to_search_is_refused(tmp_path, monkeypatch):
    monkeypatch.setattr(scan, "MAX_ENTRIES", 2)
    for name in ("bot.py", "a", "b"):
        (tmp_path / name).touch()
    with pytest.raises(InputError, match="give the bot a folder of its own"):
        hidden_in(tmp_path)
