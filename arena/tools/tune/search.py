"""The search: a gauntlet that gains an entrant for each trial, all on the same deals."""

from collections.abc import Callable, Sequence
from contextlib import closing
from dataclasses import dataclass

from arena.model.errors import ArenaError
from arena.model.keys import derive_number, seed_key
from arena.model.listener import Listener, WarningRecorder
from arena.results.stored import keep_aggregate
from arena.sources.entrant import Entrant
from arena.store.writer import RunWriter
from arena.tools.tune.ranges import Ranges
from arena.tools.tune.sampling import next_values
from arena.tools.tune.setup import UNTUNED
from arena.tools.tune.trials import (
    Trial,
    judged,
    params_of,
    stored_trials,
    trial_name,
    with_params,
)
from arena.tournament.coordinator import Coordinator
from arena.tournament.failed_starts import retry_starts
from arena.tournament.play import build_bots, protection_of
from arena.tournament.policies.one_entrant import OneEntrant
from arena.tournament.resume import closed_error, enter_version
from arena.workers.backend import Backend

_HOPELESS = 5
"""If so many first trials all break, the cause is hardly their values."""


@dataclass(frozen=True)
class Findings:
    untuned: Trial
    trials: list[Trial]

    @property
    def best(self) -> Trial:
        """Of equals, it is the first."""
        return max(self.trials, key=lambda it: (it.result is not None, it.result))


class Search:
    """Takes the untuned bot first, then its rivals and the stored trials."""

    def __init__(
        self,
        run: RunWriter,
        entrants: Sequence[Entrant],
        ranges: Ranges,
        backend: Backend,
        listener: Listener,
    ) -> None:
        self._run = run
        self._entrants = entrants
        self._ranges = ranges
        self._backend = backend
        self._listener = listener

    def play(self, budget: int, tell: Callable[[Trial], None]) -> Findings:
        """Finishes the stored trials, and adds more up to `budget`. It tells of each that plays."""
        run, listener, stored = self._run, self._listener, stored_trials(self._run)
        build_bots(run, self._entrants, self._backend, listener)
        protection = protection_of(self._backend.sandbox, self._entrants, listener)
        progress, done = _Progress(listener), list[Trial]()
        with closing(self._backend.start()) as workers:
            retry_starts(run, workers, listener, lambda: False)
            self._check_can_go_on(done)
            names = iter([UNTUNED, *stored])
            while name := next(names, None) or self._add_trial(done, budget):
                policy, before = OneEntrant(run, name), run.last_order
                games = policy.schedule.game_count
                progress.total = games * (1 + max(budget, len(stored)))
                coordinator = Coordinator(run, policy, workers, protection, progress)
                coordinator.play()
                done.append(judged(run, name))
                progress.unplayed = max(0, games * len(done) - run.game_count)
                if run.last_order > before:
                    tell(done[-1])
                self._check_can_go_on(done)
            self._check_can_go_on(done, is_over=True)
            with coordinator.ending():
                keep_aggregate(run)
                return Findings(done[0], done[1:])

    def _add_trial(self, done: Sequence[Trial], budget: int) -> str | None:
        run, number = self._run, len(done)
        if number > budget:
            return None
        if run.state.closed:
            raise closed_error(run)
        # A trial that broke counts as worse than any other, so the search keeps away from it.
        worst = min(it.result for it in done if it.result is not None) - 1
        tried = [(it.params, worst if it.result is None else it.result) for it in done[1:]]
        seed = derive_number(seed_key(run.definition.seed), "trial", number) % 2**32
        if (values := next_values(self._ranges, tried, seed)) is None:
            self._listener.note("Every combination of the values has been tried")
            return None
        untuned = self._entrants[0]
        params = params_of(untuned.fingerprint) | values
        trial = with_params(untuned, trial_name(number), params)
        enter_version(run, trial, 1)
        build_bots(run, [trial], self._backend, self._listener)
        return trial.name

    def _check_can_go_on(self, done: Sequence[Trial], *, is_over: bool = False) -> None:
        run = self._run
        for name in (UNTUNED, *run.baselines):
            if ban := run.bots[name].ban:
                raise BrokenBotError(f"nothing can be tuned, since {name} {ban.reason}", run, name)
        if done and done[0].result is None:
            raise ArenaError("nothing can be tuned, since the rules broke in every deal")
        if (is_over or len(done) > _HOPELESS) and all(it.result is None for it in done[1:]):
            cause = "the bot broke in every trial; check the names and ranges of the params"
            raise BrokenBotError(cause, run, done[-1].name)


class BrokenBotError(ArenaError):
    def __init__(self, cause: str, run: RunWriter, name: str) -> None:
        super().__init__(cause)
        ban = run.bots[name].ban
        self.output = ban.detail if ban and ban.by == "faults" else ""
        """The end of what the bot printed. A failed build has shown its own."""


class _Progress(WarningRecorder):
    """Counts the games of the whole budget, of which a coordinator knows only a part."""

    def __init__(self, listener: Listener) -> None:
        super().__init__(listener)
        self.total = self.unplayed = 0

    def progress(self, done: int, total: int) -> None:
        super().progress(min(done + self.unplayed, self.total), self.total)
