"""The interface between the games of a deal and whatever adds deals up."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Collection, Sequence
from typing import NamedTuple

from arena.model.settings import ScoreRange
from arena.stats.means import Mean
from arena.stats.ranges import RankRange
from arena.store.deals import Deal


class Value(NamedTuple):
    """What a bot got in the games of a deal."""

    games: int
    played_out: float
    """The total of the games that count as they ended."""
    forfeits: int = 0
    walkovers: int = 0
    """The games that ended early, as its rivals forfeited. Later deals may change their worth."""

    def plus(self, other: "Value", times: int = 1) -> "Value":
        return Value(
            self.games + times * other.games,
            self.played_out + times * other.played_out,
            self.forfeits + times * other.forfeits,
            self.walkovers + times * other.walkovers,
        )


class Words(NamedTuple):
    """How tables and pages speak of an objective."""

    ranked_by: str
    rule: str
    """It is addressed to an entrant."""
    legend: tuple[str, ...]
    """These sentences explain the figures of the ranking that this objective adds."""
    meeting: str
    """It names the figure of one bot against another. {score} is the heading of the scores."""
    against_baseline: str
    against_column: str
    clear_lead: str
    """It says what a 95% interval does where one bot is surely ahead of the other."""
    charted: str
    """It names the figures that decide, as the heading of their chart."""


class Objective(ABC):
    """A bot's values follow from its own games and the run's definition, and from nothing else."""

    ranks_by_score: bool
    """Whether the scores decide. Otherwise the ratings do."""
    words: Words

    def __init__(self, known: ScoreRange | None) -> None:
        self.known = known

    @property
    @abstractmethod
    def scores(self) -> "Objective":
        """Values the scores that are shown beside the ranking."""

    @abstractmethod
    def values(self, deal: Deal, banned: Collection[str]) -> dict[str, Value]:
        """Returns each rated bot's value, in the games that have at least two rated bots."""

    @abstractmethod
    def bounds(self, bot: str) -> tuple[float, float]:
        """Returns the least and the most that a game is known to be able to give this bot."""

    def lead(self, deal: Deal, bot: str, rival: str) -> float:
        """Returns how much more one bot got than another, on average over the games of each."""
        means = self.means(deal, ())
        return means[bot] - means[rival]

    @abstractmethod
    def widest_lead(self, bots: Collection[str]) -> float: ...

    @abstractmethod
    def learn(self, deal: Deal, banned: Collection[str]) -> None:
        """Widens the bounds by a deal. Every deal must be learned before it is added up."""

    @abstractmethod
    def learn_from(self, other: "Objective") -> None:
        """Takes in all that another has learned."""

    @abstractmethod
    def merit(self, mean: Mean | None) -> float:
        """Bots are ordered by this, highest first, and then by their rating."""

    @abstractmethod
    def rank_ranges(
        self, means: Sequence[Mean | None], by_places: Callable[[], list[RankRange]]
    ) -> list[RankRange]:
        """Takes the mean scores in the order of rank."""

    @property
    def forfeit_value(self) -> float | None:
        """What a forfeit counts, where that is not what the game gave."""
        return None

    def total(self, bot: str, value: Value) -> float:
        return value.played_out

    def means(self, deal: Deal, banned: Collection[str]) -> dict[str, float]:
        return {
            bot: self.total(bot, it) / it.games for bot, it in self.values(deal, banned).items()
        }
