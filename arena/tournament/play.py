"""A tournament, from its file to its ranking."""

from collections.abc import Callable, Collection, Iterable, Mapping, Sequence
from contextlib import ExitStack, closing
from dataclasses import replace
from pathlib import Path
from time import monotonic

from arena.execution.jobs import Setup
from arena.execution.local import LocalWorkers
from arena.hosting.build_step import BuildError
from arena.hosting.builder import Builder
from arena.hosting.bundle import Bundle, digest_of
from arena.hosting.cache import cache_root
from arena.hosting.protection import use_sandbox
from arena.hosting.spec import BotSpec, Hosting
from arena.hosting.workspace import sweep_all, temporary_workspace
from arena.model.listener import Listener
from arena.model.text import counted
from arena.store.database import store_files
from arena.store.records import Ban, Protection
from arena.store.writer import RunWriter, locked
from arena.tournament.admission import admit, define, names_to_replace
from arena.tournament.entrants import Broken, Entrant, find_entrants
from arena.tournament.file import TournamentFile
from arena.tournament.plan import worker_count
from arena.tournament.ranking import Ranking, rank_and_remember
from arena.tournament.sitting import Sitting
from arena.tournament.time_limit import play_until

WARM_PROCESSES = 64

Steer = Callable[[RunWriter], Iterable[range]]
"""Gives passes in place of the schedule's. Each is stored before the next is asked for."""


def play_tournament(
    file: TournamentFile,
    out: Path,
    listener: Listener,
    *,
    fresh: bool = False,
    replacing: Collection[str] = (),
    seconds: float | None = None,
    steer: Steer | None = None,
) -> Ranking:
    deadline = None if seconds is None else monotonic() + seconds
    owner = digest_of(str(out.resolve()))[:8]
    secrets = [file.path, out, *store_files(out), cache_root()]
    secrets += [file.beside(file.keys.submissions)] if file.keys.submissions else []
    hidden = tuple(path.resolve() for path in secrets)
    with ExitStack() as stack, ExitStack() as unpacked:
        scratch = unpacked.enter_context(temporary_workspace(owner))
        entrants = find_entrants(file, hidden, scratch, listener)
        replaced = names_to_replace(replacing, entrants)
        wanted = define(file, entrants, listener)
        sandboxed = use_sandbox(file.keys.sandbox, listener)
        folder = stack.enter_context(locked(out))
        sweep_all(owner, sparing=scratch)
        if fresh and folder.has_store:
            listener.note(f"The old run is set aside in {folder.set_aside()}")
        if not folder.has_store:
            folder.create(wanted)
        run = stack.enter_context(folder.open())
        admit(run, file, wanted, entrants, replaced, listener)
        run.commit()
        if steer is None:
            _announce(run, listener)
        specs = _prepare(run, entrants, Builder(file.keys.build, sandboxed, listener, hidden))
        unpacked.close()
        protection = _protection(sandboxed, entrants, listener)
        workers = _workers(run, file, specs, sandboxed, owner)
        _play(run, workers, protection, deadline, steer, listener)
        return rank_and_remember(run)


def _announce(run: RunWriter, listener: Listener) -> None:
    schedule = run.schedule()
    stored = f", {run.game_count:,} of them stored already" if run.game_count else ""
    listener.note(
        f"{run.definition.rules().game.title}: {len(run.bots)} bots, {schedule.players} seats, "
        f"{schedule.kind}, {counted(schedule.game_count, 'game')}{stored}"
    )
    if run.definition.commitment:
        listener.note(f"Seed commitment: sha256:{run.definition.commitment}")


def _prepare(run: RunWriter, entrants: Sequence[Entrant], builder: Builder) -> dict[str, BotSpec]:
    """Builds what needs it. A bot that was out for its build is back in once that succeeds."""
    specs = {}
    for entrant in entrants:
        name, source = entrant.name, entrant.source
        ban = run.bots[name].ban
        if run.closed or (ban and ban.by != "build"):
            continue
        try:
            if isinstance(source, Bundle):
                source = replace(builder.build(name, source), env=entrant.env)
            ban = (
                Ban("build", f"cannot be read: {source.reason}")
                if isinstance(source, Broken)
                else None
            )
        except BuildError as error:
            ban = Ban("build", f"failed to build: {error.reason}", error.output)
        run.put_bot(replace(run.bots[name], ban=ban))
        run.commit()
        if ban:
            builder.listener.warn(f"{name} is disqualified: it {ban.reason}\n{ban.detail}".rstrip())
        elif not isinstance(source, Bundle | Broken):
            specs[name] = source
    return specs


def _protection(sandboxed: bool, entrants: Sequence[Entrant], listener: Listener) -> Protection:
    if not sandboxed:
        return "off"
    if names := [entrant.name for entrant in entrants if entrant.has_network]:
        listener.warn(f"these bots use TCP or an address, so have the network: {', '.join(names)}")
    return "partial" if names else "on"


def _workers(
    run: RunWriter, file: TournamentFile, specs: Mapping[str, BotSpec], sandboxed: bool, owner: str
) -> LocalWorkers:
    rules = file.rules
    count = worker_count(file)
    warm = max(2 * rules.players, min(WARM_PROCESSES // 2, WARM_PROCESSES // count))
    hosting = Hosting(rules.game_id, rules.clock.start_ms / 1000, file.keys.limits, sandboxed)
    return LocalWorkers(Setup(rules, run.dealer(), specs, hosting, warm), count, owner)


def _play(
    run: RunWriter,
    workers: LocalWorkers,
    protection: Protection,
    deadline: float | None,
    steer: Steer | None,
    listener: Listener,
) -> None:
    schedule = run.schedule()
    if run.closed and run.horizon < schedule.deals:
        return
    run.remember("horizon", None)
    if not run.closed:
        run.retire_games_missed()
    with closing(workers):
        sitting = Sitting(run, workers, protection, listener)
        if steer:
            for numbers in steer(run):
                sitting.play([numbers])
        elif deadline is None:
            sitting.play(schedule.passes())
        elif (deals := play_until(deadline, sitting, schedule)) < schedule.deals:
            run.remember("horizon", deals)
            listener.note(f"Time is up, with every table on {counted(deals, 'deal')}")
            if run.held_back:
                games = counted(run.held_back, "stored game")
                listener.warn(
                    f"{games} of later deals will count once all tables have played those"
                )
        sitting.finish()
