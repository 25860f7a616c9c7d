import pytest

from arena.sources.bundle import read_bundle

GAME = 'game = "bad-bunnies"\n'


@pytest.mark.parametrize(
    ("text", "is_kept"),
    [
        (f"{GAME}bots = 4", True),
        (f'{GAME}bots = ["greedy", "random"]', True),
        (f'{GAME}depth = 3\n[[bots]]\nbuiltin = "greedy"', True),
        (f'{GAME}[[bots]]\nname = "rival"\nstyle = "bold"', True),
        (f'notes = """\n{GAME}[[bots]]\n"""', True),
        (f'{GAME}seed = 1\n[[bots]]\nbuiltin = "greedy"', False),
        (f"{GAME}seed = 1\n[[bots]]", False),
        (f'{GAME}submissions = "hand-in"', False),
    ],
)
def test_only_a_file_that_reads_as_a_tournament_is_left_out_of_a_bot(tmp_path, text, is_kept):
    (tmp_path / "bot.py").touch()
    (tmp_path / "config.toml").write_text(text)
    assert ("config.toml" in read_bundle(tmp_path, "mine").hashes) == is_kept
