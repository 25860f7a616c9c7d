"""PGN and EPD, for chess. python-chess reads and writes them, and is slow to load."""

import io
import re
from collections.abc import Callable, Iterable, Iterator, Sequence
from typing import TYPE_CHECKING, Any

from arena.games.interface.chance import Chance
from arena.games.interface.notation import Notation, Opening, WrittenGame, WrittenMove
from arena.games.openspiel.loading import Parameters
from arena.games.openspiel.state import SpielState
from arena.model.errors import needing_extra

if TYPE_CHECKING:
    import chess
    import chess.pgn

_WHITE, _BLACK = 1, 0
_FIFTY_MOVES = 100
_MOST_CHARACTERS = 2**20
_ENDS_IN_A_RESULT = re.compile(r"(\*|1-0|0-1|1/2-1/2)\s*$")
_TAG = re.compile(r'\s*\[\w+\s+"')
_TERMINATIONS = {
    "rules": "normal",
    "adjudication": "adjudication",
    "timeout": "time forfeit",
    "fault": "rules infraction",
}


class ChessNotation(Notation):
    name = "pgn"
    book_suffixes = (".pgn", ".epd", ".fen")

    def __init__(self, start: Callable[[int, Parameters, Chance, str], SpielState]) -> None:
        self._start = start

    def entries(self, suffix: str, lines: Iterable[str]) -> Iterator[tuple[int, str]]:
        _require_library()
        if suffix == ".pgn":
            return _games_in(lines)
        return (it for it in enumerate(lines, 1) if it[1].lstrip()[:1] not in "#;")

    def openings(self, suffix: str, entry: str, options: Parameters) -> Sequence[Opening]:
        is_960 = bool(options.get("chess960"))
        if suffix != ".pgn":
            return [Opening(_checked_fen(_board_in(entry), is_960))]
        return list(_lines_of(entry, is_960))

    def start(self, players: int, options: Parameters, chance: Chance, position: str) -> SpielState:
        return self._start(players, options, chance, position)

    def write(self, game: WrittenGame, options: Parameters) -> str:
        _require_library()
        import chess.pgn

        board = chess.Board(str(game.start.inner), chess960=bool(options.get("chess960")))
        written = chess.pgn.Game.from_board(board)
        white, black = game.places[_WHITE], game.places[_BLACK]
        tags = {
            "Event": game.event,
            "Round": str(game.number),
            "White": game.bots[_WHITE],
            "Black": game.bots[_BLACK],
            "Result": "1/2-1/2" if white == black else "1-0" if white < black else "0-1",
            "Termination": _TERMINATIONS[game.ending],
            "GameId": game.id,
        }
        # The library escapes nothing, and a quotation mark would end the tag.
        written.headers.update({key: re.sub(r'["\\]', "'", it) for key, it in tags.items()})
        comments = list(map(_comment, game.moves))
        comments[-1:] = [", ".join(filter(None, [*comments[-1:], _plain(game.reason)]))]
        node: chess.pgn.GameNode = written
        for move, comment in zip(game.moves, comments, strict=False):
            node = node.add_variation(board.push_san(move.label), comment=comment)
        return written.accept(chess.pgn.StringExporter()) + "\n"


def _require_library() -> None:
    with needing_extra("openspiel", "PGN and EPD"):
        import chess.pgn  # noqa: F401


def _comment(move: WrittenMove) -> str:
    time = "" if move.seconds is None else f"{move.seconds:.3f}s"
    return "book" if move.is_opening else " ".join(filter(None, [_plain(move.note), time]))


def _plain(text: str) -> str:
    """A brace would end a comment, and programs obey what follows "[%"."""
    return " ".join(text.split()).translate(str.maketrans("{}[]", "()()"))


def _games_in(lines: Iterable[str]) -> Iterator[tuple[int, str]]:
    """A game ends with its result, or where tags follow moves. Blank lines are not needed."""
    first, text, has_moves, in_comment = 0, "", False, False
    for number, line in enumerate(lines, 1):
        is_tag = not in_comment and bool(_TAG.match(line))
        is_blank = not line.strip()
        if has_moves and not in_comment and (is_tag or (is_blank and not _TAG.match(text))):
            yield first, text
            text, has_moves = "", False
        if is_blank or (not in_comment and line[0] in "%;"):
            continue
        first, text = first if text else number, text + line[: _MOST_CHARACTERS - len(text)]
        if not is_tag:
            has_moves = True
            if "{" in line or "}" in line:
                in_comment = line.rfind("{") > line.rfind("}")
            if not in_comment and _ENDS_IN_A_RESULT.search(line[-20:]):
                yield first, text
                text, has_moves = "", False
    if text:
        yield first, text


def _board_in(line: str) -> "chess.Board":
    """A line has four fields, and then the two counters of a FEN, operations, or both."""
    import chess

    fields = line.replace(";", " ; ").split()
    if len(fields) < 4:
        raise ValueError(f"expected a position in EPD or FEN, got '{line.strip()}'")
    counters = dict(re.findall(r"\b(hmvc|fmvn)\s+(\d+)", line))
    fen = [*fields[:4], counters.get("hmvc", "0"), counters.get("fmvn", "1")]
    has_counters = len(fields) >= 6 and "".join(fields[4:6]).isdecimal()
    return chess.Board(" ".join(fields[:6] if has_counters else fen))


def _checked_fen(board: "chess.Board", is_960: bool) -> str:
    board = board.copy(stack=False)
    if board.has_chess960_castling_rights() and not is_960:
        raise ValueError("it castles as in Chess960; set chess960 = true under [options]")
    board.chess960 = is_960
    if not board.is_valid():
        raise ValueError(f"the position is not legal: {str(board.status().name).lower()}")
    _check_goes_on(board)
    return board.fen(shredder=is_960)


def _check_goes_on(board: "chess.Board") -> None:
    if board.is_game_over() or board.is_repetition() or board.halfmove_clock >= _FIFTY_MOVES:
        raise ValueError("the game is over before any bot has played")


def _lines_of(entry: str, is_960: bool) -> Iterator[Opening]:
    """Yields the main line and every variation."""
    import chess.pgn

    class Strict(chess.pgn.GameBuilder[chess.pgn.Game]):
        def handle_error(self, error: Exception) -> None:
            raise ValueError(str(error))

    game: Any = chess.pgn.read_game(io.StringIO(entry), Visitor=Strict)
    if game is None or not (game.variations or "FEN" in game.headers):
        raise ValueError("it has no moves")
    board = game.board()
    if type(board) is not chess.Board:
        raise ValueError("it is of another variant of chess")
    fen = _checked_fen(board, is_960)
    position = fen if is_960 or fen != chess.STARTING_FEN else ""
    waiting: list[tuple[chess.pgn.GameNode, tuple[str, ...]]] = [(game, ())]
    while waiting:
        node, labels = waiting.pop()
        if isinstance(node, chess.pgn.ChildNode):
            while len(board.move_stack) > len(labels):
                board.pop()
            labels = (*labels, board.san_and_push(node.move))
            # OpenSpiel ends a game at once where players would have to claim the draw.
            if board.halfmove_clock >= 8 or not node.variations:
                _check_goes_on(board)
        waiting += ((it, labels) for it in reversed(node.variations))
        if not node.variations:
            yield Opening(position, labels)
