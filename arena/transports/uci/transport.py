"""Asking an engine for its moves. The game spells positions and moves, so no rules are here."""

import json
import re

from arena.games.registry import load_game
from arena.model.results import Failure, FaultKind
from arena.model.text import one_line
from arena.referee.player import BotError
from arena.transports.interface import OtherGameError, Peer
from arena.transports.lines import FLUSH, LineTransport, quoted
from arena.transports.uci.options import Option, limits_in, options_in, settings_for
from arena.wire.v1.bot_pb2 import Choice, GenericView, PlayRequest, Turn

_MATE = 100_000
_SHARE_OF_A_MOVE = 0.8
_KEPT_BYTES = 8192
"""Of the lines before an answer, which in a long search have no bound."""
_SCORE = re.compile(rb" score +(cp|mate) +([+-]?\d{1,9})\b")
_DEPTH = re.compile(rb" depth +(\d{1,4})\b")
_OTHER_LINE = re.compile(rb" multipv +(?!1\b)| string ")


class Uci(LineTransport):
    dialect = "uci"
    usual_games = ("openspiel:chess",)

    def __init__(self, peer: Peer) -> None:
        super().__init__(peer)
        self._options: dict[str, Option] = {}
        self._limits = ""
        self._games_options = "null"
        self._awaited = ""

    def begin(self) -> None:
        if self.dialect not in load_game(self.peer.game_id).dialects:
            reason = f"expected a bot for {self.peer.game_id}, got a UCI engine, which plays chess"
            raise OtherGameError(Failure(FaultKind.PROTOCOL, reason))
        greeting, _ = self._ask("uci\n", "uciok", self.most_bytes // 2)
        self._options = options_in(greeting.decode(errors="replace"))
        try:
            self._limits = limits_in(self.peer.params)
            self.send(settings_for(self.peer.params, self._options))
        except ValueError as error:
            reason = f"its params do not fit: {one_line(str(error), 600)}"
            raise BotError(Failure(FaultKind.PROTOCOL, reason)) from None
        self._ask("isready\n", "readyok")
        self.end_games(PlayRequest())

    def end_games(self, request: PlayRequest) -> None:
        self._ask("ucinewgame\nisready\n", "readyok")

    def answer(self, turn: Turn, choice: Choice) -> None:
        view = GenericView.FromString(turn.view.value)
        if view.json != self._games_options:
            self._set_games_options(view.json)
        command = f"position {view.text}\ngo {self._limits or _clock(turn)}\n"
        before, rest = self._ask(command, "bestmove")
        move = next(iter(rest.split()), b"")
        try:
            choice.index = turn.legal[:].index(move.decode(errors="replace").lower())
        except ValueError:
            reason = f"expected a legal move, got bestmove {quoted(move)}"
            raise BotError(Failure(FaultKind.ILLEGAL, reason)) from None
        _take_evaluation(before, choice)

    def _set_games_options(self, text: str) -> None:
        self._games_options = text
        try:
            self.send(settings_for(json.loads(text) or {}, self._options))
        except ValueError as error:
            cause = one_line(str(error).partition(";")[0], 200)
            raise BotError(Failure(FaultKind.PROTOCOL, f"{cause}, which this game needs")) from None

    def _ask(self, command: str, keyword: str, kept: int = _KEPT_BYTES) -> tuple[bytes, bytes]:
        """Returns the lines before the one that begins with the keyword, and the rest of that."""
        self._awaited, wanted = keyword, keyword.encode()
        self.send(command)
        while True:
            at = -1
            while (at := self.unread.find(wanted, at + 1)) >= 0:
                begins, ends = self.unread.rfind(b"\n", 0, at) + 1, self.unread.find(b"\n", at)
                if ends >= 0 and not self.unread[begins:at].strip():
                    text, self.unread = self.unread, self.unread[ends + 1 :]
                    return text[:begins], text[at + len(wanted) : ends]
            if len(self.unread) > kept:
                self.unread = self.unread[self.unread.rfind(b"\n", 0, -kept) + 1 :]
            self.receive()

    def why_not_started(self, within: str) -> str:
        return f"expected the line '{self._awaited}' {within}, got none; {FLUSH}, or raise start_ms"


def _clock(turn: Turn) -> str:
    """A move's free time acts as an increment. A seat is not told its rival's clock."""
    left = max(1, turn.time_left_ms)
    if left <= turn.move_ms and not turn.increment_ms:
        return f"movetime {max(1, int(_SHARE_OF_A_MOVE * left))}"
    gain = turn.move_ms + turn.increment_ms
    return f"wtime {left} btime {left} winc {gain} binc {gain}"


def _take_evaluation(lines: bytes, choice: Choice) -> None:
    for line in reversed(lines.split(b"\n")):
        if (score := _SCORE.search(line)) and not _OTHER_LINE.search(line, 0, score.end()):
            number, depth = int(score[2]), _DEPTH.search(line)
            if score[1] == b"cp":
                choice.evaluation, note = number, f"{number / 100:+.2f}"
            else:
                choice.evaluation = _MATE - number if number > 0 else -_MATE - number
                note = f"{'+' if number > 0 else '-'}M{abs(number)}"
            choice.note = f"{note}/{int(depth[1])}" if depth else note
            return
