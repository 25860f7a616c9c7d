"""Playing a cup: its events one after the other, and then its playoff."""

import math
from collections.abc import Collection, Iterator
from contextlib import ExitStack
from dataclasses import replace
from functools import partial
from pathlib import Path
from time import monotonic

from arena.cups.field import CupField, withdrawn_from_all
from arena.cups.file import CupFile, Event
from arena.cups.record import Cup, Rule, read_cup, set_aside, write_cup
from arena.cups.result import CupResult, rank_cup
from arena.model.errors import InputError
from arena.model.listener import Listener
from arena.model.names import CUP_NAME, PLAYOFF_NAME, STORE_NAME
from arena.model.text import listed
from arena.results.ranking import Ranking
from arena.store.reader import read_run
from arena.store.records import StoredBot
from arena.store.run_file import store_files
from arena.store.writer import locked
from arena.system.workspace import temporary_workspace
from arena.tournament.defaults import run_to_resume, with_defaults
from arena.tournament.entrants import Finder
from arena.tournament.plan import Forecast, forecast
from arena.tournament.play import (
    Entries,
    announcement,
    check_folder,
    find_entries,
    owner_of,
    play_tournament,
    secrets_of,
    usual_policy,
)
from arena.tournament.playoff import playoff_settings
from arena.tournament.resume import STARTING_OVER, names_to_replace
from arena.tournament.safeguards import check_seed
from arena.tournament.settings import Settings


class _Once(Listener):
    """Every event finds the same bots, and would say the same of them."""

    def __init__(self, listener: Listener) -> None:
        self._listener = listener
        self._said: set[str] = set()

    def _is_new(self, text: str) -> bool:
        is_new = text not in self._said
        self._said.add(text)
        return is_new

    def note(self, text: str) -> None:
        if self._is_new(text):
            self._listener.note(text)

    def warn(self, text: str) -> None:
        if self._is_new(text):
            self._listener.warn(text)

    def progress(self, done: int, total: int) -> None:
        self._listener.progress(done, total)


class CupPlayer:
    def __init__(
        self, file: CupFile, out: Path, listener: Listener, *, fresh: bool, budget: float = math.inf
    ) -> None:
        """Raises InputError if the file does not fit the cup in the folder."""
        check_folder(out)
        self._file, self._out, self._listener, self._fresh = file, out, _Once(listener), fresh
        check_seed(file.events[0].settings, None, listener)
        self._cup = replace(self._stored() or Cup.begun(file.rule, file.seed), title=file.title)
        self._field = CupField(withdrawn_from_all(map(self._stored_bots, file.events)))
        runs = [out / it.rule.folder for it in file.events] + [out / PLAYOFF_NAME]
        private = {it for event in file.events for it in secrets_of(event.settings, out)}
        private |= {out / CUP_NAME, *runs, *(it for run in runs for it in store_files(run))}
        self._private = tuple(sorted(private))
        self._runs, self._budget = runs, budget

    def _stored(self) -> Cup | None:
        out, file = self._out, self._file
        if self._fresh or not (out / CUP_NAME).exists():
            if (out / STORE_NAME).exists() and not self._fresh:
                raise InputError(f"{out}: holds a run of one game, not a cup", **STARTING_OVER)
            return None
        cup = read_cup(out)
        differences = list(_differences(cup.rule, file.rule))
        typed = None if file.seed is None else str(file.seed)
        differences += ["seed has changed"] * (typed != (None if cup.commitment else cup.seed))
        if differences:
            lines = "".join(f"  {it}\n" for it in differences)
            fixed = "A cup's rule is fixed when it begins. Undo that to go on"
            head = f"{file.origin.shown} differs from the cup in {out}"
            raise InputError(f"{head}:\n{lines}{fixed}", **STARTING_OVER)
        return cup

    def _resumed(self, event: Event) -> Path | None:
        return None if self._fresh else self._out / event.rule.folder

    def _stored_bots(self, event: Event) -> list[StoredBot]:
        with run_to_resume(self._resumed(event)) as run:
            return list(run.bots.values()) if run else []

    def _for_run(self, settings: Settings, folder: str) -> Settings:
        seed = self._cup.seed_of(folder)
        typed = None if self._cup.commitment else seed
        return replace(settings, seed=typed, secret_seed=seed, private=self._private)

    def _settings(self, event: Event) -> Settings:
        return self._for_run(replace(event.settings, title=event.rule.name), event.rule.folder)

    def forecasts(self) -> dict[str, Forecast]:
        found = {}
        for event in self._file.events:
            settings = with_defaults(self._settings(event), self._resumed(event), self._listener)
            with run_to_resume(self._resumed(event)) as begun:
                finder = self._field.finder(event)
                found[event.rule.name] = forecast(settings, self._listener, begun, finder)
        self._field.check_all_play(self._file, self._listener)
        return found

    def play(
        self,
        replacing: Collection[str] = (),
        ends_at: float = math.inf,
        scheduler: str | None = None,
    ) -> CupResult:
        with ExitStack() as stack:
            with temporary_workspace(owner_of(self._out)) as scratch:
                entries = self._find_entries(scratch, replacing)
                stack.enter_context(locked(self._out))
                self._enter(entries)
            if self._cup.commitment:
                self._listener.note(f"Seed commitment: sha256:{self._cup.commitment}")
            waiting = self._events_to_play()
            for at, event in enumerate(waiting):
                # Each takes an equal share of the time, and leaves the next what it does not need.
                left = len(waiting) - at + bool(self._file.playoff)
                self._play_event(event, monotonic() + (ends_at - monotonic()) / left, scheduler)
            result = rank_cup(self._out)
            if self._file.playoff and result.is_complete and result.can_play_off:
                self._play_playoff(self._file.playoff, result, ends_at, scheduler)
                result = rank_cup(self._out)
            return result

    def _find_entries(self, scratch: Path, replacing: Collection[str]) -> dict[Path, Entries]:
        found = {}
        for event in self._file.events:
            folder, finder = self._out / event.rule.folder, self._field.finder(event)
            found[folder] = find_entries(
                self._settings(event),
                folder,
                scratch,
                self._listener,
                fresh=self._fresh,
                finder=finder,
            )
        self._field.check_all_play(self._file, self._listener)
        entrants = [it for entries in found.values() for it in entries.field.entrants]
        replaced = names_to_replace(replacing, entrants)
        return {folder: replace(it, replaced=replaced) for folder, it in found.items()}

    def _enter(self, entries: dict[Path, Entries]) -> None:
        """No event is changed unless all of them fit the file."""
        out = self._out
        if self._fresh and any((out / it).exists() for it in (CUP_NAME, STORE_NAME)):
            self._listener.note(f"The old run is set aside in {set_aside(out)}")
        if not (out / CUP_NAME).exists():
            for folder in (*entries, out / PLAYOFF_NAME):
                if (folder / STORE_NAME).exists():
                    raise InputError(f"{folder}: holds another run", out="names another folder")
        elif read_cup(out).seed != self._cup.seed:
            raise InputError(f"{out}: another arena command has just begun this cup")
        write_cup(self._cup, out)
        with ExitStack() as stack:
            for folder, it in entries.items():
                place = stack.enter_context(locked(folder))
                if not place.has_store:
                    place.create(it.wanted)
                it.enter(stack.enter_context(place.open()), self._listener)
        self._fresh = False

    def _events_to_play(self) -> list[Event]:
        """Those that are finished come first, so that they take no share of the time."""
        rankings = rank_cup(self._out).events
        return sorted(self._file.events, key=lambda it: bool(rankings[it.rule.name].missing))

    def _play_event(self, event: Event, ends_at: float, scheduler: str | None) -> None:
        folder = self._out / event.rule.folder
        with read_run(folder, inspect=False) as run:
            self._listener.note(f"{event.rule.name}. {announcement(run)}")
        finder = self._field.finder(event)
        ranking = self._play_run(self._settings(event), folder, finder, ends_at, scheduler)
        bans = ((it.bot, it.ban) for it in ranking.standings)
        self._field.unbuilt |= {bot: ban for bot, ban in bans if ban and ban.by == "build"}

    def _play_playoff(
        self, event: Event, result: CupResult, ends_at: float, scheduler: str | None
    ) -> None:
        folder, order = self._out / PLAYOFF_NAME, result.qualifiers
        settings = self._for_run(playoff_settings(event.settings, order), PLAYOFF_NAME)
        with run_to_resume(folder) as run:
            names = {*order, *(run.bots if run else ())}
        versions = {it.name: it.version for it in self._stored_bots(event) if it.name in names}
        finder = self._field.finder(event, only=versions)
        self._listener.note(f"The playoff, among {listed(order)}")
        self._play_run(settings, folder, finder, ends_at, scheduler, result.replaced)

    def _play_run(
        self,
        settings: Settings,
        folder: Path,
        finder: Finder,
        ends_at: float,
        scheduler: str | None,
        replacing: Collection[str] = (),
    ) -> Ranking:
        budget = self._budget
        for other in (it for it in self._runs if it != folder and budget < math.inf):
            with run_to_resume(other) as run:
                budget -= run.spent if run else 0
        return play_tournament(
            settings,
            folder,
            self._listener,
            partial(usual_policy, ends_at=ends_at, budget=budget),
            replacing=replacing,
            scheduler=scheduler,
            announce=False,
            finder=finder,
        )


def _differences(stored: Rule, wanted: Rule) -> Iterator[str]:
    old, new = ({it.name: it for it in rule.events} for rule in (stored, wanted))
    if list(old) != list(new):
        yield f"the events were {listed(list(old), len(old))}"
    for name in filter(new.__contains__, old):
        for key, was in vars(old[name]).items():
            if was != (now := getattr(new[name], key)):
                yield f"{key} of '{name}' was {was} and is now {now}"
    if (stored.playoff, stored.playoff_event) != (wanted.playoff, wanted.playoff_event):
        was = f"had {stored.playoff} bots, at the game of '{stored.playoff_event}'"
        yield f"the playoff {was}" if stored.playoff else "there was no playoff"
