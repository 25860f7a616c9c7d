"""Who finished ahead of whom, deal by deal."""

from array import array
from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping
from struct import Struct

from arena.stats.shares import Share, ShareCount, pair_wins

ROW = Struct("<4i")
"""A pair in a deal: the lower and the higher position, the first bot's half-wins, and the games."""


class Meetings:
    """Deals that ended alike share their rows, so a long run takes four bytes for each deal."""

    def __init__(self, bots: Iterable[str]) -> None:
        self.bots = sorted(bots)
        self.outcomes: dict[bytes, int] = {}
        """The rows of each different deal, with its number."""
        self.deals = array("i")
        """For each deal, the number of its outcome."""
        self._positions = {bot: position for position, bot in enumerate(self.bots)}

    def add_deal(self, games: Iterable[Mapping[str, int]], copies: int = 1) -> None:
        """Each game gives the places of its bots. Bots that are not in `bots` are passed over.

        A deal that was played in several `copies` weighs that much, and is still one observation.
        """
        at = self._positions
        rows = b"".join(
            ROW.pack(at[first], at[second], round(2 * copies * wins), copies * count)
            for (first, second), (wins, count) in sorted(pair_wins(games).items())
            if first in at and second in at
        )
        if rows:
            self.deals.append(self.outcomes.setdefault(rows, len(self.outcomes)))

    def head_to_head(self) -> dict[str, dict[str, Share]]:
        """Each bot's share of wins over each rival that it has met."""
        counts: defaultdict[tuple[int, int], ShareCount] = defaultdict(ShareCount)
        times = Counter(self.deals)
        for rows, number in self.outcomes.items():
            for first, second, half_wins, games in ROW.iter_unpack(rows):
                counts[first, second].add_deal(half_wins / 2, games, times[number])
        shares: dict[str, dict[str, Share]] = {bot: {} for bot in self.bots}
        for (first, second), count in counts.items():
            bot, rival = self.bots[first], self.bots[second]
            shares[bot][rival] = count.share()
            shares[rival][bot] = shares[bot][rival].opposite()
        return shares
