"""A tuning from start to end: it opens or resumes the run, searches, and tests the best trial."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, replace
from pathlib import Path

from arena.model.errors import InputError
from arena.model.listener import Listener
from arena.model.names import CONTEST_DB_NAME
from arena.model.text import counted
from arena.sources.entrant import Entrant
from arena.store.writer import RunWriter, locked
from arena.system.workspace import sweep_all, temporary_workspace
from arena.tools.tune.folder import STARTING_OVER, TEST_NAME, begin, can_resume
from arena.tools.tune.judging import Verdict, judge
from arena.tools.tune.ranges import Ranges
from arena.tools.tune.search import Findings, Search
from arena.tools.tune.setup import TuneSetup, gauntlet_for
from arena.tools.tune.trials import Trial, params_of, stored_trials, with_params
from arena.tournament.defaults import with_defaults
from arena.tournament.entrants import find_entrants
from arena.tournament.plan import define
from arena.tournament.play import owner_of, secrets_of
from arena.tournament.resume import resume
from arena.tournament.settings import Settings
from arena.tournament.unread_params import never_reads_params
from arena.workers.local import LocalBackend


@dataclass(frozen=True)
class Tuning:
    setup: TuneSetup
    ranges: Ranges
    settings: Settings
    run: RunWriter
    entrants: list[Entrant]
    """The untuned bot and its rivals, as they were read at the start."""
    scratch: Path

    def search(self, listener: Listener, tell: Callable[[Trial], None]) -> Findings:
        settings, out = self.settings, self.run.folder
        entrants = self._fitted(self.entrants, listener)
        hidden, owner = secrets_of(settings, out), owner_of(out)
        backend = LocalBackend(settings.rules, settings, hidden, owner, listener)
        self._announce(listener)
        search = Search(self.run, entrants, self.ranges, backend, listener)
        return search.play(self.setup.trials, tell)

    def test(self, best: Trial, listener: Listener) -> Verdict:
        """The test reads the bots anew, so it first checks that none was edited meanwhile."""
        setup, out = self.setup, self.run.folder
        hidden = secrets_of(self.settings, out)
        self._fitted(find_entrants(self.settings, hidden, self.scratch, Listener()), listener)
        settings = replace(self.settings, seed=self.run.definition.seed)
        return judge(settings, best, setup.margin, setup.max_deals, out / TEST_NAME, listener)

    def _fitted(self, entrants: list[Entrant], listener: Listener) -> list[Entrant]:
        """Adds the stored trials. Raises InputError if a bot or a setting is not as it was."""
        run, untuned = self.run, entrants[0]
        if run.baselines and len(run.baselines) != len(entrants) - 1:
            cause = f"{run.folder}: was begun with {counted(len(run.baselines), 'rival')}"
            raise InputError(cause, **STARTING_OVER)
        stored = {name: run.bots[name].fingerprint for name in stored_trials(run)}
        trials = [with_params(untuned, name, params_of(it)) for name, it in stored.items()]
        # A change is named once, for the untuned bot, and not again for each trial.
        unchanged = [replace(it, fingerprint=stored[it.name]) for it in trials]
        wanted = define(self.settings, entrants, listener)
        resume(run, self.settings, wanted, [*entrants, *unchanged], (), listener)
        run.commit()
        return [*entrants, *trials]

    def _announce(self, listener: Listener) -> None:
        rules, begun = self.settings.rules, len(stored_trials(self.run))
        listener.note(
            f"{rules.game.title} at {rules.players} seats: {counted(self.setup.trials, 'trial')} "
            f"of {counted(self.settings.deals, 'deal')}, kept in {self.run.folder}"
            + (f", where {begun:,} had begun" if begun else "")
        )
        for name, values in self.ranges.items():
            listener.note(f"  {name}: {values}")


@contextmanager
def open_tuning(setup: TuneSetup, ranges: Ranges, listener: Listener) -> Iterator[Tuning]:
    """Checks all that the user gave before any game is played, and holds the folder's lock."""
    with temporary_workspace("tune") as scratch:
        settings, out = gauntlet_for(setup, scratch, listener)
        if (out / CONTEST_DB_NAME).exists():
            raise InputError(f"{out}: holds a contest", out="names another folder")
        entrants = find_entrants(settings, secrets_of(settings, out), scratch, listener)
        if never_reads_params(entrants[0], settings.rules.game_id):
            raise InputError(f"{setup.bot}: reads no params, so there is nothing to tune")
        with locked(out) as folder:
            sweep_all(owner_of(out), sparing=scratch)
            is_resumed = not setup.fresh and can_resume(folder, ranges)
            settings = with_defaults(settings, out if is_resumed else None, listener)
            if not is_resumed:
                begin(folder, define(settings, entrants, listener), ranges, listener)
            with folder.open() as run:
                yield Tuning(setup, ranges, settings, run, entrants, scratch)
