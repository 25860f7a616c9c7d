"""What a game scores for each seat once forfeits are reckoned in, and each bot's mean."""

from collections import defaultdict
from collections.abc import Collection, Sequence
from functools import partial
from itertools import permutations
from math import inf

from arena.model.settings import ScoreRange
from arena.results.deals import Deal
from arena.stats.means import Mean, MeanCount
from arena.store.rows import GameSummary


class ScoreScale:
    """The scores that are known to be possible: from the game, and from the deals added so far."""

    def __init__(self, known: ScoreRange | None) -> None:
        self.best_seen = -inf
        self.has_forfeits = False
        self.is_declared = bool(known and known.declared)
        self._lowest, self.highest = (known.lowest, known.highest) if known else (inf, -inf)

    def add(self, deal: Deal) -> None:
        for game in deal:
            self.include(game.scores, has_forfeits=bool(game.forfeited))

    def include(self, scores: Collection[float], *, has_forfeits: bool) -> None:
        self._lowest = min(self._lowest, min(scores, default=inf))
        self.best_seen = max(self.best_seen, max(scores, default=-inf))
        self.highest = max(self.highest, self.best_seen)
        self.has_forfeits |= has_forfeits

    @property
    def forfeit(self) -> float:
        """A bot that forfeits whenever it would lose most hides the lowest score, hence the gap."""
        if self.is_declared:
            return self._lowest
        return self._lowest - (self.highest - self._lowest or 1)

    @property
    def lowest(self) -> float:
        return self.forfeit if self.has_forfeits else self._lowest

    def scores_of(self, game: GameSummary) -> Sequence[float]:
        """A seat that is left alone loses the rest of its game, so it gets the best score seen."""
        if not game.forfeited:
            return game.scores
        is_cut_short = len(game.bots) - len(game.forfeited) - len(game.absent) < 2
        return [
            self.forfeit if seat in game.forfeited else self.best_seen if is_cut_short else score
            for seat, score in enumerate(game.scores)
        ]

    def by_bot(self, deal: Deal, banned: Collection[str]) -> dict[str, list[float]]:
        """Returns each rated bot's scores in the games that have at least two rated bots."""
        scores: defaultdict[str, list[float]] = defaultdict(list)
        for game in deal:
            rated = game.places_without(banned) if banned or game.absent else game.bots
            for bot, score in zip(game.bots, self.scores_of(game), strict=True):
                if bot in rated and len(rated) >= 2:
                    scores[bot].append(score)
        return scores


class ScoreCount:
    """The mean score of each bot and, if `by_rival`, its mean in the games with each rival."""

    def __init__(self, scale: ScoreScale, banned: Collection[str], *, by_rival: bool) -> None:
        self._scale = scale
        self._banned = banned
        self._by_rival = by_rival
        new_count = partial(MeanCount, scale.lowest, scale.highest)
        self._bots: defaultdict[str, MeanCount] = defaultdict(new_count)
        self._pairs: defaultdict[tuple[str, str], MeanCount] = defaultdict(new_count)

    def add_deal(self, deal: Deal, copies: int) -> None:
        scores = self._scale.by_bot(deal, self._banned)
        for bot, own in scores.items():
            self._bots[bot].add_deal(copies * sum(own), copies * len(own))
        for bot, rival in permutations(scores, 2) if self._by_rival else ():
            self._pairs[bot, rival].add_deal(copies * sum(scores[bot]), copies * len(scores[bot]))

    def means(self) -> dict[str, Mean]:
        return {bot: count.mean() for bot, count in self._bots.items()}

    def by_rival(self) -> dict[str, dict[str, Mean]]:
        means: defaultdict[str, dict[str, Mean]] = defaultdict(dict)
        for (bot, rival), count in self._pairs.items():
            means[bot][rival] = count.mean()
        return dict(means)
