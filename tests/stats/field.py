"""Simulated bots of known strength, on deals whose luck goes with the seat."""

import random
from itertools import combinations

from arena.model.results import places_by
from arena.stats.meetings import Meetings


def spread(count, gap):
    """Strengths by name, the strongest first."""
    return {f"bot{at:02}": -gap * at for at in range(count)}


def play_deal(rng, strengths, table, luck=1.0):
    """The places in each rotation. Merits are rounded, so that some places are shared."""
    order = rng.sample(table, len(table))
    hands = [rng.gauss(0, luck) for _ in table]
    for rotation in range(len(table)):
        bots = order[rotation:] + order[:rotation]
        merits = [
            round(4 * (strengths[bot] + hand + rng.gauss()))
            for bot, hand in zip(bots, hands, strict=True)
        ]
        yield dict(zip(bots, places_by(merits), strict=True))


def play_run(seed, strengths, seats, deals, tables=None):
    """The games of each deal, in schedule order."""
    rng = random.Random(seed)
    tables = tables or list(combinations(strengths, seats))
    return [list(play_deal(rng, strengths, table)) for _ in range(deals) for table in tables]


def meetings_of(bots, deals):
    meetings = Meetings(bots)
    for games in deals:
        meetings.add_deal(games)
    return meetings
