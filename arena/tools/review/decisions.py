"""The games of the reviewed bot, and the decisions that it made in them."""

from collections import deque
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any, Literal

from arena.games.guards.errors import call
from arena.games.guards.game import unguarded
from arena.games.guards.state import GuardedState
from arena.games.rules import Rules
from arena.model.results import GameRecord
from arena.referee.replay import Replay
from arena.schedules.seating import record_id
from arena.store.reader import Run
from arena.store.rows import GameSummary
from arena.wire.v1.bot_pb2 import Turn

Result = Literal["won", "drew", "lost", "forfeited"]


@dataclass(frozen=True)
class Decision:
    game: str
    step: int
    seat: int
    view: bytes
    legal: tuple[str, ...]
    action: str
    events: tuple[Any, ...] = ()
    """They hold secrets, so only the game's `recall` may read them."""


@dataclass(frozen=True)
class PlayedGame:
    """A game as it went for the reviewed bot."""

    id: str
    rivals: tuple[str, ...]
    result: Result
    place: int
    players: int


def worst_first(run: Run, bot: str) -> list[int]:
    """Returns the orders of the bot's games: by its place, and then by how far it was behind."""

    def merit(game: GameSummary) -> tuple[int, float]:
        seat = game.bots.index(bot)
        best_rival = max(score for at, score in enumerate(game.scores) if at != seat)
        return -game.places[seat], game.scores[seat] - best_rival

    games = (it for it in run.results() if bot in it.bots)
    return [game.order for game in sorted(games, key=merit)]


def played_game(record: GameRecord, bot: str) -> PlayedGame:
    outcome, seats = record.outcome, record.seats_of(bot)
    place = outcome.places[seats[0]]
    result: Result = "won"
    if any(fault.seat in seats for fault in outcome.faults):
        result = "forfeited"
    elif place > 1:
        result = "lost"
    elif max(outcome.places) == 1:
        result = "drew"
    rivals = tuple(dict.fromkeys(it for it in record.bots if it != bot))
    name = record_id(record.deal, record.slot.rotation)
    return PlayedGame(name, rivals, result, place, len(record.bots))


def decisions_of(rules: Rules, record: GameRecord, bot: str) -> Iterator[Decision]:
    replay, game = Replay(rules, record), record_id(record.deal, record.slot.rotation)
    recalls = unguarded(rules.game).simulation.recall is not None
    for step in replay.turns():
        if record.bots[step.seat] == bot and step.action is not None:
            replay.game.fill_turn(turn := Turn())
            seen = (step.seat, turn.view.value, tuple(step.legal), step.action)
            yield Decision(game, step.number, *seen, tuple(replay.state.events) if recalls else ())


def count_decisions(run: Run, bot: str) -> int:
    """Leaves out those that the bot was asked and did not make."""
    faults = sum(
        record.bots[fault.seat] == bot and bool(record.outcome.move_times[fault.seat])
        for record in run.games(only_with_faults=True)
        for fault in record.outcome.faults
    )
    return sum(run.move_times()[bot].values()) - faults


def final_value(rules: Rules, record: GameRecord, bot: str) -> float:
    """Returns the game's result in the unit of its simulation."""
    replay, simulation = Replay(rules, record), unguarded(rules.game).simulation
    deque(replay.all_steps(), maxlen=0)
    state = replay.state
    # The rules know nothing of a forfeit, or of a draw that the referee called.
    if simulation.scale and (record.outcome.faults or state.seat is not None):
        lowest, highest = simulation.scale
        values = {"won": highest, "drew": (lowest + highest) / 2}
        return values.get(played_game(record, bot).result, lowest)
    own = state.own if isinstance(state, GuardedState) else state
    seat = record.bots.index(bot)
    return call(rules.game_id, "broke in its value", lambda: float(simulation.value(own, seat)))
