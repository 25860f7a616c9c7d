"""Reading a run for the board. A large ladder is read only as far as it has changed."""

from arena.reports.site.content import Counted
from arena.reports.site.notable_games import NotableByTable
from arena.results.aggregate import aggregate_ladder
from arena.results.ladder.count import LadderCount
from arena.results.ranking import ranking_from
from arena.store.reader import Run


class RunningCount:
    def __init__(self) -> None:
        self._notable = NotableByTable()
        self._ladder: LadderCount | None = None

    def of(self, run: Run) -> Counted:
        if run.quota is None:
            return Counted.of(run)
        if self._ladder is None:
            self._ladder = LadderCount(run, self._notable)
        else:
            self._ladder.update(run)
        # No public page tells of a bot's last fault, so that is not searched for.
        ranking = ranking_from(run, aggregate_ladder(run, self._ladder), last_forfeits=())
        times, objective = self._ladder.move_times(), self._ladder.objective(run)
        return Counted(ranking, self._notable.overall(), times, objective)
