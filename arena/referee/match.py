"""A series of games between one set of players, as many at once as all of them allow."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import islice
from typing import NamedTuple

from arena.model.results import Failure, GameRecord
from arena.model.settings import Clock
from arena.referee.game import RefereedGame
from arena.referee.player import BotError, Player
from arena.referee.replies import read_choices
from arena.wire.v1.bot_pb2 import PlayRequest


class SeatedGame(NamedTuple):
    game: RefereedGame
    seats: Sequence[int]
    """The seat of each of the match's players."""


class LostBatchError(Exception):
    """A bot failed with several games in play. They are void, not forfeited."""

    def __init__(self, player: int, failure: Failure) -> None:
        super().__init__(f"{failure.kind} in a batch: {failure.reason}")
        self.player = player


class Match:
    """Players are numbered by their position in `players`. An absent one is None there."""

    def __init__(self, players: Sequence[Player | None], clock: Clock, max_batch: int) -> None:
        self._numbers = range(len(players))
        self._players = {number: it for number, it in enumerate(players) if it}
        self._clock = clock
        self._window = min([max_batch, *(it.max_batch for it in self._players.values())])
        self._requests = {number: PlayRequest() for number in self._players}
        self.in_play: list[SeatedGame] = []
        self.failed: dict[int, Failure] = {}
        """The players that need a new process, and why."""

    def play(self, games: Iterator[SeatedGame]) -> Iterator[GameRecord]:
        """Yields games as they end, and begins no more once a player has failed.

        Raises LostBatchError or StallError, with the void games left in `in_play`.
        """
        self.in_play = list(islice(games, self._window))
        while self.in_play:
            for number in self._numbers:
                if self._give_turns(number):
                    yield from self._end_games()
                    if not self.failed:
                        self.in_play.extend(islice(games, self._window - len(self.in_play)))
        self._deliver_endings()

    def _give_turns(self, number: int) -> bool:
        """Moves each game that waits for this player one step on. Returns whether a game is over.

        A forced step waits for its seat's go like any other. Otherwise a bot could tell from the
        batch that a game returns in whether its rival had a choice.
        """
        asked = []
        for seated in self.in_play:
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
        return None in [game.waiting_for for game, _ in self.in_play]

    def _ask(self, number: int, games: list[SeatedGame]) -> None:
        player = self._players[number]
        request, self._requests[number] = self._requests[number], PlayRequest()
        add_turn, legal_counts = request.turns.add, {}
        for (game, _), turn_id in zip(games, player.new_turn_ids(len(games)), strict=True):
            turn = add_turn()
            turn.id, legal_counts[turn_id] = turn_id, len(game.legal)
            game.fill_turn(turn)
        seconds = allowed = min([game.time_left() for game, _ in games])
        try:
            response, seconds = player.ask(request, self._clock.move_ms / 1000, allowed)
        except BotError as error:
            seconds = allowed if error.failure.timing else 0.0
            raise
        finally:
            for game, _ in games:
                game.charge(seconds)
        for (game, seats), choice in zip(games, read_choices(legal_counts, response), strict=True):
            if isinstance(choice, int):
                game.choose(choice)
            else:
                earlier = self.failed.get(number)
                stderr = earlier.stderr if earlier else player.stderr_tail()
                self.failed[number] = replace(choice, stderr=stderr)
                game.forfeit(seats[number], self.failed[number])

    def _lose(self, number: int, failure: Failure) -> None:
        self.failed[number] = replace(failure, stderr=self._players.pop(number).stderr_tail())
        (game, seats), *others = [it for it in self.in_play if it.game.needs(it.seats[number])]
        if others:
            raise LostBatchError(number, failure)
        game.forfeit(seats[number], self.failed[number])

    def _end_games(self) -> Iterator[GameRecord]:
        over = [it for it in self.in_play if it.game.waiting_for is None]
        self.in_play = [it for it in self.in_play if it.game.waiting_for is not None]
        for game, seats in over:
            for number in self._players:
                self._requests[number].ended.append(game.ending(seats[number]))
            yield game.record()

    def _deliver_endings(self) -> None:
        """No game is at stake any more, so a failure here only costs the bot its process."""
        allowed = (self._clock.move_ms + self._clock.reserve_ms) / 1000
        for number, player in self._players.items():
            try:
                response, _ = player.ask(self._requests[number], allowed, allowed)
                read_choices({}, response)
            except BotError as error:
                self.failed[number] = replace(error.failure, stderr=player.stderr_tail())
