"""Bad input exits 2 before any game; files as people save them read like clean ones."""

import pytest
from click.testing import CliRunner
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from arena.cli.main import arena
from arena.config.text_file import read_text
from arena.model.errors import InputError
from arena.tournament.settings import read_tournament

GAME = 'game = "bad-bunnies"\n'
BOTS = '[[bots]]\nbuiltin = "random"\n[[bots]]\nbuiltin = "greedy"\n'
ONE_MORE = GAME + BOTS + "[[bots]]\n"


def field(size):
    return "".join(f'[[bots]]\nname = "b{it}"\nbuiltin = "random"\n' for it in range(size))


BAD = [
    (f"{GAME}dealz = 3\n{BOTS}", "line 2: dealz: unknown key; did you mean 'deals'?"),
    (
        f'game = "bad-bunny"\n{BOTS}',
        "line 1: game: unknown game 'bad-bunny'; did you mean 'bad-bunnies'?",
    ),
    (BOTS, "game: is missing"),
    ("", "game: is missing"),
    (f'{GAME}deals = "many"\n{BOTS}', 'deals: expected a whole number, got "many"'),
    (f"{GAME}deals = true\n{BOTS}", "deals: expected a whole number, got true"),
    (f"{GAME}deals = 0\n{BOTS}", "deals: must be from 1 to 10,000,000, not 0"),
    (f"{GAME}players = 7\n{BOTS}", "players: Bad Bunnies takes 2 to 6 players, not 7"),
    (f"{GAME}players = 3\n{BOTS}", "bots: has 2 bots, fewer than the 3 seats"),
    (f'{GAME}sandbox = "requird"\n{BOTS}', "did you mean 'required'?"),
    (
        f"{GAME}[options]\nhand_size = 60\n{BOTS}",
        "line 3: options.hand_size: 2 hands of 60 need 120",
    ),
    (f"{GAME}[options]\ntarget = 5\n{BOTS}", "did you mean 'target_score'?"),
    (f"{GAME}[options]\ncard_counts = [1]\n{BOTS}", "card_counts: needs 13 numbers"),
    (f"{GAME}[clock]\nmove_ms = -1\n{BOTS}", "clock.move_ms: must be from 1"),
    (f"{GAME}[disqualify]\nfault_share = nan\n{BOTS}", "fault_share: must be from 0 to 1"),
    (f"{GAME}{BOTS}deals = 3\n", "must stand above the first [table]"),
    (f'{GAME}[bots]\nbuiltin = "random"\n', "expected tables headed [[bots]]"),
    (f'{GAME}submissions = "nowhere"\n', "submissions: no such folder"),
    (f'{ONE_MORE}name = "Greedy"\nbuiltin = "counter"', "line 7: bots[3].name: duplicate name"),
    (f'{ONE_MORE}builtin = "gredy"', "bots[3].builtin: unknown built-in bot 'gredy'; did you mean"),
    (f'{ONE_MORE}name = "x"', "line 6: bots[3]: needs one of builtin, command, path or address"),
    (f'{ONE_MORE}command = "x"', "bots[3].name: is missing"),
    (f'{ONE_MORE}builtin = "random"\npath = "x"', "path: cannot stand beside builtin"),
    (f'{ONE_MORE}name = "x"\ncommand = "x"\ndir = "gone"', "bots[3].dir: no such folder"),
    (f'{ONE_MORE}path = "gone"', "bots[3].path: gone: no such file or folder"),
    (f'{ONE_MORE}name = "x"\naddress = "127.0.0.1"', "address: expected HOST:PORT"),
    (f'{ONE_MORE}name = "\\u001b[2J"\nbuiltin = "random"', "name: holds a control character"),
    (f'{ONE_MORE}name = "{"x" * 65}"\nbuiltin = "random"', "longer than 64 characters"),
    (f'{ONE_MORE}name = "x"\ncommand = "a\\u0000"', "holds a NUL character"),
    (
        f'sandbox = "required"\n{ONE_MORE}name = "x"\naddress = "127.0.0.1:1"',
        "cannot run in the sandbox",
    ),
    (
        f'sandbox = "required"\n{ONE_MORE}name = "x"\ncommand = "x"\ntransport = "tcp"',
        "listens on TCP",
    ),
    ("game = bad-bunnies", "line 1: not valid TOML"),
    ("game = \u201cbad-bunnies\u201d", "use straight quotes"),
    ("a = " + "[" * 5000, "nested deeper than the limit of 32"),
    ("a." * 40 + "a = 1", "nested deeper than the limit of 32"),
    ("a." * 400_000 + "a = 1", "nested deeper than the limit of 32"),
    ('"#".' * 200_000 + "a = 1", "nested deeper than the limit of 32"),
    ("seed = 0x" + "f" * 5000, "a number has more than 100 digits"),
    (GAME + "#" * 2**20, "larger than the limit of 1 MiB"),
    (GAME + BOTS * 501, "has 1,002 bots, over the limit of 1,000"),
    (f"{GAME}players = 6\n{field(100)}", "over the limit of 100,000,000; set max_games"),
    (f"{GAME}max_games = 99\n{field(9)}", "max_games: 9 bots need at least 900 games"),
    (f"{GAME}players = 3\n{field(3)}baseline = true", "at 3 seats needs 2 baselines, not 1"),
    (GAME + BOTS.replace("]]", "]]\nbaseline = true"), "a gauntlet needs an entrant"),
]


@pytest.mark.parametrize(("text", "message"), BAD, ids=[message[:40] for _, message in BAD])
def test_bad_input_exits_2_naming_the_file_key_and_cause(tmp_path, text, message):
    file = tmp_path / "t.toml"
    file.write_text(text, encoding="utf-8")
    result = CliRunner().invoke(arena, ["tournament", str(file), "--out", str(tmp_path / "run")])
    assert (result.exit_code, result.stdout) == (2, "")
    assert result.stderr.startswith(f"error: {file}")
    assert message in result.stderr
    assert "\x1b" not in result.stderr
    assert not (tmp_path / "run").exists()


CLEAN = f'{GAME}deals = 3\n[clock]\nmove_ms = 50\n[[bots]]\nname = "Zoë 机器"\nbuiltin = "random"\n'
SAVED = {
    "bom": CLEAN.encode("utf-8-sig"),
    "crlf": CLEAN.replace("\n", "\r\n").encode(),
    "cr": CLEAN.replace("\n", "\r").encode(),
    "utf-16": CLEAN.replace("\n", "\r\n").encode("utf-16"),
    "utf-16, big end first": f"\ufeff{CLEAN}".encode("utf-16-be"),
    "title": CLEAN.replace("bad-bunnies", "Bad Bunnies").encode(),
    "letter case": CLEAN.replace("move_ms", "Move-MS").replace("[[bots", "[[Bots").encode(),
    "decomposed": CLEAN.replace("ë", "e\u0308").encode(),
}


@pytest.mark.parametrize("way", SAVED)
def test_a_file_reads_alike_however_it_was_saved(tmp_path, way):
    (tmp_path / "clean.toml").write_bytes(CLEAN.encode())
    (tmp_path / "saved.toml").write_bytes(SAVED[way])
    clean, saved = (read_tournament(tmp_path / it) for it in ("clean.toml", "saved.toml"))
    assert (saved.rules, saved.deals, saved.bots) == (clean.rules, 3, clean.bots)


@pytest.mark.parametrize(
    ("typed", "value"),
    [
        (str([0.5] * 501), [0.5] * 501),
        (f'"{"a." * 600}"', "a." * 600),
        (f"'''\n{'.' * 600}'''", "." * 600),
        (f"1 # {'.' * 600}", 1),
    ],
    ids=["floats", "text", "long text", "comment"],
)
def test_dots_outside_a_key_are_no_nesting(tmp_path, typed, value):
    (tmp_path / "t.toml").write_text(f"{GAME}{BOTS}params.weights = {typed}\n")
    assert read_tournament(tmp_path / "t.toml").bots[1].params == {"weights": value}


@pytest.mark.parametrize("encoding", ["utf-16-le", "utf-16-be", "utf-32"])
def test_utf_16_without_a_mark_is_refused_and_not_guessed(tmp_path, encoding):
    (tmp_path / "t.toml").write_bytes(GAME.encode(encoding))
    with pytest.raises(InputError, match="line 1: holds a NUL character; save the file as UTF-8"):
        read_tournament(tmp_path / "t.toml")


def test_an_old_code_page_is_refused_with_its_line(tmp_path):
    (tmp_path / "t.toml").write_bytes(CLEAN.encode("cp1252", errors="ignore"))
    with pytest.raises(InputError, match="line 6: is not valid UTF-8"):
        read_tournament(tmp_path / "t.toml")


@settings(
    max_examples=300, derandomize=True, suppress_health_check=list(HealthCheck), deadline=None
)
@given(st.integers(0, len(CLEAN)), st.integers(0, 12), st.text("[]{}=\"'.,-0e9 \nab\\", max_size=6))
def test_a_mangled_file_is_read_or_refused_by_name(tmp_path, at, cut, inserted):
    file = tmp_path / "t.toml"
    file.write_text(CLEAN[:at] + inserted + CLEAN[at + cut :], encoding="utf-8")
    try:
        assert read_tournament(file).rules.game_id == "bad-bunnies"
    except InputError as error:
        assert str(error).startswith(str(file))


@pytest.mark.parametrize("out", ["", "loop", "t.toml/run"])
def test_an_impossible_run_folder_is_bad_input(tmp_path, monkeypatch, out):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "t.toml").write_text(GAME + BOTS)
    (tmp_path / "loop").symlink_to("loop")
    assert CliRunner().invoke(arena, ["tournament", "t.toml", "--out", out]).exit_code == 2
    assert sorted(it.name for it in tmp_path.iterdir()) == ["loop", "t.toml"]


@settings(max_examples=150, derandomize=True, deadline=None)
@given(
    st.text("aZ =;'ÉßøŁ’机Д🙂\n", max_size=12),  # noqa: RUF001
    st.sampled_from(["utf-8", "utf-8-sig", "utf-16"]),
)
def test_short_text_in_utf_8_or_utf_16_is_read_as_written(tmp_path_factory, word, encoding):
    path = tmp_path_factory.mktemp("text") / "t.txt"
    path.write_bytes(f"Name\n{word}".encode(encoding))
    assert read_text(path) == f"Name\n{word}"
