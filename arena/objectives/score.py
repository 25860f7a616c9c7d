"""Ranking by score, and what a forfeit is then worth."""

from collections import defaultdict
from collections.abc import Callable, Collection, Iterator, Sequence
from dataclasses import dataclass
from functools import partial
from math import inf

from arena.model.settings import ScoreRange
from arena.objectives.objective import Objective, Value, Words
from arena.stats.means import Mean, outscores
from arena.stats.ranges import RankRange, ranges_from
from arena.store.deals import Deal
from arena.store.rows import GameSummary


@dataclass(slots=True)
class _Seen:
    """What is known of one bot's scores."""

    lowest: float
    highest: float
    has_forfeits: bool = False
    has_walkovers: bool = False


class PlainScores(Objective):
    """The scores as the games gave them."""

    ranks_by_score = True
    words = Words(
        ranked_by="mean score",
        rule="Your mean score decides, and a forfeit scores as badly as a game can.",
        legend=(),
        meeting="{score} (95% interval)",
        against_baseline="The score of each in its games with the baseline",
        against_column="The {score} of the row's bot in its games with the column's",
        clear_lead="lies apart from the rival's",
        charted="Scores",
    )

    def __init__(self, known: ScoreRange | None) -> None:
        super().__init__(known)
        bounds = (known.lowest, known.highest) if known else (inf, -inf)
        self._seen: defaultdict[str, _Seen] = defaultdict(partial(_Seen, *bounds))

    @property
    def scores(self) -> Objective:
        return self

    def _value_of(self, game: GameSummary, seat: int) -> Value:
        return Value(1, game.scores[seat])

    def values(self, deal: Deal, banned: Collection[str]) -> dict[str, Value]:
        values: dict[str, Value] = {}
        for game, seat in _rated_seats(deal, banned):
            bot, value = game.bots[seat], self._value_of(game, seat)
            values[bot] = values[bot].plus(value) if bot in values else value
        return values

    def bounds(self, bot: str) -> tuple[float, float]:
        seen = self._seen[bot]
        return seen.lowest, seen.highest

    def widest_lead(self, bots: Collection[str]) -> float:
        lowest, highest = zip(*map(self.bounds, bots), strict=True)
        return float(max(highest) - min(lowest))

    def merit(self, mean: Mean | None) -> float:
        return mean.mean_score if mean else -inf

    def rank_ranges(
        self, means: Sequence[Mean | None], by_places: Callable[[], list[RankRange]]
    ) -> list[RankRange]:
        return ranges_from([[outscores(it, rival) for rival in means] for it in means])

    def learn(self, deal: Deal, banned: Collection[str]) -> None:
        for game, seat in _rated_seats(deal, banned):
            seen, score = self._seen[game.bots[seat]], game.scores[seat]
            if score < seen.lowest:
                seen.lowest = score
            if game.forfeited:
                value = self._value_of(game, seat)
                seen.has_forfeits |= value.forfeits > 0
                seen.has_walkovers |= value.walkovers > 0
                if value.forfeits:  # It must not raise the worth of the bot's own walkovers.
                    continue
            if score > seen.highest:
                seen.highest = score

    def learn_from(self, other: Objective) -> None:
        assert isinstance(other, PlainScores)
        for bot, new in other._seen.items():
            seen = self._seen[bot]
            seen.lowest, seen.highest = min(seen.lowest, new.lowest), max(seen.highest, new.highest)
            seen.has_forfeits |= new.has_forfeits
            seen.has_walkovers |= new.has_walkovers


class ByScore(PlainScores):
    """A forfeit gets the worst score, and a rival that is left alone the best.

    These two must not depend on the scores that were seen, since a bot that quits hides the
    worst of them. Only a score beyond them moves them, and only for the bot that got it.
    """

    def __init__(self, known: ScoreRange | None) -> None:
        super().__init__(known)
        self._worst, self._best = inf, -inf
        if known:
            # Random play need not find the ends of the range, hence the margin.
            margin = 0 if known.declared else known.highest - known.lowest or 1
            self._worst, self._best = known.lowest - margin, known.highest + margin

    @property
    def forfeit_value(self) -> float | None:
        own = [self._forfeit(bot) for bot, seen in self._seen.items() if seen.has_forfeits]
        return (self._worst if self.known else min(own)) if own else None

    def _forfeit(self, bot: str) -> float:
        return min(self._worst, self._seen[bot].lowest)

    def _walkover(self, bot: str) -> float:
        return max(self._best, self._seen[bot].highest)

    def _value_of(self, game: GameSummary, seat: int) -> Value:
        if seat in game.forfeited:
            return Value(1, 0, forfeits=1)
        return Value(1, 0, walkovers=1) if game.is_cut_short else Value(1, game.scores[seat])

    def total(self, bot: str, value: Value) -> float:
        forfeited = value.forfeits and value.forfeits * self._forfeit(bot)
        left_alone = value.walkovers and value.walkovers * self._walkover(bot)
        return value.played_out + forfeited + left_alone

    def bounds(self, bot: str) -> tuple[float, float]:
        seen = self._seen[bot]
        lowest = self._forfeit(bot) if seen.has_forfeits else seen.lowest
        return lowest, self._walkover(bot) if seen.has_walkovers else max(lowest, seen.highest)

    def widest_lead(self, bots: Collection[str]) -> float:
        """It allows for a forfeit that has yet to come."""
        highest = max(self.bounds(bot)[1] for bot in bots)
        return highest - min(map(self._forfeit, bots))


def _rated_seats(deal: Deal, banned: Collection[str]) -> Iterator[tuple[GameSummary, int]]:
    for game in deal:
        seats: Collection[int] = range(len(game.bots))
        if banned or game.absent:
            rated = game.places_without(banned)
            seats = [seat for seat in seats if game.bots[seat] in rated]
        for seat in seats if len(seats) >= 2 else ():
            yield game, seat
