"""The interface of a format: what to play, what counts, what is missing, and the order."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Mapping, Sequence
from typing import ClassVar

from arena.model.bracket import Bracket
from arena.model.errors import SettingError
from arena.model.text import counted
from arena.schedules.schedule import Pass, Schedule, is_playable
from arena.stats.ranges import RankRange
from arena.store.reader import Run
from arena.store.records import Definition, StoredBot
from arena.store.rows import GameSummary


class Format(ABC):
    name: ClassVar[str]
    """Runs store it."""
    ranks_bots = True
    """If not, a bot's figures follow from its own games alone, and no rank is shown."""
    is_adaptive = False
    """Whether the results decide what is played. The schedule is then the most that may be."""
    advice_if_large = "lower deals"

    def __init__(self, definition: Definition, bots: Mapping[str, StoredBot]) -> None:
        self.definition = definition
        self.bots = bots

    def is_asked_for(self, max_games: int | None) -> bool:
        """Tells whether these settings and bots imply this format, where the file names none."""
        return False

    def check(self) -> None:
        """Raises SettingError for a setting that this format cannot be combined with."""
        if self.definition.shared_deals:
            cause = "needs a gauntlet; mark some bots with baseline = true"
            raise SettingError("shared_deals", cause)

    def completed(self, max_games: int | None, begun: Run | None) -> Definition:
        """Returns the definition with all that this format stores. `begun` is a run to resume."""
        if max_games is not None and self.schedule().game_count > max_games:
            return self.thinned(max_games)
        return self.definition

    def thinned(self, max_games: int) -> Definition:
        """Returns the definition of a part of a schedule that has more games than this."""
        games = self.schedule().game_count
        cause = f"the {self.name} has up to {games:,} games and cannot be thinned; lower deals"
        raise SettingError("max_games", cause)

    @abstractmethod
    def schedule(self) -> Schedule: ...

    def progress(self, run: Run) -> "RunProgress":
        return RunProgress(run, self.schedule())

    def most_rated_games(self) -> int | None:
        """Returns the games past which a rating gains no certainty, where bots play unequally."""
        return None

    def announcement(self) -> str:
        schedule = self.schedule()
        return f"{schedule.kind}, {counted(schedule.game_count, 'game')}"

    def facts(self) -> dict[str, str]:
        """Returns what a forecast says of this format alone, by heading."""
        return {}

    def notes(self, *, settled: bool) -> list[str]:
        """Returns the sentences that explain this format's order beneath a ranking."""
        return []

    def doubt(self, *, settled: bool) -> str | None:
        """Returns what a finished run of this format should warn of."""
        return None


class RunProgress:
    """How a run stands. This one holds where every game of the schedule is played, and counts."""

    def __init__(self, run: Run, schedule: Schedule) -> None:
        self.run = run
        self.whole = schedule

    @property
    def is_settled(self) -> bool:
        """Whether the results have ended the run early, as its question is answered."""
        return False

    def dropped_after(self, bot: str) -> int | None:
        """Returns the deals a table that the bot had played when its results put it out."""
        return None

    def bracket(self) -> Bracket | None:
        return None

    def counts(self, game: GameSummary) -> bool:
        return True

    def missing(self, kept: int) -> int:
        """Returns the games still to play. `kept` is the number that need not be played again."""
        schedule, out = self.whole, (self.run.banned, self.run.seatless)
        left_out = sum(is_playable(it.table, *out) for it in self.run.left_out())
        deals = schedule.playable_tables(*out) * schedule.deals - left_out
        return deals * schedule.rotations - kept

    def tier(self, bot: str) -> tuple[float, ...]:
        """Bots are ordered by this, lowest first, and only then by the objective."""
        return ()

    def rank_ranges(
        self, rated: Sequence[str], by_objective: Callable[[], list[RankRange]]
    ) -> list[RankRange]:
        """Takes the bots in the order of rank. The objective's ranges are costly to work out."""
        return by_objective()


class AdaptiveProgress(RunProgress, ABC):
    """How a run of an adaptive format stands. That follows from the stored games alone."""

    @abstractmethod
    def next_pass(self) -> Pass | None:
        """Judges the games that have been stored since. Returns None once the run is over."""

    def deals_that_count(self, cut_short: Pass) -> int | None:
        """Returns the deals that all tables have played, if time runs out in this pass."""
        return cut_short.numbers.start
