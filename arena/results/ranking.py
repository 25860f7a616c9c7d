"""From a run's games to its ranking."""

from dataclasses import dataclass

from arena.model.results import Failure
from arena.results.aggregate import Score, Tally, count_up, remembered_tally
from arena.schedules.seating import game_id
from arena.stats.ratings import Parameters, Skill
from arena.stats.shares import Share
from arena.store.reader import Run
from arena.store.records import Ban, Protection
from arena.store.writer import RunWriter


@dataclass(frozen=True)
class Standing:
    rank: int
    rank_low: int
    rank_high: int
    """With `rank_low`, the best and worst rank that the games leave plausible at 95%."""
    separated_from_next: bool
    """Also true where no rated bot follows."""
    bot: str
    author: str
    version: int
    digest: str | None
    provisional: bool
    """In a contest, whether this version has yet to play the whole field."""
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
    head_to_head: dict[str, dict[str, Share]]
    """Each bot's share of wins over each rival that it met. Disqualified bots have met none."""
    seats: list[Share]
    """Each seat's share of the first places. Empty until a deal has all its rotations."""
    baselines: list[str]
    """Those of a gauntlet, whose ratings and ranks mean nothing and are never shown."""


def rank(run: Run) -> Ranking:
    return _ranking(run, remembered_tally(run) or count_up(run))


def rank_and_remember(run: RunWriter) -> Ranking:
    tally = remembered_tally(run) or count_up(run)
    run.remember("tally", tally)
    return _ranking(run, tally)


def _ranking(run: Run, tally: Tally) -> Ranking:
    last_faults = {
        record.bots[fault.seat]: (game_id(record.deal, record.slot.rotation), fault.failure)
        for record in run.last_forfeits(it.bot for it in tally.lines if it.score.faults)
        for fault in record.outcome.faults
    }
    newcomers = run.newcomers
    standings = [
        Standing(
            rank=position,
            rank_low=line.rank_low,
            rank_high=line.rank_high,
            separated_from_next=line.separated_from_next,
            bot=line.bot,
            author=run.bots[line.bot].author,
            version=run.bots[line.bot].version,
            digest=run.bots[line.bot].fingerprint.digest,
            provisional=line.bot in newcomers,
            score=line.score,
            ban=run.bots[line.bot].ban,
            last_fault=last_faults.get(line.bot),
        )
        for position, line in enumerate(tally.lines, 1)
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
        head_to_head=tally.head_to_head,
        seats=tally.seats,
        baselines=run.baselines,
    )
