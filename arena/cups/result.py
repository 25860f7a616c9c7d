"""A cup as it stands: its events' rankings, the table over them, and the playoff."""

from collections.abc import Iterator, Mapping
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass
from pathlib import Path

from arena.cups.record import Cup, read_cup
from arena.cups.table import Row, overall
from arena.model.names import PLAYOFF_NAME
from arena.results.ranking import Ranking, rank
from arena.store.reader import Run, read_run


@dataclass(frozen=True)
class CupResult:
    cup: Cup
    events: dict[str, Ranking]
    rows: list[Row]
    is_complete: bool
    """Whether every event has all its games."""
    is_closed: bool
    playoff: Ranking | None
    seeding: tuple[str, ...]
    """That of the playoff as it is stored."""
    replaced: list[str]
    """The bots of the playoff that have had a new version since."""

    @property
    def qualifiers(self) -> tuple[str, ...]:
        """The best bots among those that are rated in the playoff's event."""
        rule = self.cup.rule
        placed = ((it.bot, it.events.get(rule.playoff_event or "")) for it in self.rows)
        return tuple(bot for bot, placing in placed if placing and not placing.ban)[: rule.playoff]

    @property
    def can_play_off(self) -> bool:
        return len(self.qualifiers) >= 2 and not self.is_closed

    @property
    def is_playoff_current(self) -> bool:
        return self.seeding == self.qualifiers and not self.replaced

    def notices(self) -> list[str]:
        """Says what is not final."""
        notices = []
        if unfinished := [name for name, it in self.events.items() if it.missing]:
            notices.append(f"Unfinished: {', '.join(unfinished)}. The points may yet change.")
        if self.playoff and not self.is_playoff_current:
            again = "" if self.is_closed else " Resuming the cup draws it again."
            notices.append(f"The playoff follows an earlier table.{again}")
        elif self.cup.rule.playoff and not self.playoff:
            will = "follows once all the events are finished" if self.can_play_off else ""
            notices.append(f"The playoff {will or 'was not played'}.")
        return notices


@contextmanager
def open_runs(cup: Cup, folder: Path) -> Iterator[dict[str, Run]]:
    with ExitStack() as stack:
        yield {name: stack.enter_context(read_run(it)) for name, it in cup.runs_in(folder).items()}


def result_of(cup: Cup, runs: Mapping[str, Run]) -> CupResult:
    weights = {it.name: it.weight for it in cup.rule.events}
    events = {name: rank(runs[name]) for name in weights}
    playoff = runs.get(PLAYOFF_NAME)
    finalists = playoff.bots if playoff else {}
    latest = event.bots if (event := runs.get(cup.rule.playoff_event or "")) else {}
    return CupResult(
        cup,
        events,
        overall(events, weights),
        is_complete=not any(it.missing for it in events.values()),
        is_closed=all(runs[name].state.closed for name in weights),
        playoff=rank(playoff) if playoff and finalists else None,
        seeding=playoff.definition.ties.seeding if playoff and playoff.definition.ties else (),
        replaced=[
            name
            for name, bot in finalists.items()
            if name in latest
            and latest[name].status != "withdrawn"
            and bot.version != latest[name].version
        ],
    )


def rank_cup(folder: Path) -> CupResult:
    cup = read_cup(folder)
    with open_runs(cup, folder) as runs:
        return result_of(cup, runs)
