"""The bots as the public may see them, by name or anonymous."""

import re
from collections.abc import Mapping
from dataclasses import dataclass, replace
from hashlib import sha256
from itertools import groupby
from string import ascii_uppercase

from arena.model.keys import derive, seed_key
from arena.reports.site.wording import ban_in_words
from arena.reports.usage import usage_in_words
from arena.results.ranking import Ranking, Standing
from arena.results.records import Figures


@dataclass(frozen=True)
class RankingEntry:
    name: str
    author: str
    version: int | None
    digest: str | None
    role: str | None
    rank: int
    rank_low: int
    rank_high: int
    separated_from_next: bool
    rating: float
    provisional: bool
    dropped_after: int | None
    score: Figures
    ban: str | None
    """Why it is out."""
    status: str
    mark: str
    """Its rank, or the letters that stand in place of one."""
    usage: str = ""

    @property
    def path(self) -> str:
        """Of its page. The hash tells apart names that are spelled alike in ASCII."""
        words = re.findall("[a-z0-9]+", self.name.lower())
        return f"bots/{'-'.join([*words, sha256(self.name.encode()).hexdigest()[:8]])}.html"


def named_entries(standings: list[Standing]) -> dict[str, RankingEntry]:
    """By stored name, in the order of rank."""
    return {standing.bot: _entry(standing, anonymous=False) for standing in standings}


def anonymous_entries(
    ranking: Ranking, seed: str, aliases: Mapping[str, str] | None = None
) -> dict[str, RankingEntry]:
    """As `named_entries`, but equal ratings go by lot: the alphabet would hint at the names."""
    key = seed_key(seed)
    entries: dict[str, RankingEntry] = {}

    def merit(it: Standing) -> object:
        score = ranking.by_score and it.score.mean_score
        reached = ranking.bracket and ranking.bracket.reached(it.bot)
        return bool(it.ban), it.role, it.dropped_after, reached, score, it.rating

    for _, group in groupby(ranking.standings, merit):
        tied = list(group)
        drawn = sorted(tied, key=lambda it: derive(key, "alias", it.bot))
        for position, standing in zip(tied, drawn, strict=True):
            entries[standing.bot] = replace(
                _entry(standing, anonymous=True),
                name=aliases[standing.bot] if aliases else alias(len(entries) + 1),
                author="",
                version=None,
                digest=None,
                rank=position.rank,
                mark=standing.ban.mark if standing.ban else str(position.rank),
                rank_low=min(it.rank_low for it in tied),
                rank_high=max(it.rank_high for it in tied),
                separated_from_next=position.separated_from_next,
            )
    return entries


def _entry(standing: Standing, anonymous: bool) -> RankingEntry:
    return RankingEntry(
        name=standing.bot,
        author=standing.author,
        version=standing.version,
        digest=standing.digest,
        role=standing.role,
        rank=standing.rank,
        rank_low=standing.rank_low,
        rank_high=standing.rank_high,
        separated_from_next=standing.separated_from_next,
        rating=standing.rating,
        provisional=standing.provisional,
        dropped_after=standing.dropped_after,
        score=standing.score,
        status=standing.ban.status if standing.ban else "ok",
        ban=ban_in_words(standing.ban, anonymous) if standing.ban else None,
        mark=standing.ban.mark if standing.ban else str(standing.rank),
        usage=usage_in_words(standing.usage) if standing.usage and not anonymous else "",
    )


def alias(number: int) -> str:
    return f"Bot {_letters(number)}"


def _letters(number: int) -> str:
    """A for 1, Z for 26, AA for 27."""
    before, last = divmod(number - 1, len(ascii_uppercase))
    return (_letters(before) if before else "") + ascii_uppercase[last]
