"""From a run's games to its ranking."""

from collections import Counter
from dataclasses import astuple, dataclass, replace
from math import comb, isclose

from arena.model.results import Failure
from arena.schedules.seating import game_id
from arena.stats.ratings import Parameters, Ratings, Skill
from arena.store.reader import Run
from arena.store.records import Ban, Protection
from arena.store.writer import RunWriter


@dataclass(frozen=True)
class Score:
    mu: float
    sigma: float
    games: int
    wins: int
    faults: int


@dataclass(frozen=True)
class Tally:
    """The costly part of a ranking, which a run keeps for as long as its basis holds."""

    basis: str
    games: int
    decisions: int
    missing: int
    scores: dict[str, Score]

    def agrees_with(self, other: "Tally") -> bool:
        """Another machine may round the last digits of a rating differently."""
        if replace(self, scores={}) != replace(other, scores={}):
            return False
        return self.scores.keys() == other.scores.keys() and all(
            isclose(ours, theirs, abs_tol=1e-6)
            for bot, score in self.scores.items()
            for ours, theirs in zip(astuple(score), astuple(other.scores[bot]), strict=True)
        )


@dataclass(frozen=True)
class Standing:
    rank: int
    bot: str
    author: str
    version: int
    digest: str | None
    score: Score
    ban: Ban | None
    last_fault: tuple[str, Failure] | None
    """With the id of its game."""

    @property
    def rating(self) -> float:
        return Skill(self.score.mu, self.score.sigma).rating


@dataclass(frozen=True)
class Ranking:
    game: str
    players: int
    games: int
    missing: int
    """The games that resuming would play."""
    decisions: int
    seconds: float
    sandbox: Protection
    commitment: str | None
    trueskill: Parameters
    standings: list[Standing]


def rank(run: Run) -> Ranking:
    return _ranking(run, remembered_tally(run) or count_up(run))


def rank_and_remember(run: RunWriter) -> Ranking:
    tally = remembered_tally(run) or count_up(run)
    run.remember("tally", tally)
    return _ranking(run, tally)


def remembered_tally(run: Run) -> Tally | None:
    tally = run.recall("tally", Tally)
    return tally if tally and tally.basis == _basis(run) else None


def _basis(run: Run) -> str:
    bots = [(name, bot.version, bool(bot.ban)) for name, bot in sorted(run.bots.items())]
    return ascii((run.last_order, run.game_count, run.horizon, run.definition.deals, bots))


def count_up(run: Run) -> Tally:
    ratings = Ratings(run.bots, run.definition.trueskill)
    banned = run.banned
    games: Counter[str] = Counter()
    wins: Counter[str] = Counter()
    faults: Counter[str] = Counter()
    total = decisions = due = 0
    for result in run.results():
        total += 1
        decisions += result.decisions
        present = [seat for seat in range(len(result.bots)) if seat not in result.absent]
        for seat in present:
            bot = result.bots[seat]
            games[bot] += 1
            faults[bot] += seat in result.forfeited
            wins[bot] += result.places[seat] == 1 and seat not in result.forfeited
        rated = [seat for seat in present if result.bots[seat] not in banned]
        if len(rated) >= 2:
            ratings.add_game([result.bots[it] for it in rated], [result.places[it] for it in rated])
            due += all(result.bots[seat] in banned for seat in result.absent)
    scores = {
        bot: Score(*ratings.skill(bot), games[bot], wins[bot], faults[bot]) for bot in run.bots
    }
    return Tally(_basis(run), total, decisions, _playable_games(run) - due, scores)


def _playable_games(run: Run) -> int:
    """Those of the tables with at least two live bots."""
    players, out = run.definition.players, len(run.banned)
    live = len(run.bots) - out
    tables = sum(comb(live, it) * comb(out, players - it) for it in range(2, players + 1))
    return tables * players * run.definition.deals


def _ranking(run: Run, tally: Tally) -> Ranking:
    last_faults = {
        record.bots[fault.seat]: (game_id(record.deal, record.slot.rotation), fault.failure)
        for record in run.games(only_with_faults=True)
        for fault in record.outcome.faults
    }

    def order(name: str) -> tuple[bool, float, str]:
        score = tally.scores[name]
        return bool(run.bots[name].ban), -Skill(score.mu, score.sigma).rating, name

    standings = [
        Standing(
            rank=position,
            bot=bot.name,
            author=bot.author,
            version=bot.version,
            digest=bot.fingerprint.digest,
            score=tally.scores[bot.name],
            ban=bot.ban,
            last_fault=last_faults.get(bot.name),
        )
        for position, bot in enumerate((run.bots[it] for it in sorted(run.bots, key=order)), 1)
    ]
    definition = run.definition
    return Ranking(
        game=definition.game,
        players=definition.players,
        games=tally.games,
        missing=tally.missing,
        decisions=tally.decisions,
        seconds=run.seconds,
        sandbox=run.protection,
        commitment=definition.commitment,
        trueskill=definition.trueskill,
        standings=standings,
    )
