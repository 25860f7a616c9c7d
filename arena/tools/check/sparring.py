"""Games of one bot against rivals inside this process, on deals that are always the same."""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from itertools import count
from random import Random

from arena.model.keys import derive
from arena.model.results import Slot
from arena.referee.game import RefereedGame, Rules
from arena.referee.match import LostBatchError, Match
from arena.referee.player import BotError, Player
from arena.wire.v1.bot_pb2 import PlayRequest, PlayResponse, Turn

BOT = "bot"
LARGEST_BATCH = 64


class _Sparrer:
    """A rival inside this process, whose choices are arbitrary but always the same."""

    max_batch = LARGEST_BATCH

    def __init__(self) -> None:
        self.turn_ids: Iterator[int] = count(1)
        self._rngs: dict[int, Random] = {}

    def ask(self, request: PlayRequest, free: float, allowed: float) -> tuple[PlayResponse, float]:
        response = PlayResponse()
        for turn in request.turns:
            response.choices.add(turn_id=turn.id, index=self.choose(turn))
        return response, 0.0

    def choose(self, turn: Turn) -> int:
        if turn.seed not in self._rngs:
            self._rngs[turn.seed] = Random(turn.seed)
        return self._rngs[turn.seed].randrange(len(turn.legal))

    def stderr_tail(self) -> str:
        return ""


def spar(bot: Player, rules: Rules, games: Sequence[RefereedGame], batch: int = 1) -> list[float]:
    """The seconds of each of the bot's decisions. Raises BotError at its first fault."""
    table = games[0].slot.table
    players = {name: bot if name == BOT else _Sparrer() for name in table}
    match = Match(table, players, rules.clock, batch)
    times: list[float] = []
    with suppress(LostBatchError):
        for record in match.play(iter(games)):
            times += record.outcome.move_times[record.bots.index(BOT)]
    if BOT in match.failed:
        raise BotError(match.failed[BOT])
    return times


def sparring_game(rules: Rules, number: int) -> RefereedGame:
    table = (BOT, *(f"rival {it}" for it in range(1, rules.players)))
    rotation = number % rules.players
    seats = table[rotation:] + table[:rotation]
    return RefereedGame(rules, Slot(number, table, rotation), derive(b"check", number), seats)


def first_choices(game: RefereedGame) -> int:
    """The number of legal actions in the bot's first turn, which no choice of its own affects."""
    rival = _Sparrer()
    while game.waiting_for is not None:
        if not game.step_without_asking():
            if game.waiting_for == BOT:
                return len(game.legal)
            game.fill_turn(turn := Turn())
            game.choose(rival.choose(turn))
    return 0
