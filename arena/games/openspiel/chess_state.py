"""A game of chess that can also be told to a UCI engine, and that is quick at it."""

from collections.abc import Mapping, Sequence
from functools import cache

from arena.games.lazy_labels import LazyLabels
from arena.games.openspiel.catalogue import library
from arena.games.openspiel.state import Actions, SequentialSpielState
from arena.wire.v1.bot_pb2 import GenericView

_FIRST_CASTLING = 4672
_ONTO_THE_LAST_RANK = ("78", "21")
_KNOWN: tuple[dict[int, str], dict[int, str]] = ({}, {})
"""For each side, the moves that are spelled alike in every position."""


class ChessState(SequentialSpielState):
    _told = ""
    """The moves so far, as an engine reads them."""

    def _labelled(self, seat: int) -> Actions:
        """Spelling all moves in SAN takes a seventh of the time of an engine's shortest search."""
        board = self._board = self.inner.board()  # It is a copy, so later moves leave it as it is.
        numbers, move_of = self.inner.legal_actions(), library().chess.action_to_move
        labels = LazyLabels(len(numbers), lambda at: move_of(numbers[at], board).to_san(board))
        return Actions(labels, numbers)

    def _play(self, labels: Mapping[int, str]) -> None:
        ((seat, label),) = labels.items()
        action = self.actions[seat].number_of(label)
        self._told += f" {_KNOWN[seat].get(action) or self._spelled(seat, action)}"
        super()._play(labels)

    def _spelled(self, seat: int, action: int) -> str:
        move = library().chess.action_to_move(action, self._board)
        text: str = move.to_lan(_is_960(self.game_string), self._board)
        # One action is a pawn's promotion to a queen, or another piece's step to the same square.
        if action < _FIRST_CASTLING and text[1] + text[3] not in _ONTO_THE_LAST_RANK:
            _KNOWN[seat][action] = text
        return text

    def for_an_engine(self, seat: int) -> tuple[Sequence[str], GenericView]:
        known = _KNOWN[seat].get
        labels = [known(it) or self._spelled(seat, it) for it in self.actions[seat].numbers]
        is_960 = _is_960(self.game_string)
        start = f"fen {self.inner.start_fen()}" if self.position or is_960 else "startpos"
        text = f"{start} moves{self._told}" if self._told else start
        return labels, GenericView(text=text, json='{"UCI_Chess960":true}' if is_960 else "null")


@cache
def _is_960(game_string: str) -> bool:
    return bool(library().load_game(game_string).get_parameters().get("chess960"))
