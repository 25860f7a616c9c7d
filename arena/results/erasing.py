"""Erasing a bot from a run, so that the others' figures stay as they were."""

from dataclasses import replace
from typing import TypeVar

from arena.results.aggregate import METHOD, Aggregate, bans_in, basis_of
from arena.results.stored import is_closed
from arena.store.writer import RunWriter

T = TypeVar("T")


def erase_bot(run: RunWriter, name: str, alias: str) -> None:
    """A closed run keeps its tables, under the new name. The caller commits."""
    latest = run.cached_aggregate(Aggregate)
    is_held = latest is not None and is_closed(run, latest.first or latest)
    tables = [it for it in (latest.first, latest) if it] if latest and is_held else []
    # A table of today's method is worked out again, as the names decide the order of equals.
    is_kept = [
        it.method != METHOD and it.basis == basis_of(run, bans_in(it.basis)) for it in tables
    ]
    run.erase(name, alias)
    result = None
    for table, keeps in zip(tables, is_kept, strict=True):
        banned = {alias if it == name else it for it in bans_in(table.basis)}
        only_bans = ascii(([(bot, 0, True) for bot in sorted(banned)],))
        basis = basis_of(run, banned) if keeps else only_bans
        result = replace(_renamed(table, name, alias), basis=basis, first=result)
    run.cache_aggregate(result)


def _renamed(table: Aggregate, name: str, alias: str) -> Aggregate:
    def new(bot: str) -> str:
        return alias if bot == name else bot

    def by_pair(figures: dict[str, dict[str, T]]) -> dict[str, dict[str, T]]:
        return {new(bot): {new(it): row[it] for it in row} for bot, row in figures.items()}

    return replace(
        table,
        lines=[replace(line, bot=new(line.bot)) for line in table.lines],
        bracket=table.bracket and table.bracket.renamed(new),
        head_to_head=by_pair(table.head_to_head),
        scores_against=by_pair(table.scores_against),
        repeating={new(bot): list(map(new, rivals)) for bot, rivals in table.repeating.items()},
    )
