"""The interface of a result's layout, and the figures that every layout shows."""

from abc import ABC, abstractmethod
from collections.abc import Iterable
from dataclasses import asdict
from typing import Any

from arena.reports.grid import Grid
from arena.reports.numbers import elo_data, score_text
from arena.reports.usage import usage_data
from arena.results.ranking import Ranking, Standing

SCORE_KEYS = ["mean_score", "score_low", "score_high"]
_RATING_KEYS = ("rating", "mu", "sigma")

Row = dict[str, Any]


class Layout(ABC):
    def __init__(self, ranking: Ranking) -> None:
        self.ranking = ranking

    @abstractmethod
    def rows(self) -> list[Row]:
        """Returns the JSON of each bot."""

    @abstractmethod
    def data(self) -> dict[str, Any]:
        """Returns the keys of the JSON that only this layout has."""

    @abstractmethod
    def csv_rows(self) -> list[Row]: ...

    @abstractmethod
    def grid(self) -> Grid: ...

    @abstractmethod
    def grids_within(self, width: int, *, is_terminal: bool) -> Iterable[Grid]:
        """Returns the grid as it is shown in so many columns of text."""

    @abstractmethod
    def legend(self) -> list[str]: ...

    @abstractmethod
    def breakdown(self) -> Iterable[Grid]:
        """Returns the further tables of a full ranking."""

    @abstractmethod
    def own_lines(self, standing: Standing) -> list[str]:
        """Returns what an entrant who is still in is told of their result."""


def facts_of(standing: Standing) -> Row:
    """Returns what holds of a bot without any rating."""
    return {
        "bot": standing.bot,
        **{key: it for key, it in asdict(standing.score).items() if key not in _RATING_KEYS},
        "status": standing.ban.status if standing.ban else "ok",
        **({"reason": standing.ban.reason} if standing.ban else {}),
        "clock": standing.own_clock and asdict(standing.own_clock),
        "unbatched": standing.unbatched,
        "author": standing.author,
        "version": standing.version,
        "hash": standing.digest,
        **usage_data(standing.usage),
    }


def columns_of(row: Row, columns: Iterable[str]) -> Row:
    return {column: row.get(column, "") for column in columns}


def meeting_data(ranking: Ranking, bot: str, rival: str) -> Row | None:
    """Returns how a bot has done against a rival, or None if the two have not met."""
    if (share := ranking.head_to_head[bot].get(rival)) is None:
        return None
    mean = ranking.scores_against.get(bot, {}).get(rival)
    return vars(share) | elo_data(share) | {key: mean and getattr(mean, key) for key in SCORE_KEYS}


def meeting_text(ranking: Ranking, bot: str, rival: str, form: str = "{:.1%}") -> str:
    """Gives the mean score where there is one, which is where scores decide."""
    if (share := ranking.head_to_head[bot].get(rival)) is None:
        return "-"
    if mean := ranking.scores_against.get(bot, {}).get(rival):
        return score_text(mean)
    return f"{form.format(share.share)} ({100 * share.low:.0f}-{100 * share.high:.0f})"


def head_to_head_data(ranking: Ranking) -> dict[str, dict[str, Any]]:
    return {
        bot: {rival: meeting_data(ranking, bot, rival) for rival in shares}
        for bot, shares in ranking.head_to_head.items()
    }
