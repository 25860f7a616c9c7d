"""Who plays on in a simulation. All that a review's child processes run begins here."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from random import Random
from time import perf_counter

from arena.games.guards.errors import call
from arena.games.guards.game import unguarded
from arena.games.rules import Rules
from arena.model.results import Failure
from arena.system.cores import pin_to
from arena.tools.review.bot_table import BotTable, PolicyBot
from arena.tools.review.samples import Question, Request, Samples, imagined

_tables: dict[Path, BotTable] = {}
"""This process keeps its bots running from one request to the next."""


@dataclass(frozen=True)
class Policy:
    rules: Rules
    bot: PolicyBot | None = None
    """Without one, the game's simple policy plays on."""

    def start(self, cores: Sequence[int]) -> Failure | None:
        pin_to(cores)
        return self._table(self.bot).start() if self.bot else None

    def _table(self, bot: PolicyBot) -> BotTable:
        if bot.workspace not in _tables:
            _tables[bot.workspace] = BotTable(self.rules, bot)
        return _tables[bot.workspace]

    def simulate(self, request: Request) -> Samples:
        if self.bot:
            return self._table(self.bot).simulate(request)
        game, game_id = unguarded(self.rules.game), self.rules.game_id

        def row(question: Question, rng: Random) -> list[float]:
            state, seat = imagined(game, question.decision, rng), question.decision.seat
            play_on = game.simulation.play_on
            return [float(play_on(state.copy(), label, seat, rng)) for label in question.labels]

        return Samples([call(game_id, "broke in a simulation", row, *it) for it in request.drawn()])

    def timed(self, request: Request) -> tuple[Samples, float]:
        began = perf_counter()
        return self.simulate(request), perf_counter() - began
