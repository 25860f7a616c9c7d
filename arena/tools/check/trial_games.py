"""Games of one bot against rivals inside this process, on deals that are always the same."""

from collections.abc import Collection, Sequence
from contextlib import suppress
from dataclasses import replace
from random import Random

from arena.games.guards.errors import GameError
from arena.games.rules import Rules
from arena.model.keys import derive
from arena.model.results import Slot
from arena.referee.batching import Batching
from arena.referee.game import RefereedGame
from arena.referee.match import Match, SeatedGame
from arena.referee.player import BotError, Player
from arena.schedules.seating import Dealer
from arena.wire.v1.bot_pb2 import Choice, PlayRequest, PlayResponse, Turn

BOT = 0
"""The number of the player under test."""
LARGEST_BATCH = 64
_FEW_BREAKS = 2
"""Rules that break only now and then must not keep a bot from passing its check."""


class _InProcessRival(Player):
    """A rival inside this process, whose choices are arbitrary but always the same."""

    batching = Batching(LARGEST_BATCH)

    def __init__(self) -> None:
        self._rngs: dict[int, Random] = {}

    def ask(self, request: PlayRequest, free: float, allowed: float) -> tuple[PlayResponse, float]:
        return PlayResponse(choices=map(self.choose, request.turns)), 0.0

    def choose(self, turn: Turn) -> Choice:
        if not turn.legal:
            return Choice(turn_id=turn.id, json=turn.example)
        if turn.seed not in self._rngs:
            self._rngs[turn.seed] = Random(turn.seed)
        return Choice(turn_id=turn.id, index=self._rngs[turn.seed].randrange(len(turn.legal)))


def play_trial_games(
    bot: Player, rules: Rules, games: Sequence[SeatedGame], batch: int = 1
) -> list[float]:
    """Returns the seconds of each of the bot's decisions. Raises BotError at its first fault."""
    broken: list[RefereedGame] = []

    def on_break(game: RefereedGame, error: GameError) -> None:
        if game in broken or len(broken) >= max(_FEW_BREAKS, len(games) // 2):
            raise error
        broken.append(game)
        game.cut_off()

    rivals = [_InProcessRival() for _ in games[0].seats[1:]]
    match = Match([bot, *rivals], rules.clock, batch, on_break=on_break)
    for _ in match.play(iter(games)):
        pass
    if BOT in match.failed:
        raise BotError(match.failed[BOT])
    return [it for game, seats in games for it in game.record().outcome.move_times[seats[BOT]]]


def trial_game(rules: Rules, number: int, barred: Collection[int] = ()) -> SeatedGame:
    """The bot has one seat, also where it would fill a team, and none of the `barred` seats."""
    rules = replace(rules, teams=())
    rotations = [it for it in range(rules.players) if (BOT - it) % rules.players not in barred]
    slot = Slot(number, ("",) * rules.players, rotations[number % len(rotations)])
    seats = [(player - slot.rotation) % rules.players for player in range(rules.players)]
    deal = derive(b"check", number)
    for _ in range(2 * _FEW_BREAKS):
        with suppress(GameError):
            return SeatedGame(_opened(rules, slot, deal), seats)
        deal = derive(deal, "another")
    return SeatedGame(_opened(rules, slot, deal), seats)


def _opened(rules: Rules, slot: Slot, deal: bytes) -> RefereedGame:
    game = RefereedGame(rules, slot, deal, slot.table)
    game.play_opening(Dealer(b"check", {}).opening(slot, deal, rules.openings))
    return game


def first_choices(seated: SeatedGame) -> int:
    """Counts the legal actions in the bot's first turn, which no choice of its own affects."""
    game, rival = seated.game, _InProcessRival()
    while game.waiting_for is not None:
        if (action := game.automatic_choice()) is None:
            if game.waiting_for == seated.seats[BOT]:
                return len(game.legal)
            game.fill_turn(turn := Turn())
            choice = rival.choose(turn)
            action = choice.json or choice.index
        game.choose(action)
    return 0
