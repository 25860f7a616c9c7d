"""Sums over a ladder's tables, from which a table can be taken out again."""

from collections import Counter, defaultdict
from collections.abc import Sequence, Set
from functools import partial
from itertools import combinations, permutations

from arena.results.count import Records, add_first_places
from arena.results.deals import Deal, Repeats, rated_deals, rotations_in
from arena.results.scores import ScoreScale
from arena.stats.means import MeanCount
from arena.stats.shares import ShareCount, points
from arena.store.records import Definition
from arena.store.rows import TimedGame

Pair = tuple[str, str]


class Totals:
    def __init__(self, definition: Definition, draws_chance: bool, scale: ScoreScale) -> None:
        self.scale = scale
        self.games = self.decisions = self.repeats = self.unfinished = 0
        self.records = Records()
        self.time_codes: defaultdict[str, Counter[int]] = defaultdict(Counter)
        self.credited: Counter[str] = Counter()
        """The games that count towards each bot's quota."""
        self.repeating: Counter[Pair] = Counter()
        self.seats = [ShareCount() for _ in range(definition.table_size)]
        self.beaten: defaultdict[str, ShareCount] = defaultdict(ShareCount)
        """Each bot's wins over all its rivals."""
        self.shares: defaultdict[Pair, ShareCount] = defaultdict(ShareCount)
        """For each pair, in the order of their names, the first one's wins."""
        new_mean = partial(MeanCount, scale.lowest, scale.highest)
        self.means: defaultdict[str, MeanCount] = defaultdict(new_mean)
        self.pair_means: defaultdict[Pair, MeanCount] = defaultdict(new_mean)
        self._definition = definition
        self._draws_chance = draws_chance
        self._scores: Counter[float] = Counter()
        self._forfeits = 0

    def true_scale(self) -> ScoreScale:
        """The means hold only while this equals the scale on which they were counted."""
        scale = ScoreScale(self._definition.score_range)
        scale.include(self._scores, has_forfeits=self._forfeits > 0)
        return scale

    def add_table(self, games: Sequence[TimedGame], banned: Set[str], times: int) -> None:
        """Takes all the games of one table in schedule order. `times` is 1, or -1 to undo that."""
        for game, time_codes, _ in games:
            self.games += times
            self.decisions += times * game.decisions
            self.records.add(game, times)
            for bot, codes in time_codes:
                (Counter.update if times > 0 else Counter.subtract)(self.time_codes[bot], codes)
        summaries = [game.summary for game in games]
        for rotations in rotations_in(summaries):
            bots = rotations[0].bots
            if len(rotations) == len(bots) and banned.isdisjoint(bots):
                self.credited.update(dict.fromkeys(bots, times * len(bots)))
            elif sum(bot not in banned for bot in bots) >= 2:
                self.unfinished += times * (len(bots) - len(rotations))
        deals, repeats = list(rated_deals(summaries, banned)), Repeats(self._draws_chance)
        for deal in deals:
            repeats.add(deal)
            self._add_to_scale(deal, times)
        for deal in deals:
            if copies := repeats.copies_of(deal):
                self._add_places(deal, banned, copies, times)
                self._add_scores(deal, banned, copies, times)
            else:
                self.repeats += times * len(deal)
                self.repeating.update(dict.fromkeys(permutations(deal[0].bots, 2), times))

    def _add_to_scale(self, deal: Deal, times: int) -> None:
        for game in deal:
            self._forfeits += times * bool(game.forfeited)
            for score in game.scores:
                self._scores[score] += times
                if not self._scores[score]:
                    del self._scores[score]

    def _add_places(self, deal: Deal, banned: Set[str], copies: int, times: int) -> None:
        add_first_places(self.seats, deal, copies, times)
        pairs: defaultdict[Pair, list[float]] = defaultdict(list)
        for game in deal:
            places = sorted(game.places_without(banned).items())
            for (first, place), (second, rival) in combinations(places, 2):
                pairs[first, second].append(points(place, rival))
        bots: defaultdict[str, list[float]] = defaultdict(list)
        for (first, second), won in pairs.items():
            self.shares[first, second].add_deal(copies * sum(won), copies * len(won), times)
            bots[first] += won
            bots[second] += [1 - it for it in won]
        for bot, won in bots.items():
            self.beaten[bot].add_deal(copies * sum(won), copies * len(won), times)

    def _add_scores(self, deal: Deal, banned: Set[str], copies: int, times: int) -> None:
        scores = self.scale.by_bot(deal, banned)
        for bot, own in scores.items():
            total, games = copies * sum(own), copies * len(own)
            self.means[bot].add_deal(total, games, times)
            for rival in scores.keys() - {bot}:
                self.pair_means[bot, rival].add_deal(total, games, times)
