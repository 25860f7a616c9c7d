"""Telling a bot its turns in lines that begin with a keyword, and reading its answers."""

import json
import math
from collections.abc import Iterable
from contextlib import suppress
from functools import lru_cache

from arena.games.registry import load_game
from arena.model.results import Failure, FaultKind
from arena.model.text import listed
from arena.referee.player import BotError
from arena.transports.interface import Peer
from arena.transports.lines import LineTransport, quoted
from arena.transports.stdio.views import written_view
from arena.wire.v1.bot_pb2 import Choice, PlayRequest, Turn

_ONLY_ANSWERS = "stdout is only for answers, so print debugging to stderr"
_FLOOD_BYTES = 4096
_JSON_STARTS = (*(bytes([it]) for it in b'{["-0123456789'), b"true", b"false", b"null")


class Stdio(LineTransport):
    def __init__(self, peer: Peer) -> None:
        super().__init__(peer)
        self._view_type = load_game(peer.game_id).view_type
        self._game = ""

    def begin(self) -> None:
        params = self.peer.params.items()
        lines = [f"param {'_'.join(name.split())} {json.dumps(it)}\n" for name, it in params]
        self._tell("".join([f"playing {self.peer.game_id}\n", *lines]))

    def end_games(self, request: PlayRequest) -> None:
        for end in request.ended:
            results = _counted("places", end.places) + _counted("final_scores", end.scores)
            results += _counted("forfeited", end.forfeited)
            self._tell(f"{written_view(self._view_type, end.view.value)}{results}end {end.seat}\n")

    def _tell(self, text: str) -> None:
        """A bot that reads the second line has dealt with the first, so it need not answer."""
        for part in (text, "ready\n"):
            self.send(part)
            while not self.pipes.wait_until_read():
                self._check_silence()

    def _check_silence(self) -> None:
        """A line that came out of turn would be taken for the next answer."""
        if self.pipes.has_output(0):
            self.receive()
        if stray := self.unread.strip():
            line = quoted(stray.partition(b"\n")[0])
            did = f"flooded stdout with {line}" if len(stray) > _FLOOD_BYTES else f"printed {line}"
            advice = "a note goes before the answer" if stray[:5] == b"note " else _ONLY_ANSWERS
            raise BotError(Failure(FaultKind.PROTOCOL, f"{did} when no answer was due; {advice}"))
        self.unread = b""

    def answer(self, turn: Turn, choice: Choice) -> None:
        self._check_silence()
        start = ""
        if turn.game_id != self._game:
            self._game, start = turn.game_id, f"start {turn.seat} {turn.seed}\n"
        if turn.rejected:
            start += f"rejected {turn.rejected}\n"
        options, indexes = _options(tuple(turn.legal[:]))
        self.send(
            f"{start}{written_view(self._view_type, turn.view.value)}"
            f"{options or f'example {turn.example}'}\n"
            f"go {turn.move_ms} {turn.time_left_ms} {turn.increment_ms}\n"
        )
        line = self._answer_line(indexes, choice)
        if line in indexes:
            choice.index = indexes[line]
        elif not indexes and line.startswith(_JSON_STARTS):
            choice.json = line.decode(errors="replace")
        elif len(self.unread) > _FLOOD_BYTES:
            reason = f"flooded stdout with {quoted(line)}; {_ONLY_ANSWERS}"
            raise BotError(Failure(FaultKind.PROTOCOL, reason))
        else:
            wanted = f"one of {listed(list(map(quoted, indexes)))}" if indexes else "JSON"
            reason = f"expected {wanted}, got {quoted(line)}; {_ONLY_ANSWERS}"
            if not turn.retries:
                raise BotError(Failure(FaultKind.ILLEGAL, reason))
            choice.index, choice.error = len(indexes), reason
        if self.unread:
            self._check_silence()

    def _answer_line(self, indexes: dict[bytes, int], choice: Choice) -> bytes:
        """Takes the notes that come before it."""
        if not self.unread:
            self.receive()
        if (line := self.unread[:-1]) in indexes and self.unread[-1:] == b"\n":
            self.unread = b""
            return line
        notes: list[bytes] = []
        size = 0
        while True:
            while b"\n" not in self.unread:
                self.receive()
            lines = self.unread.split(b"\n")
            for at, line in enumerate(map(bytes.strip, lines[:-1]), 1):
                word, _, rest = line.partition(b" ")
                if line in indexes or word not in (b"", b"note", b"evaluation"):
                    self.unread = b"\n".join(lines[at:])
                    if notes:
                        choice.note = b"; ".join(notes).decode(errors="replace")
                    return line
                if word == b"note":
                    notes.append(rest)
                elif word:
                    choice.evaluation = _evaluation(rest)
            size, self.unread = size + len(self.unread) - len(lines[-1]), lines[-1]
            if size > self.most_bytes:
                raise self.flood()

    def why_not_started(self, within: str) -> str:
        return (
            f"expected it to read its stdin {within}, but it has not; "
            "a bot on stdio reads lines in a loop, and a slow start needs a higher start_ms"
        )

    def about_exit(self) -> str:
        assert self.peer.process
        if self.peer.process.exit_code() == 0:
            return "; a bot reads lines until its stdin ends, and plays many games"
        return ""


def _counted(keyword: str, numbers: Iterable[float]) -> str:
    words = [f"{it:.15g}" for it in numbers]
    return " ".join([keyword, str(len(words)), *words]) + "\n"


@lru_cache(4096)
def _options(labels: tuple[str, ...]) -> tuple[str, dict[bytes, int]]:
    """Returns the lines of the labels, and the index that each answer stands for."""
    indexes: dict[str, int] = {}
    for index, label in enumerate(labels):
        line = " ".join(label.split())
        while not line or line in indexes:
            line = f"{line} #{index}".lstrip()
        indexes[line] = index
    return "\n".join(f"legal {it}" for it in indexes), {
        line.encode(): index for line, index in indexes.items()
    }


def _evaluation(text: bytes) -> float:
    with suppress(ValueError):
        if math.isfinite(value := float(text)):
            return value
    reason = f"expected a number after 'evaluation', got {quoted(text)}"
    raise BotError(Failure(FaultKind.PROTOCOL, reason))
