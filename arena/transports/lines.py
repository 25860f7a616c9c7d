"""What the transports share that talk in lines of text on a bot's stdin and stdout."""

from abc import abstractmethod

from arena.model.results import Failure, FaultKind
from arena.model.text import one_line
from arena.referee.batching import Batching
from arena.referee.player import BotError
from arena.transports.interface import Peer, Transport
from arena.wire.v1.bot_pb2 import Choice, PlayRequest, PlayResponse, Turn

FLUSH = "flush stdout after each line, as with fflush(stdout), std::endl or flush=True"


def quoted(line: bytes) -> str:
    return f"'{one_line(line.decode(errors='replace'), 120)}'"


class LineTransport(Transport):
    """Such a bot plays one game at a time."""

    uses_pipes = True

    def __init__(self, peer: Peer) -> None:
        super().__init__(peer)
        assert peer.process and peer.process.pipes
        self.pipes, self._tree = peer.process.pipes, peer.process.tree
        self.most_bytes = peer.limits.message_kb * 1024
        self.unread = b""
        """What the bot has printed, and nobody has taken yet."""
        self._is_awaited = False

    @abstractmethod
    def begin(self) -> None:
        """Returns once the bot is ready for its first game."""

    @abstractmethod
    def end_games(self, request: PlayRequest) -> None:
        """Returns once the bot is ready for its next game."""

    @abstractmethod
    def answer(self, turn: Turn, choice: Choice) -> None:
        """Asks the bot, and fills in its choice."""

    def greet(self) -> Batching:
        try:
            self.begin()
        except EOFError:
            raise _gone() from None
        return Batching()

    def exchange(self, request: PlayRequest, replies: int) -> PlayResponse:
        response = PlayResponse()
        self._is_awaited = True
        try:
            if request.ended:
                self.end_games(request)
            for turn in request.turns[:]:
                choice = response.choices.add()
                choice.turn_id = turn.id
                self.answer(turn, choice)
        except EOFError:
            raise _gone() from None
        finally:
            self._is_awaited = False
        return response

    def send(self, text: str) -> None:
        data = text.encode()
        while data := self.pipes.write(data):
            self.receive()

    def receive(self) -> None:
        """Waits for more output."""
        if len(self.unread) > self.most_bytes:
            raise self.flood()
        self.unread += self.pipes.read()

    def flood(self) -> BotError:
        reason = (
            f"flooded stdout with over {self.most_bytes // 1024:,} KB, the limit for one answer"
        )
        return BotError(Failure(FaultKind.PROTOCOL, reason))

    def why_silent(self) -> str:
        if not self._is_awaited:
            return ""
        if partial := self.unread.rpartition(b"\n")[2].strip():
            return f"it printed {quoted(partial)} without a newline; end each line with one"
        if self.pipes.has_unread_input():
            return "it has not read its stdin to the end"
        if not self._tree.is_runnable():
            return f"it was idle, so if it printed an answer, that is still in its buffer: {FLUSH}"
        return ""

    def close(self) -> None:
        self.pipes.interrupt()


def _gone() -> BotError:
    return BotError(Failure(FaultKind.CRASH, "closed its stdout; keep it open for further turns"))
