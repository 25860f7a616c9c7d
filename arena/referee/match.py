"""A series of games between one set of players, as many at once as all of them allow."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from itertools import islice

from arena.model.results import Failure, GameRecord
from arena.model.settings import Clock
from arena.referee.game import RefereedGame
from arena.referee.player import BotError, Player
from arena.referee.replies import read_choices
from arena.wire.v1.bot_pb2 import PlayRequest


class LostBatchError(Exception):
    """A bot failed with several games in play. They are void, not forfeited."""

    def __init__(self, bot: str, failure: Failure) -> None:
        super().__init__(f"{failure.kind} in a batch: {failure.reason}")
        self.bot = bot


class Match:
    def __init__(
        self, table: Sequence[str], players: Mapping[str, Player], clock: Clock, max_batch: int
    ) -> None:
        self._table = table
        self._players = dict(players)
        self._clock = clock
        self._window = min([max_batch, *(player.max_batch for player in players.values())])
        self._requests = {bot: PlayRequest() for bot in players}
        self.in_play: list[RefereedGame] = []
        self.failed: dict[str, Failure] = {}
        """The bots that need a new process, and why."""

    def play(self, games: Iterator[RefereedGame]) -> Iterator[GameRecord]:
        """Yields games as they end, and begins no more once a bot has failed.

        Raises LostBatchError or StallError, with the void games left in `in_play`.
        """
        self.in_play = list(islice(games, self._window))
        while self.in_play:
            for bot in self._table:
                if self._give_turns(bot):
                    yield from self._end_games()
                    if not self.failed:
                        self.in_play.extend(islice(games, self._window - len(self.in_play)))
        self._deliver_endings()

    def _give_turns(self, bot: str) -> bool:
        """Moves each game that waits for `bot` one step on. Returns whether a game is over.

        A forced step waits for its seat's go like any other. Otherwise a bot could tell from the
        batch that a game returns in whether its rival had a choice.
        """
        asked = [
            game
            for game in self.in_play
            if game.waiting_for == bot and not game.step_without_asking()
        ]
        if asked:
            try:
                self._ask(bot, asked)
            except BotError as error:
                self._lose(bot, error.failure)
        return None in [game.waiting_for for game in self.in_play]

    def _ask(self, bot: str, games: list[RefereedGame]) -> None:
        player = self._players[bot]
        request, self._requests[bot] = self._requests[bot], PlayRequest()
        add_turn, legal_counts = request.turns.add, {}
        for game, turn_id in zip(games, player.turn_ids, strict=False):
            turn = add_turn()
            turn.id, legal_counts[turn_id] = turn_id, len(game.legal)
            game.fill_turn(turn)
        seconds = allowed = min([game.time_left() for game in games])
        try:
            response, seconds = player.ask(request, self._clock.move_ms / 1000, allowed)
        except BotError as error:
            seconds = allowed if error.failure.timing else 0.0
            raise
        finally:
            for game in games:
                game.charge(seconds)
        for game, choice in zip(games, read_choices(legal_counts, response), strict=True):
            if isinstance(choice, int):
                game.choose(choice)
            else:
                stderr = self.failed[bot].stderr if bot in self.failed else player.stderr_tail()
                self.failed[bot] = replace(choice, stderr=stderr)
                game.forfeit(bot, self.failed[bot])

    def _lose(self, bot: str, failure: Failure) -> None:
        self.failed[bot] = replace(failure, stderr=self._players.pop(bot).stderr_tail())
        games = [game for game in self.in_play if game.needs(bot)]
        if len(games) > 1:
            raise LostBatchError(bot, failure)
        games[0].forfeit(bot, self.failed[bot])

    def _end_games(self) -> Iterator[GameRecord]:
        over = [game for game in self.in_play if game.waiting_for is None]
        self.in_play = [game for game in self.in_play if game.waiting_for is not None]
        for game in over:
            for bot in self._players:
                self._requests[bot].ended.append(game.ending(bot))
            yield game.record()

    def _deliver_endings(self) -> None:
        """No game is at stake any more, so a failure here only costs the bot its process."""
        allowed = (self._clock.move_ms + self._clock.reserve_ms) / 1000
        for bot, player in self._players.items():
            try:
                response, _ = player.ask(self._requests[bot], allowed, allowed)
                read_choices({}, response)
            except BotError as error:
                self.failed[bot] = replace(error.failure, stderr=player.stderr_tail())
