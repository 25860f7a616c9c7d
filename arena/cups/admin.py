"""What an organiser does to a cup as a whole: taking a bot out, revealing and verifying."""

from collections.abc import Callable, Iterator
from contextlib import ExitStack
from pathlib import Path

from arena.cups.record import Cup, changing, read_cup, write_cup
from arena.cups.result import CupResult, open_runs, rank_cup, result_of
from arena.model.errors import InputError, suggestion
from arena.model.names import same_name
from arena.results.ranking import rank_and_cache
from arena.results.verify import Verified, verify_commitment, verify_run
from arena.results.verify_table import AuditError
from arena.store.copies import new_folder
from arena.store.public_copy import aliases_for, write_public_copy
from arena.store.reader import Run
from arena.store.records import Ban
from arena.store.writer import write_run
from arena.tournament.admin import reveal_seed, unplayed


def set_ban(folder: Path, typed: str, ban: Ban | None) -> CupResult:
    """Puts a bot out of all its events, or without a ban lets it back into them."""
    with changing(folder) as cup, ExitStack() as stack:
        runs = [stack.enter_context(write_run(it)) for it in cup.runs_in(folder).values()]
        names = {name for run in runs for name in run.bots}
        if not (name := next((it for it in names if same_name(it, typed)), None)):
            raise InputError(f"{folder}: has no bot '{typed}'; {suggestion(typed, names)}")
        runs = [run for run in runs if name in run.bots and (ban or run.bots[name].ban)]
        if not runs:
            raise InputError(f"{folder}: {typed} is not disqualified or withdrawn")
        for run in runs:
            run.ban(name, ban) if ban else run.pardon(name)
            rank_and_cache(run)
    return rank_cup(folder)


def reveal_cup(folder: Path, confirm: Callable[[str], None] = lambda loss: None) -> str:
    """Closes every event before it returns the seed, from which all of theirs follow."""
    with changing(folder) as cup:
        with open_runs(cup, folder) as runs:
            losses = [f"{name} {loss}" for name, run in runs.items() if (loss := unplayed(run))]
            result = result_of(cup, runs)
        if result.can_play_off and not result.is_playoff_current:
            losses.append("its playoff is still to be drawn, and could never be played")
        if losses:
            confirm(f"{folder}: {losses[0]}")
        for run in reversed(cup.runs_in(folder).values()):
            reveal_seed(run)
        return cup.seed


def write_public_cup(folder: Path, out: Path) -> dict[str, str]:
    """Returns the name in the copy of each student's bot."""
    cup = read_cup(folder)
    with open_runs(cup, folder) as runs:
        aliases = aliases_for(runs.values())
    with new_folder(out) as draft:
        for run in cup.runs_in(folder).values():
            write_public_copy(run, draft / run.name, aliases)
        write_cup(cup, draft, 0o644)
    return aliases


def verify_cup(folder: Path, published: str | None) -> Iterator[tuple[str, Run, Verified]]:
    cup = read_cup(folder)
    verify_commitment(folder, cup.seed, cup.commitment, published)
    # With its commitment deleted, a secret seed would pass for a typed one, which covers no rule.
    if (cup.commitment or published) and not cup.seed.endswith(f"-{cup.rule.digest}"):
        raise AuditError(f"{folder}: the events or their weights are not those of the commitment")
    with open_runs(cup, folder) as runs:
        for name, run in runs.items():
            _check_belongs(cup, name, run)
        for name, run in runs.items():
            yield name, run, verify_run(run)


def _check_belongs(cup: Cup, name: str, run: Run) -> None:
    definition = run.definition
    if definition.seed != cup.seed_of(run.folder.name):
        raise AuditError(f"{run.folder}: its seed is not the one that the cup's seed gives")
    events = {it.name: it for it in cup.rule.events}
    rule = events.get(name) or events.get(cup.rule.playoff_event or "")
    stored = (definition.game, definition.players, definition.objective)
    if rule is None or stored != (rule.game, rule.players, rule.objective):
        raise AuditError(f"{run.folder}: its game, seats or objective are not those of the cup")
