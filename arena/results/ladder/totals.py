"""Sums over a ladder's tables, from which a table can be taken out again."""

from collections import Counter, defaultdict
from collections.abc import Sequence, Set
from math import inf

from arena.objectives import objective_of
from arena.objectives.objective import Objective
from arena.results.totals import Totals
from arena.schedules.schedule import is_playable
from arena.stats.shares import Pair, ShareCount, pair_wins
from arena.store.deals import Deal, Repeats, rated_deals, rotations_in
from arena.store.records import Definition
from arena.store.rows import TimedGame


class LadderTotals(Totals):
    def __init__(self, definition: Definition) -> None:
        super().__init__(definition.table_size)
        self.unfinished = 0
        self.time_codes: defaultdict[str, Counter[int]] = defaultdict(Counter)
        self.credited: Counter[str] = Counter()
        """The games that count towards each bot's quota."""
        self.beaten: defaultdict[str, ShareCount] = defaultdict(ShareCount)
        """Each bot's wins over all its rivals."""
        self.shares: defaultdict[Pair, ShareCount] = defaultdict(ShareCount)
        """For each pair, in the order of their names, the first one's wins."""
        self._definition = definition

    def add_table(
        self, games: Sequence[TimedGame], banned: Set[str], seatless: Set[str], times: int
    ) -> Objective:
        """Takes all the games of one table in schedule order, and returns what they teach."""
        for game, time_codes, _ in games:
            self.add_game(game, banned, times)
            for bot, codes in time_codes:
                (Counter.update if times > 0 else Counter.subtract)(self.time_codes[bot], codes)
        summaries = [game.summary for game in games]
        for rotations in rotations_in(summaries):
            bots = rotations[0].bots
            if len(rotations) == len(bots) and banned.isdisjoint(bots):
                self.credited.update(dict.fromkeys(bots, times * len(bots)))
            elif is_playable(bots, banned, seatless):
                self.unfinished += times * (len(bots) - len(rotations))
        deals, repeats = (
            list(rated_deals(summaries, banned)),
            Repeats(self._definition.draws_chance),
        )
        objective = objective_of(self._definition)
        for deal in deals:
            repeats.add(deal)
            objective.learn(deal, banned)
        for deal in deals:
            self.add_deal(deal, copies := repeats.copies_of(deal), banned, objective, times)
            if copies:
                self._add_wins(deal, banned, copies, times)
        return objective

    def _add_wins(self, deal: Deal, banned: Set[str], copies: int, times: int) -> None:
        won: defaultdict[str, float] = defaultdict(float)
        met: Counter[str] = Counter()
        for pair, (wins, games) in pair_wins(it.places_without(banned) for it in deal).items():
            self.shares[pair].add_deal(copies * wins, copies * games, times)
            won[pair[0]] += wins
            won[pair[1]] += games - wins
            met.update(dict.fromkeys(pair, games))
        for bot, games in met.items():
            self.beaten[bot].add_deal(copies * won[bot], copies * games, times)

    def separations(self, order: Sequence[str]) -> list[list[bool]]:
        """Says, by positions in `order`, whether one bot's share of wins is surely the higher."""
        from arena.stats.corrections import TableResult, rival_corrections  # NumPy loads slowly.

        pairs = (
            TableResult(it.games, {first: it.wins / it.games, second: 1 - it.wins / it.games})
            for (first, second), it in self.shares.items()
            if it.games
        )
        corrections = defaultdict(float, rival_corrections(pairs, {}, most_fits=0))
        shares = [(self.beaten[bot].share(), corrections[bot]) for bot in order]
        lows = [it.low + more if it.games else -inf for it, more in shares]
        highs = [it.high + more if it.games else inf for it, more in shares]
        return [[low > high for high in highs] for low in lows]
