"""One version's results, and two versions side by side against the rivals that both have met."""

from collections import Counter, defaultdict
from dataclasses import astuple, dataclass, replace
from math import hypot
from statistics import fmean
from typing import NamedTuple

from arena.results.count import Records
from arena.results.deals import Repeats, rated_deals
from arena.results.scores import ScoreScale
from arena.sources.bundle import digest_of
from arena.stats.means import Mean, MeanCount
from arena.stats.ratings import Skill
from arena.stats.shares import Share, ShareCount, points
from arena.store.reader import Run
from arena.store.records import StoredBot


class DealResult(NamedTuple):
    games: int
    score: float
    """The total of those games."""
    wins: dict[str, float]
    """The games finished ahead of each rival. A rival is known by a hash of what it plays."""


@dataclass(frozen=True)
class Evidence:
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


def results_of_version(run: Run, name: str) -> tuple[Summary, Evidence]:
    games, banned = list(run.results_of(name)), run.banned - {name}
    records, repeats = Records(), Repeats(run.draws_chance)
    scale = ScoreScale(run.definition.score_range)
    for game in games:
        records.add(game)
    deals = list(rated_deals(games, banned))
    for deal in deals:
        scale.add(deal)
        repeats.add(deal)
    keys = {it.name: _key_of(it) for it in run.bots.values()}
    results = []
    for deal in deals:
        copies, scores = repeats.copies_of(deal), scale.by_bot(deal, banned).get(name)
        wins: defaultdict[str, list[float]] = defaultdict(list)
        for places in (game.places_without(banned) for game in deal):
            for rival in places.keys() - {name} if name in places else ():
                wins[keys[rival]].append(points(places[name], places[rival]))
        if copies and scores:
            played = copies * len(scores)
            won = {rival: played * fmean(it) for rival, it in wins.items()}
            results.append(DealResult(played, copies * sum(scores), won))
    evidence = Evidence(results, *((scale.lowest, scale.highest) if results else (0, 0)))
    beaten, mean = evidence.against(evidence.rivals()) if results else (None, None)
    record = records.score(name, Skill(0, 0), {}, None)
    return Summary(record.games, record.wins, record.faults, beaten, mean), evidence


def _key_of(bot: StoredBot) -> str:
    """A rival that sends the same files again stays the same rival."""
    return digest_of(bot.fingerprint.digest, bot.fingerprint.entry)[:12]


def side_by_side(new: Evidence, old: Evidence, *, by_score: bool) -> SideBySide | None:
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
