"""Ranking by place. A forfeit is a last place, so it needs no value of its own."""

from collections.abc import Collection

from arena.model.settings import ScoreRange
from arena.objectives.objective import Objective, Value
from arena.objectives.score import PlainScores
from arena.stats.shares import pair_wins, points
from arena.store.deals import Deal


class ByPlace(Objective):
    """A game is worth the share of rivals beaten, with a tie as half."""

    ranks_by_score = False

    def __init__(self, known: ScoreRange | None) -> None:
        super().__init__(known)
        self._scores = PlainScores(known)

    @property
    def scores(self) -> Objective:
        return self._scores

    def values(self, deal: Deal, banned: Collection[str]) -> dict[str, Value]:
        shares: dict[str, list[float]] = {}
        for game in deal:
            places = game.places_without(banned)
            for bot, place in places.items() if len(places) >= 2 else ():
                beaten = sum(points(place, rival) for rival in places.values()) - 0.5
                shares.setdefault(bot, []).append(beaten / (len(places) - 1))
        return {bot: Value(len(it), sum(it)) for bot, it in shares.items()}

    def bounds(self, bot: str) -> tuple[float, float]:
        return 0, 1

    def lead(self, deal: Deal, bot: str, rival: str) -> float:
        pair = min(bot, rival), max(bot, rival)
        wins, games = pair_wins(game.places_without(()) for game in deal)[pair]
        return (2 * wins / games - 1) * (1 if bot < rival else -1)

    def widest_lead(self, bots: Collection[str]) -> float:
        return 1

    def learn(self, deal: Deal, banned: Collection[str]) -> None:
        self._scores.learn(deal, banned)

    def learn_from(self, other: Objective) -> None:
        self._scores.learn_from(other.scores)
