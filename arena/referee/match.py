"""A series of games between one set of players, as many at once as all of them allow."""

from collections import deque
from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from itertools import islice
from typing import NamedTuple

from arena.model.results import Failure, FaultKind, GameRecord
from arena.model.settings import Clock
from arena.referee.game import RefereedGame
from arena.referee.player import BotError, Player
from arena.referee.replies import read_choices
from arena.wire.v1.bot_pb2 import PlayRequest, PlayResponse

MAX_REQUEST_BYTES = 4_000_000
"""Most gRPC servers refuse a message of more than 4 MiB."""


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
    ) -> None:
        """`restart` gives a player a new process, and may raise BotError."""
        self._numbers = range(len(players))
        self._players = {number: it for number, it in enumerate(players) if it}
        self._time_for_endings = (clock.move_ms + clock.reserve_ms) / 1000
        self._restart = restart
        self._window = min([max_batch, *(it.max_batch for it in self._players.values())])
        self._requests = {number: PlayRequest() for number in self._players}
        self._ended: dict[int, list[RefereedGame]] = {number: [] for number in self._numbers}
        """For each player, the games whose endings its next request holds."""
        self._in_play: list[SeatedGame] = []
        self._paused: deque[SeatedGame] = deque()
        """The games of a failed batch, which go on one at a time."""
        self.failed: dict[int, Failure] = {}
        """The players that need a new process, and why."""
        self.failed_batches: dict[int, Failure] = {}
        """The players that failed with several games in play."""

    def play(self, games: Iterator[SeatedGame]) -> Iterator[GameRecord]:
        """Yields games as they end, and begins no more once a player has failed."""
        self._in_play = list(islice(games, self._window))
        while self._in_play:
            for number in self._numbers:
                if self._give_turns(number):
                    yield from self._end_games()
                    if not self.failed:
                        self._in_play.extend(islice(games, self._window - len(self._in_play)))
                    elif self._paused and not self._in_play:
                        self._in_play.append(self._paused.popleft())
        self._deliver_endings()

    def _give_turns(self, number: int) -> bool:
        """Moves each game that waits for this player one step on. Returns whether a game is over.

        A forced step waits for its seat's go like any other. Otherwise a bot could tell from the
        batch that a game returns in whether its rival had a choice.
        """
        asked = []
        for seated in self._in_play:
            game, seats = seated
            if game.waiting_for == seats[number]:
                if (index := game.automatic_choice()) is None:
                    asked.append(seated)
                else:
                    game.choose(index)
        if asked:
            try:
                self._ask(number, asked)
            except BotError as error:
                self._lose(number, error.failure)
        return None in [game.waiting_for for game, _ in self._in_play]

    def _ask(self, number: int, games: list[SeatedGame]) -> None:
        player = self._players.get(number) or self._replace(number)
        request, self._requests[number] = self._requests[number], PlayRequest()
        add_turn = request.turns.add
        for (game, _), turn_id in zip(games, player.new_turn_ids(len(games)), strict=True):
            turn = add_turn()
            turn.id = turn_id
            game.fill_turn(turn)
        for part in within_size_limit(request) if self._window > 1 else [request]:
            count = len(part.turns)
            self._exchange(number, player, part, games[:count])
            games = games[count:]

    def _exchange(
        self, number: int, player: Player, request: PlayRequest, games: list[SeatedGame]
    ) -> None:
        free = games[0].game.move_seconds() if games else self._time_for_endings
        allowed = min([game.time_left() for game, _ in games], default=free)
        response, seconds = self._send(number, player, request, games, free, allowed)
        first = request.turns[0].id if games else 0
        legal_counts = {first + at: len(game.legal) for at, (game, _) in enumerate(games)}
        choices = read_choices(legal_counts, response)
        for sent in response.choices:
            if sent.note:
                games[sent.turn_id - first].game.note(sent.note)
        for (game, seats), choice in zip(games, choices, strict=True):
            game.charge(seconds)
            if isinstance(choice, int):
                game.choose(choice)
            else:
                if it := self.failed.get(number):  # Waiting for its output again would be slow.
                    self.failed[number] = replace(choice, stdout=it.stdout, stderr=it.stderr)
                else:
                    self.failed[number] = player.with_output(choice)
                game.forfeit(seats[number], self.failed[number])

    def _send(
        self,
        number: int,
        player: Player,
        request: PlayRequest,
        games: list[SeatedGame],
        *clock: float,
    ) -> tuple[PlayResponse, float]:
        ended, self._ended[number] = self._ended[number], []
        try:
            return player.ask(request, *clock)
        finally:
            if player.has_new_output():
                asked = [*ended, *(game for game, _ in games)]
                player.label_output(" ".join(game.moment() for game in asked))

    def _lose(self, number: int, failure: Failure) -> None:
        """One slip must not forfeit a whole batch, nor give the bot a second try at any game.

        So those games go on from where they stand, one at a time, on a new process.
        """
        if player := self._players.pop(number, None):
            failure = player.with_output(failure)
        self.failed[number] = failure
        needing = [it for it in self._in_play if it.game.needs(it.seats[number])]
        if len(needing) > 1:
            self.failed_batches[number] = failure
            self._paused.extend(it for it in self._in_play[1:] if it.game.waiting_for is not None)
            self._in_play = [it for it in self._in_play if it not in self._paused]
        for game, seats in needing if len(needing) == 1 else ():
            if game.waiting_for == seats[number]:
                game.charge(game.time_left() if failure.timing else 0.0)
                game.forfeit(seats[number], failure)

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
            for number in self._players:
                self._requests[number].ended.append(game.ending(seats[number]))
                self._ended[number].append(game)
            yield game.record()

    def _deliver_endings(self) -> None:
        """No game is at stake any more, so a failure here only costs the bot its process."""
        for number, player in self._players.items():
            try:
                for part in within_size_limit(self._requests[number]):
                    self._exchange(number, player, part, [])
            except BotError as error:
                self.failed[number] = player.with_output(error.failure)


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
