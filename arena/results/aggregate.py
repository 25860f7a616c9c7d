"""Adding up a run's games, which is the costly part of a ranking."""

from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from itertools import groupby
from math import isclose
from typing import Any

import msgspec

from arena.stats.meetings import Meetings
from arena.stats.ranges import RankRange, rank_ranges
from arena.stats.ratings import Ratings, Skill
from arena.stats.shares import Share, ShareCount
from arena.store.reader import Run
from arena.store.rows import GameSummary

METHOD = 2
"""Raise this when the same games would give another aggregate, so that cached ones are dropped."""


@dataclass(frozen=True)
class Score:
    mu: float
    sigma: float
    games: int
    wins: int
    draws: int
    """A draw is a game in which all the seats share first place. It is no win."""
    faults: int
    median_ms: float | None
    slowest_ms: float | None
    """Both times are None for a bot that was asked no decision."""


@dataclass(frozen=True)
class Line:
    bot: str
    score: Score
    rank_low: int
    rank_high: int
    """With `rank_low`, the best and worst rank that the games leave plausible at 95%."""
    separated_from_next: bool
    """It is also true where no rated bot follows."""


@dataclass(frozen=True)
class Aggregate:
    """The figures of a run. The store caches them for as long as `basis` describes the run."""

    basis: str
    games: int
    decisions: int
    missing: int
    lines: list[Line]
    """There is a line for each bot, in the order of rank."""
    head_to_head: dict[str, dict[str, Share]]
    seats: list[Share]

    def agrees_with(self, other: "Aggregate") -> bool:
        return _alike(msgspec.to_builtins(self), msgspec.to_builtins(other))


def _alike(ours: Any, theirs: Any) -> bool:
    """Compares two aggregates, allowing for another machine's rounding of the last digits."""
    if isinstance(ours, dict):
        return ours.keys() == theirs.keys() and all(_alike(ours[it], theirs[it]) for it in ours)
    if isinstance(ours, list):
        return len(ours) == len(theirs) and all(map(_alike, ours, theirs))
    if isinstance(ours, float) and isinstance(theirs, float):
        return isclose(ours, theirs, abs_tol=1e-6)
    return bool(ours == theirs)


def cached_aggregate(run: Run) -> Aggregate | None:
    aggregate = run.cached_aggregate(Aggregate)
    return aggregate if aggregate and aggregate.basis == _basis(run) else None


def _basis(run: Run) -> str:
    bots = [(name, bot.version, bool(bot.ban)) for name, bot in sorted(run.bots.items())]
    return ascii((METHOD, run.last_order, run.game_count, run.horizon, run.definition.deals, bots))


def aggregate_games(run: Run) -> Aggregate:
    count = _Count(run)
    for _, games in groupby(run.results(), lambda it: (it.number, sorted(it.bots))):
        count.add_rotations(list(games))
    scores = count.scores()

    def merit(bot: str) -> tuple[bool, float, str]:
        return bool(run.bots[bot].ban), -Skill(scores[bot].mu, scores[bot].sigma).rating, bot

    order = sorted(run.bots, key=merit)
    ranges = rank_ranges(count.meetings, order[: len(count.meetings.bots)])
    ranges += [RankRange(rank, rank, True) for rank in range(len(ranges) + 1, len(order) + 1)]
    shares, schedule = count.meetings.head_to_head(), run.schedule()
    return Aggregate(
        basis=_basis(run),
        games=count.total,
        decisions=count.decisions,
        missing=schedule.playable_tables(run.banned) * schedule.players * schedule.deals
        - count.due,
        lines=[
            Line(bot, scores[bot], it.low, it.high, it.separated_from_next)
            for bot, it in zip(order, ranges, strict=True)
        ],
        head_to_head={
            bot: {rival: shares[bot][rival] for rival in order if rival in shares.get(bot, ())}
            for bot in order
        },
        seats=[seat.share() for seat in count.seats if seat.games],
    )


class _Count:
    def __init__(self, run: Run) -> None:
        self.total = self.decisions = self.due = 0
        self.meetings = Meetings(run.bots.keys() - run.banned)
        self.seats = [ShareCount() for _ in range(run.definition.players)]
        self._run = run
        self._banned = run.banned
        self._ratings = Ratings(run.bots, run.definition.trueskill)
        self._games: Counter[str] = Counter()
        self._wins: Counter[str] = Counter()
        self._draws: Counter[str] = Counter()
        self._faults: Counter[str] = Counter()

    def add_rotations(self, games: Sequence[GameSummary]) -> None:
        """Counts the games that one table played with one deal number."""
        for game in games:
            self._add_game(game)
        # While a rotation is missing, the luck of a seat would pass for a bot's strength.
        if len(games) == len(self.seats):
            for _, deal in groupby(games, lambda it: it.deal):
                self._add_deal(list(deal))

    def _add_game(self, game: GameSummary) -> None:
        self.total += 1
        self.decisions += game.decisions
        first_places = self._draws if max(game.places) == 1 else self._wins
        for seat, bot in enumerate(game.bots):
            if seat in game.absent:
                continue
            self._games[bot] += 1
            self._faults[bot] += seat in game.forfeited
            first_places[bot] += game.places[seat] == 1 and seat not in game.forfeited
        rated = game.places_without(self._banned)
        if len(rated) >= 2:
            self._ratings.add_game(list(rated), list(rated.values()))
            self.due += all(game.bots[seat] in self._banned for seat in game.absent)

    def _add_deal(self, games: Sequence[GameSummary]) -> None:
        self.meetings.add_deal(game.places_without(self._banned) for game in games)
        for seat, count in enumerate(self.seats):
            wins = sum(1 / it.places.count(1) for it in games if it.places[seat] == 1)
            count.add_deal(wins, len(games))

    def scores(self) -> dict[str, Score]:
        times = self._run.move_times()
        return {
            bot: Score(
                *self._ratings.skill(bot),
                self._games[bot],
                self._wins[bot],
                self._draws[bot],
                self._faults[bot],
                *_median_and_slowest_ms(times[bot].items()),
            )
            for bot in self._run.bots
        }


def _median_and_slowest_ms(moves: Iterable[tuple[float, int]]) -> tuple[float | None, float | None]:
    """Takes pairs of a time in seconds and the number of moves that took it."""
    ordered = sorted(moves)
    to_pass = sum(count for _, count in ordered) / 2
    for seconds, count in ordered:
        to_pass -= count
        if to_pass <= 0:
            return round(seconds * 1000, 3), round(ordered[-1][0] * 1000, 3)
    return None, None
