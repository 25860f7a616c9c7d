"""A tournament, from its file to its ranking."""

import os
from collections.abc import Callable, Collection, Iterable, Sequence
from contextlib import ExitStack, closing
from dataclasses import replace
from pathlib import Path
from time import monotonic

from arena.model.errors import InputError
from arena.model.extras import needing_extra
from arena.model.listener import Listener
from arena.model.names import CONTEST_DB_NAME
from arena.model.text import counted
from arena.results.ranking import Ranking, rank_and_cache
from arena.sources.bundle import digest_of
from arena.sources.entrant import Broken, Entrant
from arena.store.database import store_files
from arena.store.records import Ban, Protection
from arena.store.writer import RunWriter, locked
from arena.system.cache import cache_root
from arena.system.workspace import sweep_all, temporary_workspace
from arena.tournament.backends import Backend, LocalBackend
from arena.tournament.coordinator import Coordinator
from arena.tournament.entrants import check_seats_are_filled, find_entrants
from arena.tournament.policies.time_limit import play_until
from arena.tournament.resume import define, names_to_replace, resume
from arena.tournament.settings import Settings

Steer = Callable[[RunWriter], Iterable[range]]
"""Gives passes in place of the schedule's. Each is stored before the next is asked for."""


def play_tournament(
    settings: Settings,
    out: Path,
    listener: Listener,
    *,
    fresh: bool = False,
    replacing: Collection[str] = (),
    seconds: float | None = None,
    steer: Steer | None = None,
    scheduler: str | None = None,
) -> Ranking:
    if os.path.exists(out / CONTEST_DB_NAME):
        raise InputError(
            f"{out}: holds a contest, which `arena serve` plays", out="names another folder"
        )
    deadline = None if seconds is None else monotonic() + seconds
    owner, hidden = owner_of(out), secrets_of(settings, out)
    with ExitStack() as stack, ExitStack() as unpacked:
        scratch = unpacked.enter_context(temporary_workspace(owner))
        entrants = find_entrants(settings, hidden, scratch, listener)
        check_seats_are_filled(settings, entrants)
        replaced = names_to_replace(replacing, entrants)
        wanted = define(settings, entrants, listener)
        backend: Backend
        if scheduler is None:
            backend = LocalBackend(settings, hidden, owner, listener)
        else:
            with needing_extra("cluster", "a Dask cluster"):
                from arena.tournament.cluster import open_cluster

            backend = stack.enter_context(
                open_cluster(scheduler, settings, entrants, owner, listener)
            )
        folder = stack.enter_context(locked(out))
        sweep_all(owner, sparing=scratch)
        if fresh and folder.has_store:
            listener.note(f"The old run is set aside in {folder.set_aside()}")
        if not folder.has_store:
            folder.create(wanted)
        run = stack.enter_context(folder.open())
        resume(run, settings, wanted, entrants, replaced, listener)
        run.commit()
        if steer is None:
            _announce(run, listener)
        prepare(run, entrants, backend, listener)
        unpacked.close()
        protection = _protection(backend.sandboxed, entrants, listener)
        return play_out(run, backend, protection, listener, deadline, steer)


def owner_of(out: Path) -> str:
    """What marks a run's temporary folders."""
    return digest_of(str(out.resolve()))[:8]


def secrets_of(settings: Settings, out: Path) -> tuple[Path, ...]:
    """What no bot and no build may see."""
    secrets = [settings.origin.file, out, *store_files(out), cache_root()]
    secrets += [settings.origin.beside(settings.submissions)] if settings.submissions else []
    return tuple(path.resolve() for path in secrets if path)


def play_out(
    run: RunWriter,
    backend: Backend,
    protection: Protection,
    listener: Listener,
    deadline: float | None = None,
    steer: Steer | None = None,
) -> Ranking:
    """The missing games of a run whose bots are prepared."""
    if run.closed and run.horizon < run.definition.deals:
        return rank_and_cache(run)
    run.remember("horizon", None)
    if not run.closed:
        run.retire_games_missed()
    with closing(backend.workers(run.dealer())) as workers:
        coordinator = Coordinator(run, workers, protection, listener)
        _play(run, coordinator, deadline, steer, listener)
        with coordinator.ending():
            return rank_and_cache(run)


def _announce(run: RunWriter, listener: Listener) -> None:
    schedule = run.schedule()
    stored = f", {run.game_count:,} of them stored already" if run.game_count else ""
    listener.note(
        f"{run.definition.rules().game.title}: {len(run.bots)} bots, {schedule.players} seats, "
        f"{schedule.kind}, {counted(schedule.game_count, 'game')}{stored}"
    )
    if run.definition.commitment:
        listener.note(f"Seed commitment: sha256:{run.definition.commitment}")


def prepare(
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
        if run.closed or (ban and ban.by != "build"):
            continue
        if isinstance(entrant.source, Broken):
            rule(entrant.name, Ban("build", f"cannot be read: {entrant.source.reason}"))
        else:
            readable.append(entrant)
    for name, error in backend.build(readable):
        rule(
            name, Ban("build", f"failed to build: {error.reason}", error.output) if error else None
        )


def _protection(sandboxed: bool, entrants: Sequence[Entrant], listener: Listener) -> Protection:
    if not sandboxed:
        return "off"
    if names := [entrant.name for entrant in entrants if entrant.has_network]:
        listener.warn(f"these bots use TCP or an address, so have the network: {', '.join(names)}")
    return "partial" if names else "on"


def _play(
    run: RunWriter,
    coordinator: Coordinator,
    deadline: float | None,
    steer: Steer | None,
    listener: Listener,
) -> None:
    schedule = run.schedule()
    if steer:
        for numbers in steer(run):
            coordinator.play([numbers])
    elif deadline is None:
        coordinator.play(schedule.passes())
    elif (deals := play_until(deadline, coordinator, schedule)) < schedule.deals:
        run.remember("horizon", deals)
        listener.note(f"Time is up, with every table on {counted(deals, 'deal')}")
        if run.held_back:
            games = counted(run.held_back, "stored game")
            listener.warn(f"{games} of later deals will count once all tables have played those")
