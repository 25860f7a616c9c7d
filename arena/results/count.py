"""Counting up all the games of a run."""

from collections.abc import Callable, Iterator

from arena.objectives import objective_of
from arena.results.totals import Totals
from arena.schedules.schedule import is_playable
from arena.stats.meetings import Meetings
from arena.store.deals import Repeats, rated_deals
from arena.store.reader import Run
from arena.store.rows import GameSummary


class GameCount:
    """Takes the games for which `counts` holds."""

    def __init__(self, run: Run, counts: Callable[[GameSummary], bool]) -> None:
        self.totals = Totals(run.definition.table_size)
        self.objective = objective_of(run.definition)
        self.meetings = Meetings(run.bots.keys() - run.banned)
        self.due = 0
        """The games that resuming would not have to play again."""
        self._banned, self._seatless = run.banned, run.seatless
        banned, rotations = self._banned, run.definition.rotations
        repeats = Repeats(run.definition.draws_chance)
        if not run.definition.draws_chance:  # A deal's weight then depends on the later ones.
            for deal in rated_deals(filter(counts, run.results()), banned, rotations):
                repeats.add(deal)
        for deal in rated_deals(self._added(filter(counts, run.results())), banned, rotations):
            self.objective.learn(deal, banned)
            self.totals.add_deal(deal, copies := repeats.copies_of(deal), banned, self.objective)
            if copies:
                self.meetings.add_deal((game.places_without(banned) for game in deal), copies)

    def _added(self, games: Iterator[GameSummary]) -> Iterator[GameSummary]:
        for game in games:
            self.totals.add_game(game, self._banned)
            self.due += self._is_due(game) if self._banned or self._seatless or game.absent else 1
            yield game

    def _is_due(self, game: GameSummary) -> bool:
        is_still_out = all(game.bots[seat] in self._banned for seat in game.absent)
        return is_still_out and is_playable(game.bots, self._banned, self._seatless)
