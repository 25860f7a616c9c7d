"""Counting up a run's games and deals."""

from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass

from arena.results.deals import Deal, Repeats, rated_deals
from arena.results.scores import ScoreCount, ScoreScale
from arena.stats.means import Mean
from arena.stats.meetings import Meetings
from arena.stats.ratings import Ratings, Skill
from arena.stats.shares import ShareCount
from arena.store.reader import Run
from arena.store.rows import GameSummary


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
    mean_score: float | None = None
    score_low: float | None = None
    score_high: float | None = None
    """All three are None for a bot that is disqualified, or has not finished a deal."""

    def outscores(self, rival: "Score") -> bool:
        """Whether its interval lies wholly above the rival's."""
        low, high = self.score_low, rival.score_high
        return low is not None and high is not None and low > high


class Records:
    """Each bot's games, wins, draws and faults."""

    def __init__(self) -> None:
        self._games: Counter[str] = Counter()
        self._wins: Counter[str] = Counter()
        self._draws: Counter[str] = Counter()
        self._faults: Counter[str] = Counter()

    def add(self, game: GameSummary, times: int = 1) -> None:
        first_places = self._draws if max(game.places) == 1 else self._wins
        for seat, bot in enumerate(game.bots):
            if seat not in game.absent:
                self._games[bot] += times
                self._faults[bot] += times * (seat in game.forfeited)
                first_places[bot] += times * (game.places[seat] == 1 and seat not in game.forfeited)

    def score(self, bot: str, skill: Skill, times: Mapping[float, int], mean: Mean | None) -> Score:
        counts = (it[bot] for it in (self._games, self._wins, self._draws, self._faults))
        games, wins, draws, faults = counts
        move_times = _median_and_slowest_ms(times.items())
        return Score(*skill, games, wins, draws, faults, *move_times, **vars(mean) if mean else {})


class GameCount:
    """Reads the games twice, as their weights and a forfeit's score depend on all of them."""

    def __init__(self, run: Run, counts: Callable[[GameSummary], bool]) -> None:
        self.total = self.decisions = self.due = self.repeats = 0
        self.meetings = Meetings(run.bots.keys() - run.banned)
        self.seats = [ShareCount() for _ in range(run.definition.table_size)]
        self.repeating: defaultdict[str, set[str]] = defaultdict(set)
        self.scale = ScoreScale(run.definition.score_range)
        self._run = run
        self._banned = run.banned
        self._ratings = Ratings(run.bots, run.definition.trueskill)
        self._records = Records()
        repeats, rotations = Repeats(run.draws_chance), run.definition.rotations
        for deal in rated_deals(self._add_games(counts), self._banned, rotations):
            self.scale.add(deal)
            repeats.add(deal)
        by_score = run.definition.objective == "score"
        self.means = ScoreCount(self.scale, self._banned, by_rival=by_score)
        for deal in rated_deals(filter(counts, run.results()), self._banned, rotations):
            self._add_deal(deal, repeats.copies_of(deal))

    def _add_games(self, counts: Callable[[GameSummary], bool]) -> Iterator[GameSummary]:
        """Counts every game, and rates and yields those that count."""
        for game in self._run.results():
            self.total += 1
            self.decisions += game.decisions
            self._records.add(game)
            if counts(game):
                if len(rated := game.places_without(self._banned)) >= 2:
                    self._ratings.add_game(list(rated), list(rated.values()))
                    self.due += all(game.bots[seat] in self._banned for seat in game.absent)
                yield game

    def _add_deal(self, deal: Deal, copies: int) -> None:
        if not copies:
            self.repeats += len(deal)
            for bot in deal[0].bots:
                self.repeating[bot].update(deal[0].bots)
            return
        self.meetings.add_deal((game.places_without(self._banned) for game in deal), copies)
        self.means.add_deal(deal, copies)
        add_first_places(self.seats, deal, copies)

    def scores(self) -> dict[str, Score]:
        times, means = self._run.move_times(), self.means.means()
        return {
            bot: self._records.score(bot, self._ratings.skill(bot), times[bot], means.get(bot))
            for bot in self._run.bots
        }


def add_first_places(seats: Sequence[ShareCount], deal: Deal, copies: int, times: int = 1) -> None:
    for seat, count in enumerate(seats):
        wins = sum(1 / it.places.count(1) for it in deal if it.places[seat] == 1)
        count.add_deal(copies * wins, copies * len(deal), times)


def _median_and_slowest_ms(moves: Iterable[tuple[float, int]]) -> tuple[float | None, float | None]:
    """Takes pairs of a time in seconds and the number of moves that took it."""
    ordered = sorted(moves)
    to_pass = sum(count for _, count in ordered) / 2
    for seconds, count in ordered:
        to_pass -= count
        if to_pass <= 0:
            return round(seconds * 1000, 3), round(ordered[-1][0] * 1000, 3)
    return None, None
