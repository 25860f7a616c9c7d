"""The ranks that the games leave plausible."""

from collections.abc import Sequence
from dataclasses import dataclass

from arena.stats.meetings import Meetings


@dataclass(frozen=True)
class RankRange:
    low: int
    high: int
    separated_from_next: bool


def rank_ranges(meetings: Meetings, order: Sequence[str]) -> list[RankRange]:
    """For the bots of `meetings` in the order shown, whose ranks the ranges always hold.

    A range leaves out only the ranks of the bots that are separated from this one. Percentiles of
    the resampled ranks would be narrower, but miss the true rank too often in a close field.
    """
    count = len(order)
    # Beside one deal, the imaginary one alone makes a quarter of the resamples.
    if len(meetings.deals) < 2:
        return [RankRange(1, count, rank == count) for rank in range(1, count + 1)]
    from arena.stats.resampling import separations  # NumPy is slow to load

    return ranges_from(separations(meetings, order).tolist())


def ranges_from(above: Sequence[Sequence[bool]]) -> list[RankRange]:
    """`above[a][b]` says whether the bot in position a is separated above that in position b."""
    count = len(above)
    return [
        RankRange(
            low=min(at + 1, 1 + sum(row[at] for row in above)),
            high=max(at + 1, count - sum(above[at])),
            separated_from_next=at + 1 == count or above[at][at + 1],
        )
        for at in range(count)
    ]
