"""One version's results, and two versions side by side against the rivals that both have met."""

from collections import Counter, defaultdict
from collections.abc import Mapping, Set
from dataclasses import astuple, dataclass, replace
from math import hypot
from statistics import fmean
from typing import NamedTuple

from arena.objectives import objective_of
from arena.results.records import Records
from arena.results.scores import ScoreCount
from arena.sources.bundle import digest_of
from arena.stats.means import Mean, MeanCount
from arena.stats.shares import Share, ShareCount, pair_wins
from arena.store.deals import Deal, Repeats, rated_deals
from arena.store.reader import Run
from arena.store.records import StoredBot


class DealResult(NamedTuple):
    games: int
    score: float
    """The total of those games."""
    wins: dict[str, float]
    """The games finished ahead of each rival. A rival is known by a hash of what it plays."""


@dataclass(frozen=True)
class VersionDeals:
    deals: list[DealResult]
    lowest: float
    highest: float
    """With `lowest`, the scores that are possible."""

    def rivals(self) -> set[str]:
        return {rival for deal in self.deals for rival in deal.wins}

    def against(self, rivals: set[str]) -> tuple[Share, Mean]:
        """Returns the share of rivals beaten and the mean score. Every rival weighs the same."""
        met: Counter[str] = Counter()
        for deal in self.deals:
            met.update(dict.fromkeys(deal.wins, deal.games))
        beaten, mean, games = ShareCount(), MeanCount(self.lowest, self.highest), 0
        for deal in self.deals:
            if shared := rivals & deal.wins.keys():
                weight = sum(deal.games / met[it] for it in shared)
                beaten.add_deal(sum(deal.wins[it] / met[it] for it in shared), weight)
                mean.add_deal(weight * deal.score / deal.games, weight)
                games += deal.games
        return replace(beaten.share(), games=games), mean.mean()


@dataclass(frozen=True)
class Summary:
    games: int
    wins: int
    faults: int
    beaten: Share | None
    mean: Mean | None
    """Both are None until a deal is complete."""


@dataclass(frozen=True)
class SideBySide:
    rivals: int
    new: tuple[Share, Mean]
    old: tuple[Share, Mean]
    gain: float
    low: float
    high: float
    """With `low`, the 95% interval of the gain: in score where that decides, else in share."""

    @property
    def finding(self) -> str:
        return "better" if self.low > 0 else "worse" if self.high < 0 else "undecided"


def results_of_version(run: Run, name: str) -> tuple[Summary, VersionDeals]:
    """The mean is the ranking's, before any correction for the rivals."""
    games, banned = list(run.results_of(name)), run.banned - {name}
    records, repeats, objective = (
        Records(),
        Repeats(run.definition.draws_chance),
        objective_of(run.definition),
    )
    for game in games:
        records.add(game)
    deals = list(rated_deals(games, banned))
    for deal in deals:
        objective.learn(deal, banned)
        repeats.add(deal)
    scores, keys = objective.scores, {it.name: _key_of(it) for it in run.bots.values()}
    count, results = ScoreCount(name, scores), []
    for deal in deals:
        if (copies := repeats.copies_of(deal)) and (value := scores.values(deal, banned).get(name)):
            count.add(value, copies)
            played, total = copies * value.games, copies * scores.total(name, value)
            wins = {key: played * it for key, it in _shares(deal, name, banned, keys).items()}
            results.append(DealResult(played, total, wins))
    evidence = VersionDeals(results, *(scores.bounds(name) if results else (0, 0)))
    beaten = evidence.against(evidence.rivals())[0] if results else None
    record, mean = records.of(name), count.mean(scores) if results else None
    return Summary(record.games, record.wins, record.faults, beaten, mean), evidence


def _shares(deal: Deal, name: str, banned: Set[str], keys: Mapping[str, str]) -> dict[str, float]:
    """Returns the bot's share of wins over each rival, by the rival's key."""
    shares: defaultdict[str, list[float]] = defaultdict(list)
    for pair, (wins, games) in pair_wins(it.places_without(banned) for it in deal).items():
        if name == pair[0]:
            shares[keys[pair[1]]].append(wins / games)
        elif name == pair[1]:
            shares[keys[pair[0]]].append(1 - wins / games)
    return {key: fmean(it) for key, it in shares.items()}


def _key_of(bot: StoredBot) -> str:
    """A rival that sends the same files again stays the same rival."""
    return digest_of(bot.fingerprint.digest, bot.fingerprint.entry)[:12]


def side_by_side(new: VersionDeals, old: VersionDeals, *, by_score: bool) -> SideBySide | None:
    """The two played different deals, so their uncertainties add up in squares."""
    if not (rivals := new.rivals() & old.rivals()):
        return None
    sides = new.against(rivals), old.against(rivals)
    (ours, our_low, our_high), (theirs, their_low, their_high) = (
        astuple(mean if by_score else share)[:3] for share, mean in sides
    )
    gain = ours - theirs
    low = gain - hypot(ours - our_low, their_high - theirs)
    high = gain + hypot(our_high - ours, theirs - their_low)
    return SideBySide(len(rivals), *sides, gain, low, high)
