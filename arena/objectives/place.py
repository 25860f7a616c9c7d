"""Ranking by place. A forfeit is a last place, so it needs no value of its own."""

from collections.abc import Callable, Collection, Sequence

from arena.model.settings import ScoreRange
from arena.objectives.objective import Objective, Value, Words
from arena.objectives.score import PlainScores
from arena.stats.means import Mean
from arena.stats.ranges import RankRange
from arena.stats.shares import points
from arena.store.deals import Deal


class ByPlace(Objective):
    """A game is worth the share of rivals beaten, with a tie as half."""

    ranks_by_score = False
    words = Words(
        ranked_by="place",
        rule="Your places decide, and not the size of a win.",
        legend=(
            "Rating: mu, less an allowance that shrinks with the games played.",
            "After a score, ± gives the wider side of its 95% interval.",
        ),
        meeting="wins in % (95% interval), ties half",
        against_baseline="The share of games that each finished ahead of the baseline",
        against_column="The percentage of games in which the row's bot finished ahead of the "
        "column's, ties counting half",
        clear_lead="excludes 50%",
        charted="Ratings",
    )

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

    def widest_lead(self, bots: Collection[str]) -> float:
        return 1

    def merit(self, mean: Mean | None) -> float:
        return 0

    def rank_ranges(
        self, means: Sequence[Mean | None], by_places: Callable[[], list[RankRange]]
    ) -> list[RankRange]:
        return by_places()

    def learn(self, deal: Deal, banned: Collection[str]) -> None:
        self._scores.learn(deal, banned)

    def learn_from(self, other: Objective) -> None:
        self._scores.learn_from(other.scores)
