"""Playing the games of one entrant of a gauntlet."""

from arena.formats import build_format
from arena.schedules.schedule import Pass
from arena.store.reader import Run
from arena.tournament.policies.policy import Policy


class OneEntrant(Policy):
    """Its one pass holds only this entrant's tables, so all the workers share those."""

    def __init__(self, run: Run, name: str) -> None:
        super().__init__(run)
        bots = {it: run.bots[it] for it in (name, *run.baselines)}
        self.schedule = build_format(run.definition, bots).schedule()
        self._passes = iter([Pass(self.schedule, range(run.state.deals))])

    def next_pass(self) -> Pass | None:
        return next(self._passes, None)
