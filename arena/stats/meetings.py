"""Who finished ahead of whom, deal by deal."""

from array import array
from collections import defaultdict
from collections.abc import Iterable, Mapping
from itertools import combinations

from arena.stats.shares import Share, ShareCount, points


class Meetings:
    """A row for each pair of bots in each deal, kept in flat arrays to save memory."""

    def __init__(self, bots: Iterable[str]) -> None:
        self.bots = sorted(bots)
        self.deal_count = 0
        self.deal = array("i")
        self.first = array("i")
        self.second = array("i")
        """With `first`, which is the lower, positions in `bots`."""
        self.wins = array("f")
        """Those of the first bot, with a tie as half."""
        self.games = array("i")
        self._positions = {bot: position for position, bot in enumerate(self.bots)}

    def add_deal(self, games: Iterable[Mapping[str, int]], copies: int = 1) -> None:
        """Each game gives the places of its bots. Bots that are not in `bots` are passed over.

        A deal that was played in several `copies` weighs that much, and is still one observation.
        """
        results: defaultdict[tuple[int, int], list[float]] = defaultdict(list)
        positions = self._positions
        for game in games:
            places = sorted((positions[bot], game[bot]) for bot in game if bot in positions)
            for (first, place), (second, rival) in combinations(places, 2):
                results[first, second].append(points(place, rival))
        for (first, second), won in results.items():
            self.deal.append(self.deal_count)
            self.first.append(first)
            self.second.append(second)
            self.wins.append(copies * sum(won))
            self.games.append(copies * len(won))
        self.deal_count += bool(results)

    def head_to_head(self) -> dict[str, dict[str, Share]]:
        """Each bot's share of wins over each rival that it has met."""
        counts: defaultdict[tuple[int, int], ShareCount] = defaultdict(ShareCount)
        for first, second, wins, games in zip(
            self.first, self.second, self.wins, self.games, strict=True
        ):
            counts[first, second].add_deal(wins, games)
        shares: dict[str, dict[str, Share]] = {bot: {} for bot in self.bots}
        for (first, second), count in counts.items():
            bot, rival = self.bots[first], self.bots[second]
            shares[bot][rival] = count.share()
            shares[rival][bot] = shares[bot][rival].opposite()
        return shares
