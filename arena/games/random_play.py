"""What games of random play tell about some rules. The same rules always give the same answers."""

from collections.abc import Iterator, Sequence
from random import Random
from typing import NamedTuple

from arena.games.guards.errors import GameError
from arena.games.interface.chance import NoticedChance
from arena.games.interface.state import random_choice
from arena.games.rules import Rules
from arena.model.settings import ObjectiveName, ScoreRange

SAMPLE_STEPS = 10_000
_FEW_BREAKS = 4
_FEW_STEPS = 1000
_STEPS_FOR_BOUNDS = {"score": SAMPLE_STEPS, "place": _FEW_STEPS}
"""Where places decide, the bounds only widen the intervals of the scores that are shown."""


class RandomGame(NamedTuple):
    steps: int
    decisions: int
    scores: Sequence[float]
    drew_chance: bool


def random_games(rules: Rules, budget: int = SAMPLE_STEPS) -> Iterator[RandomGame]:
    """Plays whole games until they have taken `budget` steps. Raises if most of them break."""
    rng, ended, broken = Random(0), 0, 0
    while budget > 0:
        try:
            game = _random_game(rules, rng)
        except GameError:
            if (broken := broken + 1) > ended + _FEW_BREAKS:
                raise
        else:
            ended += 1
            budget -= max(1, game.steps)
            yield game


def _random_game(rules: Rules, rng: Random) -> RandomGame:
    state = rules.start_with(chance := NoticedChance(rng.randbytes(16)))
    steps = decisions = 0
    while state.seat is not None:
        decisions += len(state.legal()) != 1
        state.apply(random_choice(state, rng))
        steps += not state.is_within_step
    return RandomGame(steps, decisions, list(state.scores()), chance.was_drawn)


def draws_chance(rules: Rules) -> bool:
    return any(game.drew_chance for game in random_games(rules, _FEW_STEPS))


def score_range(rules: Rules, objective: ObjectiveName) -> ScoreRange:
    """Returns the game's own bounds, or else those of random play."""
    if declared := rules.game.score_range(rules.players, rules.options):
        return ScoreRange(*declared, declared=True)
    games = random_games(rules, _STEPS_FOR_BOUNDS[objective])
    scores = [score for game in games for score in game.scores]
    return ScoreRange(min(scores), max(scores), declared=False)
