"""A ranking for Python callers: the keys of its JSON, as attributes that stay."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import Literal

from arena.model.errors import suggestion
from arena.model.names import same_name


@dataclass(frozen=True)
class Share:
    """Of the games in which a bot finished ahead of a rival, with a tie as half."""

    share: float
    low: float
    high: float
    """With `low`, the 95% interval."""
    games: int
    mean_score: float | None = None
    score_low: float | None = None
    score_high: float | None = None
    """Where scores decide, the bot's mean in these games, with its 95% interval."""
    elo: float | None = None
    elo_low: float | None = None
    elo_high: float | None = None
    """The share and its interval as a lead in Elo. Each is None where it is infinite."""


@dataclass(frozen=True, kw_only=True)
class Standing:
    """In a gauntlet, which ranks nobody, the ranks and ratings are None."""

    rank: int | None = None
    role: str | None = None
    bot: str
    rating: float | None = None
    mu: float | None = None
    sigma: float | None = None
    games: int
    wins: int
    draws: int = 0
    faults: int
    mean_score: float | None = None
    score_low: float | None = None
    score_high: float | None = None
    score_adjusted: bool = False
    dropped_after: int | None = None
    rank_low: int | None = None
    rank_high: int | None = None
    status: Literal["ok", "disqualified", "withdrawn"]
    reason: str | None = None
    input_tokens: int | None = None
    output_tokens: int | None = None
    cost: float | None = None
    unparsed: int | None = None


@dataclass(frozen=True, kw_only=True, repr=False)
class Ranking:
    title: str | None = None
    schedule: str = "round-robin"
    game: str
    players: int
    games: int
    distinct_games: int = 0
    objective: Literal["place", "score"] = "place"
    settled: bool | None = None
    decisions: int
    seconds: float
    trueskill: dict[str, float] | None = None
    ranking: list[Standing]
    head_to_head: dict[str, dict[str, Share]]
    warnings: list[str]
    """All that the command would have warned of, and each bot's last fault."""
    _table: str = field(compare=False)

    def __getitem__(self, bot: str) -> Standing:
        for standing in self.ranking:
            if same_name(standing.bot, bot):
                return standing
        raise KeyError(f"no bot '{bot}'; {suggestion(bot, [it.bot for it in self.ranking])}")

    def __iter__(self) -> Iterator[Standing]:
        return iter(self.ranking)

    def __len__(self) -> int:
        return len(self.ranking)

    def __repr__(self) -> str:
        return self._table
