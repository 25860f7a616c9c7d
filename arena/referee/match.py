"""A series of games between one set of players, as many at once as all of them allow."""

from collections import deque
from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from itertools import islice
from operator import attrgetter
from typing import NamedTuple

from arena.games.guards.errors import GameError
from arena.games.packing import field_heads
from arena.model.results import Failure, FaultKind, GameRecord, Usage
from arena.model.settings import Clock
from arena.referee.batching import is_slow
from arena.referee.game import RefereedGame
from arena.referee.player import BotError, DisplacedError, Player
from arena.referee.replies import Unavailable, read_choices, read_usage
from arena.wire.v1.bot_pb2 import PlayRequest, PlayResponse

MAX_REQUEST_BYTES = 4_000_000
"""Most gRPC servers refuse a message of more than 4 MiB."""
_WAITING_FOR = attrgetter("game.waiting_for")
_TURN_HEADS = field_heads(PlayRequest, "turns")


class SeatedGame(NamedTuple):
    game: RefereedGame
    seats: Sequence[int]
    """The seat of each of the match's players."""


class Match:
    """Players are numbered by their position in `players`. An absent one is None there."""

    def __init__(
        self,
        players: Sequence[Player | None],
        clock: Clock,
        max_batch: int,
        restart: Callable[[int], Player] | None = None,
        on_break: Callable[[RefereedGame, GameError], None] | None = None,
        on_response: Callable[[], None] = lambda: None,
    ) -> None:
        """`restart` gives a player a new process, and may raise BotError.

        `on_break` must end a game whose rules fail, and the others go on. Without it, that raises.
        `on_response` is called once the games have taken the answers to a request.
        """
        self._numbers = range(len(players))
        self._players = {number: it for number, it in enumerate(players) if it}
        self._time_for_endings = (clock.move_ms + clock.reserve_ms) / 1000
        self._restart = restart
        self._on_break = on_break
        self._on_response = on_response
        self.usage: list[tuple[int, Usage]] = []
        self.unavailable: dict[int, str] = {}
        """What the players have said, since the caller last emptied these two."""
        self.has_abandoned = False
        self._max_batch = max_batch
        self._requests = {number: PlayRequest() for number in self._players}
        self._ended: dict[int, list[RefereedGame]] = {number: [] for number in self._numbers}
        """For each player, the games whose endings its next request holds."""
        self._in_play: list[SeatedGame] = []
        self._asked: list[RefereedGame] = []
        """The games of the request that is awaited."""
        self._paused: deque[SeatedGame] = deque()
        """The games of a failed batch, which go on one at a time."""
        self.failed: dict[int, Failure] = {}
        """The players that need a new process, and why."""
        self.failed_batches: dict[int, Failure] = {}
        """The players that failed with several games in play."""
        self.failed_endings: dict[int, Failure] = {}
        """The players that failed on being told of endings, with no game in play."""

    def play(self, games: Iterator[SeatedGame]) -> Iterator[GameRecord]:
        """Yields games as they end, and begins no more once a player or a game has failed."""
        self._begin(games)
        while self._in_play:
            for number in self._numbers:
                if self._give_turns(number):
                    yield from self._end_games()
                    if not (self._in_play or self._paused):
                        self._deliver_endings()
                    if not (self.failed or self.has_abandoned):
                        self._begin(games)
                    elif self._paused and not self._in_play:
                        self._in_play.append(self._paused.popleft())

    def _begin(self, games: Iterator[SeatedGame]) -> None:
        most = min([self._max_batch, *(it.batching.games for it in self._players.values())])
        self._in_play.extend(islice(games, max(0, most - len(self._in_play))))

    def _give_turns(self, number: int) -> bool:
        """Moves each game that waits for this player one step on. Returns whether a game is over.

        A forced step waits for its seat's go like any other. Otherwise a bot could tell from the
        batch that a game returns in whether its rival had a choice.
        """
        asked = []
        for seated in self._in_play:
            game, seats = seated
            if game.waiting_for == seats[number]:
                try:
                    if (action := game.automatic_choice()) is None:
                        asked.append(game)
                    else:
                        game.choose(action)
                except GameError as error:
                    self._end_broken(game, error)
        try:
            while asked:
                player = self._players.get(number) or self._replace(number)
                some, asked = asked[: player.batching.turns], asked[player.batching.turns :]
                self._ask(number, player, some)
        except BotError as error:
            self._lose(number, error.failure)
        except DisplacedError:
            del self._players[number]
        return None in map(_WAITING_FOR, self._in_play)

    def _end_broken(self, game: RefereedGame, error: GameError) -> None:
        if self._on_break is None:
            raise error
        self._on_break(game, error)
        self.has_abandoned |= game.is_abandoned

    def _ask(self, number: int, player: Player, games: list[RefereedGame]) -> None:
        turns = []
        for game in games:
            try:
                turn = game.packed_turn(player.dialect)
                turns.append(_TURN_HEADS[len(turn)] + turn)
            except GameError as error:
                self._end_broken(game, error)
        if not turns:
            return
        if len(turns) < len(games):
            games = [game for game in games if game.waiting_for is not None]
        request, self._requests[number] = self._requests[number], PlayRequest()
        packed = b"".join(turns)
        is_large = request.ByteSize() + len(packed) + 8 * len(turns) > MAX_REQUEST_BYTES
        request.MergeFromString(packed)
        first = player.new_turn_ids(len(games))[0]
        for turn_id, sent in enumerate(request.turns[:], first):
            sent.id = turn_id
        if not is_large:
            self._exchange(number, player, request, games, first)
            return
        for part in within_size_limit(request):
            count = len(part.turns)
            self._exchange(number, player, part, games[:count], first)
            games, first = games[count:], first + count

    def _exchange(
        self,
        number: int,
        player: Player,
        request: PlayRequest,
        games: list[RefereedGame],
        first: int,
    ) -> None:
        """`first` is the id of the first turn."""
        free = games[0].move_seconds() if games else self._time_for_endings
        allowed = min(map(RefereedGame.time_left, games)) if games else free
        self._asked = games
        response, seconds = self._send(number, player, request, free, allowed)
        choices = read_choices(first, [len(game.legal) for game in games], response)
        self._asked = []
        for sent in response.choices[:]:  # Protobuf's own iterator ends with a slow exception.
            if sent.note:
                games[sent.turn_id - first].note(sent.note, player.note_bytes)
            if sent.HasField("usage"):
                self.usage.append((number, read_usage(sent)))
        if games and games[0].adjudicator:
            for sent in response.choices:
                evaluation = sent.evaluation if sent.HasField("evaluation") else None
                games[sent.turn_id - first].evaluation = evaluation
        outage = ""
        for game, choice in zip(games, choices, strict=True):
            if isinstance(choice, str):
                choice = game.judge(choice)
            if not isinstance(choice, Failure):
                game.charge(seconds)
                try:
                    game.choose(choice)
                except GameError as error:
                    self._end_broken(game, error)
            elif isinstance(choice, Unavailable) and player.outage:
                outage = self.unavailable[number] = choice.reason
            elif not game.reject(choice, seconds):
                game.charge(seconds)
                self._fault(number, player, game, choice)
        self._on_response()
        if player.outage and outage:
            player.outage.wait(outage, number)
        elif player.outage and games:
            player.outage.end()

    def _fault(self, number: int, player: Player, game: RefereedGame, failure: Failure) -> None:
        failure = failure.as_fault() if isinstance(failure, Unavailable) else failure
        if it := self.failed.get(number):  # Waiting for its output again would be slow.
            self.failed[number] = replace(failure, stdout=it.stdout, stderr=it.stderr)
        else:
            self.failed[number] = player.with_output(failure)
        self._forfeit(game, game.waiting_for or 0, self.failed[number])

    def _forfeit(self, game: RefereedGame, seat: int, failure: Failure) -> None:
        try:
            game.forfeit(seat, failure)
        except GameError as error:
            self._end_broken(game, error)

    def _send(
        self, number: int, player: Player, request: PlayRequest, free: float, allowed: float
    ) -> tuple[PlayResponse, float]:
        ended, self._ended[number] = self._ended[number], []
        try:
            response, seconds = player.ask(request, free, allowed)
            if self._asked:
                player.batching.hear(len(self._asked), seconds, free)
            elif is_slow(seconds, free):  # Within a batch, that time would be charged to moves.
                player.batching.start_over()
            return response, seconds
        finally:
            if player.has_new_output():
                player.label_output(" ".join(game.moment() for game in (*ended, *self._asked)))
                if not ended:  # What a bot prints for a move should be tied to that move alone.
                    player.batching.start_over()

    def _lose(self, number: int, failure: Failure) -> None:
        """One slip must not forfeit a whole batch, nor give the bot a second try at any game.

        So those games go on from where they stand, one at a time, on a new process.
        """
        if player := self._players.pop(number, None):
            failure = player.with_output(failure)
        self.failed[number] = failure
        needing = [it for it in self._in_play if it.game.needs(it.seats[number])]
        # A bot that never asked for a batch pays for a lone turn as it would have without one.
        is_lone = player and player.batching.is_automatic and len(self._asked) == 1
        blamed = [it for it in needing if len(needing) == 1 or (is_lone and it.game in self._asked)]
        self._asked = []
        for game, seats in blamed:
            if game.waiting_for == seats[number]:
                game.charge(game.time_left() if failure.timing else 0.0)
                self._forfeit(game, seats[number], failure)
        if len(needing) > 1:
            self.failed_batches[number] = failure
            self._paused.extend(it for it in self._in_play[1:] if it.game.waiting_for is not None)
            self._in_play[1:] = [it for it in self._in_play[1:] if it.game.waiting_for is None]

    def _replace(self, number: int) -> Player:
        if self._restart is None:
            raise BotError(self.failed[number])
        try:
            self._players[number], self._requests[number] = self._restart(number), PlayRequest()
        except BotError as error:  # A start fault would count as one from before the game.
            raise BotError(replace(error.failure, kind=FaultKind.CRASH)) from error
        for game, seats in (*self._in_play, *self._paused):
            game.retell(seats[number])
        return self._players[number]

    def _end_games(self) -> Iterator[GameRecord]:
        over = [it for it in self._in_play if it.game.waiting_for is None]
        self._in_play = [it for it in self._in_play if it.game.waiting_for is not None]
        for game, seats in over:
            if game.is_abandoned:
                continue
            try:
                endings = {number: game.ending(seats[number]) for number in self._players}
                record = game.record()
            except GameError as error:
                self._end_broken(game, error)
                continue
            for number, ending in endings.items():
                self._requests[number].ended.append(ending)
                self._ended[number].append(game)
            yield record

    def _deliver_endings(self) -> None:
        """No game is at stake, so this has its own time, and a failure costs only the process."""
        for number, player in self._players.items():
            request, self._requests[number] = self._requests[number], PlayRequest()
            try:
                for part in within_size_limit(request) if request.ended else ():
                    self._exchange(number, player, part, [], first=0)
            except BotError as error:
                self.failed[number] = player.with_output(error.failure)
                self.failed_endings[number] = self.failed[number]


def within_size_limit(request: PlayRequest) -> list[PlayRequest]:
    """Splits a request that a bot's server might refuse. Its endings come before its turns."""
    if request.ByteSize() <= MAX_REQUEST_BYTES:
        return [request]
    parts, room = [], 0
    for field in ("ended", "turns"):
        for message in getattr(request, field):
            if (room := room - (size := message.ByteSize() + 8)) < 0:
                parts.append(PlayRequest())
                room = MAX_REQUEST_BYTES - size
            getattr(parts[-1], field).append(message)
    return parts
