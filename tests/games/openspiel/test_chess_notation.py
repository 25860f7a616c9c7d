"""PGN and EPD books as they are published, and games that python-chess must read."""

import io
import tracemalloc
import zipfile
from random import Random

import chess.pgn
import pytest

from arena.config.origin import Origin
from arena.games.openings import read_openings
from arena.games.rules import read_rules
from arena.model.errors import InputError
from arena.model.listener import Listener, WarningRecorder
from arena.store.reader import read_run
from tests.reports.site.runs import site_of
from tests.support import builtin, needs_openspiel
from tests.tournament.skilled import play_skilled

pytestmark = needs_openspiel

CHESS = "openspiel:chess"
ROOKS = "r3k2r/8/8/8/8/8/8/R3K2R b KQkq -"
RANDOM_START = "1rk1r3/pppppppp/8/8/8/8/PPPPPPPP/1RK1R3 w EBeb - 0 1"


@pytest.fixture
def read(tmp_path):
    def read(name, content=None, deals=0, seed=None, **options):
        if content is not None:
            (tmp_path / name).write_bytes(content.encode() if isinstance(content, str) else content)
        origin = Origin("t.toml", tmp_path / "t.toml")
        return read_openings(origin, read_rules(origin, CHESS, 2, options), None, name, deals, seed)

    return read


def zipped(**files):
    packed = io.BytesIO()
    with zipfile.ZipFile(packed, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, text in files.items():
            archive.writestr(name, text)
    return packed.getvalue()


@pytest.mark.parametrize(
    "text",
    [
        '[Event "a"]\n\n1. g3 g6 *\n\n[Event "b"]\n\n1. b3 b6 1-0\n',
        '[Event "a"]\n1. g3 g6\n[Event "b"]\n1. b3 b6',
        "1. g3 g6 *\n1. b3 b6 1/2-1/2\n",
        "1. g3 g6\n\n1.b3 b6\n",
        '\ufeff[White "Réti"]\r\n\r\n1. g3 {a\r\n\r\n[Note "b"] *\r\n} g6 $1 *\r\n1. b3\r\nb6 *',
        b'[White "R\xe9ti"]\r\r1. g3 g6 *\r\r1. b3 b6 *\r1. g3 g6 *',
        "% made by hand\n1. g3 (1. b3 b6) 1... g6 *",
    ],
)
def test_each_line_of_a_pgn_is_an_opening_however_it_is_laid_out(read, text):
    openings = read("book.PGN", text)
    assert (openings.book, openings.remarks) == ((("", "g3", "g6"), ("", "b3", "b6")), ())


@pytest.mark.parametrize(
    "line",
    [f"{ROOKS} 3 20", f'{ROOKS} bm Rxh1+; hmvc 3; fmvn 20; c0 "a; b";', f"{ROOKS} 3 20;ce 12"],
)
def test_an_epd_may_have_counters_and_operations_and_be_zipped(read, line):
    text = f"# a comment\r\n\r\n{line}\r\n"
    packed = zipped(**{"books/a.epd": text, "__MACOSX/._a.epd": "\0", "README.md": ""})
    assert read("a.epd", text).book == read("a.zip", packed).book == ((f"{ROOKS} 3 20",),)


def test_a_flawed_opening_is_named_and_the_others_play(read):
    flawed = ["1. a3 a6 2. Kh8 *", "1. Nc3 Nc6 2. Nb1 Nb8 3. Nc3 Nc6 4. Nb1 Nb8 5. e4 *"]
    openings = read("book.pgn", "\n".join(["1. a4 *", *flawed, "1. h4 *", "1. h3 *"]))
    assert len(openings.book) == 3
    assert [it.split(": ")[:2] for it in openings.remarks] == [
        ["an opening is left out, at line 2", "illegal san"],
        ["an opening is left out, at line 3", "the game is over before any bot has played"],
    ]


@pytest.mark.parametrize(
    ("name", "content", "message"),
    [
        ("a.epd", RANDOM_START, "line 1: it castles as in Chess960; set chess960 = true"),
        ("a.epd", "8/8/8/8/8/8/8/K7 w - -", "line 1: the position is not legal"),
        ("a.epd", "1. e4 e5", "line 1: expected a position in EPD or FEN"),
        ("a.pgn", "Dear all,", "line 1: it has no moves"),
        ("a.pgn", '[Variant "Atomic"]\n1. e4 *', "another variant"),
        ("a.pgn", "", "holds no openings"),
        ("a.pgn", "1. e4 *".encode("utf-16"), "line 1: holds a NUL character"),
        ("a.pgn", "x" * 70_000, "line 1: has over 65,536 characters"),
        ("a.zip", zipped(**{"a.pgn": "", "b.epd": ""}), "and has a.pgn and b.epd"),
        ("a.zip", b"PK", "cannot be unpacked"),
        ("a.epd", None, "no such file"),
    ],
    ids=lambda it: str(it)[:20],
)
def test_a_book_that_cannot_be_played_is_refused_with_the_place(read, name, content, message):
    with pytest.raises(InputError) as caught:
        read(name, content)
    assert f"{name}" in str(caught.value) and message in str(caught.value)


def test_a_huge_book_is_sampled_evenly_in_flat_memory(read, tmp_path, monkeypatch):
    monkeypatch.setattr("arena.games.books.FEWEST_SAMPLED", 100)
    read("a.epd", "".join(f"{ROOKS} 0 {it}\n" for it in range(1, 60_001)))
    tracemalloc.start()
    sample = read("a.epd", seed=1).book
    _, peak = tracemalloc.get_traced_memory()
    tracemalloc.stop()
    assert peak < (tmp_path / "a.epd").stat().st_size / 4
    assert 30 < sum(int(row[0].split()[-1]) > 30_000 for row in sample) < 70
    assert sample == read("a.epd", seed=1).book != read("a.epd").book
    assert len(read("a.epd", deals=150).book) == 150


def test_the_labels_of_a_book_are_those_of_the_rules(read):
    rng, boards = Random(0), [chess.Board.from_chess960_pos(it) for it in range(0, 960, 80)]
    for board in boards:
        while len(board.move_stack) < 40 and not board.is_game_over():
            board.push(rng.choice([*board.generate_castling_moves()] or [*board.legal_moves]))
    text = "\n\n".join(str(chess.pgn.Game.from_board(it)) for it in boards)
    rules = read_rules(Origin(""), CHESS, 2, {"chess960": True})
    for position, *labels in (rows := read("a.pgn", text, chess960=True).book):
        state = rules.start(b"", position)
        for label in labels:
            assert label in state.legal()
            state.apply(label)
    assert len(rows) >= 10


@pytest.mark.parametrize(
    ("book", "text", "options"),
    [
        ("a.epd", f"{ROOKS}\nnonsense\n{ROOKS.replace('b', 'w')}", {}),
        ("a.pgn", f'1. e4 e5 *\n[FEN "{ROOKS} 0 1"]\n1... O-O *', {}),
        (None, "", {"chess960": True}),
    ],
    ids=["epd", "pgn", "chess960"],
)
def test_a_run_from_a_book_resumes_verifies_and_exports_as_pgn(desk, hunt, book, text, options):
    desk.write(book or "unused", text)
    bots = [builtin("random", 'poor "x" \\'), builtin("random", "flaky {y}")]
    keys = {"game": CHESS, "openings": book, "options": options, "seed": None, "title": "A match"}
    keys |= {"disqualify": {"fault_share": 1}}
    keys |= {"adjudication": {"max_steps": 6}, "listener": (heard := WarningRecorder(Listener()))}
    play_skilled(desk, bots, deals=2, **keys)
    assert any("left out, at line 2" in it for it in heard.warnings) == (book == "a.epd")
    play_skilled(desk, bots, deals=3, **keys)
    assert "Verified 6 games" in desk.read("verify", "run") and site_of(desk.path / "run")
    file = io.StringIO(desk.read("export", "run", "--format", "PGN"))
    for stored in desk.export("run", "--steps"):
        game = chess.pgn.read_game(file)
        assert not game.errors and game.headers["GameId"] == stored["id"]
        result = {(1, 1): "1/2-1/2", (2, 1): "1-0", (1, 2): "0-1"}[tuple(stored["places"])]
        assert (game.headers["Result"], game.headers["White"][:4]) == (
            result,
            stored["bots"][1][:4],
        )
        assert [it.san() for it in game.mainline()] == [it["action"] for it in stored["steps"]]
        assert game.headers["Termination"] == (
            "rules infraction" if stored["faults"] else "adjudication"
        )
        assert game.board().chess960 == bool(options)
    assert chess.pgn.read_game(file) is None
    if book:
        desk.write(book, f"{text}\n{ROOKS} 0 9\n" if "epd" in book else f"{text}\n1. d4 *")
        with pytest.raises(InputError, match="openings has changed"):
            play_skilled(desk, bots, deals=3, **keys)


def test_a_resumed_run_keeps_its_sample(desk, hunt, monkeypatch):
    monkeypatch.setattr("arena.games.books.FEWEST_SAMPLED", 3)
    desk.write("a.epd", "".join(f"{ROOKS} 0 {it}\n" for it in range(1, 500)))
    keys = {"game": CHESS, "openings": "a.epd", "seed": None, "adjudication": {"max_steps": 2}}
    for deals in (1, 4):
        play_skilled(
            desk, [builtin("random", "poor"), builtin("random", "weak")], deals=deals, **keys
        )
    with read_run(desk.path / "run") as run:
        assert {(it["position"],) for it in desk.export()} == set(run.definition.openings.book)
