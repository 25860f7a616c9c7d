"""A tournament, from its file to its ranking."""

import math
import os
from collections.abc import Callable, Collection, Sequence, Set
from contextlib import ExitStack, closing
from dataclasses import dataclass, replace
from pathlib import Path

from arena.builds.step import BuildError
from arena.formats import format_of
from arena.model.errors import InputError
from arena.model.listener import Listener
from arena.model.names import CONTEST_DB_NAME
from arena.model.text import counted
from arena.results.ranking import Ranking, rank_and_cache
from arena.sandbox.interface import Sandbox
from arena.sources.bundle import digest_of
from arena.sources.entrant import Broken, Entrant
from arena.store.reader import Run
from arena.store.records import Ban, Definition, Protection
from arena.store.run_file import store_files
from arena.store.writer import RunWriter, locked
from arena.system.cache import cache_root
from arena.system.workspace import sweep_all, temporary_workspace
from arena.tournament.backends import open_backend
from arena.tournament.coordinator import Coordinator
from arena.tournament.defaults import run_to_resume, with_defaults
from arena.tournament.disqualification import is_for_starting
from arena.tournament.entrants import Field, Finder, check_seats_are_filled, find_field
from arena.tournament.failed_starts import retry_starts
from arena.tournament.plan import define
from arena.tournament.policies.adaptive import Adaptive
from arena.tournament.policies.policy import Policy, WholeSchedule
from arena.tournament.policies.time_limit import TimeLimit
from arena.tournament.resume import follow_course, names_to_replace, resume
from arena.tournament.safeguards import check_seed, confined
from arena.tournament.settings import Settings
from arena.workers.backend import Backend


def usual_policy(run: Run, ends_at: float = math.inf, budget: float = math.inf) -> Policy:
    policy: Policy
    if format_of(run).is_adaptive:
        policy = Adaptive(run, ends_at)
    else:
        policy = WholeSchedule(run) if ends_at == math.inf else TimeLimit(run, ends_at)
    policy.budget = budget
    return policy


@dataclass(frozen=True)
class Entries:
    """What a file asks of a run. Finding that out changes nothing."""

    settings: Settings
    field: Field
    wanted: Definition
    replaced: Set[str] = frozenset()

    def enter(self, run: RunWriter, listener: Listener) -> list[Entrant]:
        """Fits the run to the file, and returns its bots. The caller commits."""
        entrants, renewed = follow_course(run, *self.field, listener)
        resume(run, self.settings, self.wanted, entrants, self.replaced | renewed, listener)
        run.put_course(self.field.course)
        return entrants


def find_entries(
    settings: Settings,
    out: Path,
    scratch: Path,
    listener: Listener,
    *,
    fresh: bool = False,
    finder: Finder = find_field,
) -> Entries:
    resumed = None if fresh else out
    check_seed(settings, resumed, listener)
    settings = with_defaults(settings, resumed, listener)
    field = finder(settings, secrets_of(settings, out), scratch, listener)
    check_seats_are_filled(settings, field.entrants)
    with run_to_resume(resumed) as begun:
        return Entries(settings, field, define(settings, field.entrants, listener, begun))


def play_tournament(
    settings: Settings,
    out: Path,
    listener: Listener,
    policy: Callable[[Run], Policy] = usual_policy,
    *,
    fresh: bool = False,
    replacing: Collection[str] = (),
    scheduler: str | None = None,
    announce: bool = True,
    finder: Finder = find_field,
) -> Ranking:
    check_folder(out)
    if settings.playoff.top:
        listener.warn(f"{settings.origin.shown}: only a cup or a contest plays its [playoff]")
    owner, hidden = owner_of(out), secrets_of(settings, out)
    with ExitStack() as stack, ExitStack() as unpacked:
        scratch = unpacked.enter_context(temporary_workspace(owner))
        entries = find_entries(settings, out, scratch, listener, fresh=fresh, finder=finder)
        settings, entrants = entries.settings, entries.field.entrants
        entries = replace(entries, replaced=names_to_replace(replacing, entrants))
        opening = open_backend(scheduler, confined(settings), entrants, hidden, owner, listener)
        backend = stack.enter_context(opening)
        folder = stack.enter_context(locked(out))
        sweep_all(owner, sparing=scratch)
        if fresh and folder.has_store:
            listener.note(f"The old run is set aside in {folder.set_aside()}")
        if not folder.has_store:
            folder.create(entries.wanted)
        run = stack.enter_context(folder.open())
        entrants = entries.enter(run, listener)
        run.commit()
        if announce:
            _announce(run, listener)
        build_bots(run, entrants, backend, listener)
        unpacked.close()
        protection = protection_of(backend.sandbox, entrants, listener)
        return play_out(run, backend, protection, listener, policy)


def check_folder(out: Path) -> None:
    if os.path.exists(out / CONTEST_DB_NAME):
        raise InputError(
            f"{out}: holds a contest, which `arena serve` plays", out="names another folder"
        )


def owner_of(out: Path) -> str:
    """Returns the mark that the names of this run's temporary folders carry."""
    return digest_of(str(out.resolve()))[:8]


def secrets_of(settings: Settings, out: Path) -> tuple[Path, ...]:
    """Returns the paths that no bot and no build may see."""
    secrets = [settings.origin.file, out, *store_files(out), cache_root(), *settings.private]
    named = (settings.submissions, settings.openings, settings.roster, settings.groups)
    secrets += map(settings.origin.beside, filter(None, named))
    return tuple(path.resolve() for path in secrets if path)


def play_out(
    run: RunWriter,
    backend: Backend,
    protection: Protection,
    listener: Listener,
    policy: Callable[[Run], Policy] = usual_policy,
    until: Callable[[], bool] = lambda: False,
) -> Ranking:
    """Plays the missing games of a run whose bots are built, and ranks it."""
    if run.state.closed:
        ranking = rank_and_cache(run)
        if run.counted_deals < run.state.deals or not ranking.missing:
            return ranking
    with closing(backend.start()) as workers:
        retry_starts(run, workers, listener, until)
        coordinator = Coordinator(run, chosen := policy(run), workers, protection, listener)
        coordinator.play(until)
        if run.spent >= chosen.budget:
            listener.note(f"The budget is spent, with a cost of {run.spent:.6g}; raise it to go on")
        if run.counted_deals < run.state.deals:
            listener.note(f"Time is up, with every table on {counted(run.counted_deals, 'deal')}")
        if run.held_back:
            games = counted(run.held_back, "stored game")
            listener.warn(f"{games} of later deals will count once all tables have played those")
        with coordinator.ending():
            return rank_and_cache(run)


def announcement(run: Run) -> str:
    stored = f", {run.game_count:,} of them stored already" if run.game_count else ""
    return (
        f"{run.definition.rules().game.title}: {len(run.bots)} bots, "
        f"{run.definition.players} seats, {format_of(run).announcement()}{stored}"
    )


def _announce(run: Run, listener: Listener) -> None:
    listener.note(announcement(run))
    if run.definition.commitment:
        listener.note(f"Seed commitment: sha256:{run.definition.commitment}")


def build_bots(
    run: RunWriter, entrants: Sequence[Entrant], backend: Backend, listener: Listener
) -> None:
    """Builds what needs it. A bot that was out for its build is back in once that succeeds."""

    def rule(name: str, ban: Ban | None) -> None:
        run.put_bot(replace(run.bots[name], ban=ban))
        run.commit()
        if ban:
            listener.warn(f"{name} is disqualified: it {ban.reason}\n{ban.detail}".rstrip())

    readable = []
    for entrant in entrants:
        ban = run.bots[entrant.name].ban
        if run.state.closed or (ban and ban.by != "build" and not is_for_starting(ban)):
            continue
        if isinstance(entrant.source, Broken):
            rule(entrant.name, entrant.source.ban)
        else:
            readable.append(replace(entrant, version=run.bots[entrant.name].version))
    for name, error in backend.build(readable):
        if error or not is_for_starting(run.bots[name].ban):  # Only a start lifts that ban.
            rule(name, build_ban(error) if error else None)


def build_ban(error: BuildError) -> Ban:
    return Ban("build", f"failed to build: {error.reason}", error.output)


def protection_of(
    sandbox: Sandbox | None, entrants: Sequence[Entrant], listener: Listener
) -> Protection:
    if not sandbox:
        return "off"
    if names := [entrant.name for entrant in entrants if entrant.has_network]:
        listener.note(f"As the file says, these bots have the network: {', '.join(names)}")
    return "partial" if names else "on"
