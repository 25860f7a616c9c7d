"""A bot's faults and output, and how its choices differ from stored ones, as lines of text."""

from collections.abc import Iterable, Iterator
from itertools import groupby

from arena.model.errors import InputError
from arena.model.results import Failure, GameRecord, Printed
from arena.model.text import counted, listed, printable
from arena.reports.ranking import describe_failure, quoted
from arena.schedules.seating import record_id
from arena.store.reader import Run
from arena.store.records import StoredBot
from arena.store.rows import size_of_output
from arena.tools.debug import DebugResult, Difference


def log_lines(run: Run, bot: StoredBot, before: int | None = None) -> Iterator[str]:
    """With `before`, only the faults of the games that were stored before that one."""
    if bot.ban:
        yield f"{bot.ban.status.title()}: {bot.ban.reason}"
        yield from quoted(bot.ban.detail).splitlines() if bot.ban.by == "build" else ()
    faults = 0
    for record in run.games(only_with_faults=True, before=before):
        faults += bool(lines := list(fault_lines(record, bot.name)))
        yield from lines
    yield f"{bot.name}: {counted(faults, 'fault')}."
    if before is not None:
        yield "Later faults and the output are held back while one of its deals is being played."
        return
    output = run.output(bot.name)
    cut = _cut(run, output)
    yield f"Output{cut}:" if output or cut else "No output."
    for games, parts in groupby(output, lambda it: sorted(_steps_in(it))):
        yield from [f"In {'games' if games[1:] else 'game'} {listed(games, 3)}:"] if games else []
        yield from _quoted(parts)


def game_log_lines(run: Run, bot: StoredBot, record: GameRecord) -> Iterator[str]:
    game = record_id(record.deal, record.slot.rotation)
    if bot.name not in record.bots:
        raise InputError(
            f"{bot.name} did not play in {game}; {listed([*dict.fromkeys(record.bots)])} did"
        )
    yield from fault_lines(record, bot.name)
    output = run.output(bot.name)
    own = [(part, steps) for part in output if game in (steps := _steps_in(part))]
    for part, steps in own:
        when = "At the end" if steps[game] == "end" else f"Step {steps[game]}"
        others = counted(len(steps) - 1, "other game")
        yield f"{when}, in one request with {others}:" if len(steps) > 1 else f"{when}:"
        yield from _quoted([part])
    if cut := _cut(run, output):
        yield f"Its output in this run was{cut[1:]}, so some of this game's may be missing."
    elif not own:
        yield f"{bot.name} printed nothing in {game}."


def games_with_output(run: Run, bot: StoredBot) -> set[str]:
    return {game for part in run.output(bot.name) for game in _steps_in(part)}


def fault_lines(record: GameRecord, bot: str) -> Iterator[str]:
    for fault in record.outcome.faults:
        if record.bots[fault.seat] == bot:
            game = record_id(record.deal, record.slot.rotation)
            yield f"Game {game}, seat {fault.seat}, step {fault.step}"
            yield f"  {describe_failure(fault.failure)}"
            yield from quoted(fault.failure.last_output()).splitlines()


def _cut(run: Run, output: Iterable[Printed]) -> str:
    limit = run.definition.limits.log_kb
    is_cut = sum(map(size_of_output, output)) >= limit * 1024
    return f", cut at the limit of {limit:,} KB" if is_cut else ""


def _steps_in(part: Printed) -> dict[str, str]:
    return dict(moment.split(":") for moment in part.moments.split())


def _quoted(parts: Iterable[Printed]) -> list[str]:
    text = b"".join(part.text for part in parts).decode(errors="replace")
    return quoted(printable(text)).splitlines()


def debug_lines(result: DebugResult, *, as_list: bool) -> Iterator[str]:
    yield from _quoted(result.output)
    turns = counted(result.alike, "turn")
    if not result.differences:
        yield f"The bot chose as stored in all {turns}."
    elif as_list:
        for it in result.differences:
            yield f"Game {it.game}, step {it.step}: {it.stored or 'a forfeit'}, now {_now(it)}"
        games = len({it.game for it in result.differences})
        differences = counted(len(result.differences), "difference")
        yield f"{differences} in {games:,} of {counted(result.games, 'game')}, and {turns} alike."
    else:
        (first,) = result.differences
        yield f"After {turns} alike, the first difference is at step {first.step}:"
        yield f"  legal:  {', '.join(first.legal) or 'no labels'}"
        yield f"  stored: {first.stored or 'a forfeit'}"
        yield f"  now:    {_now(first)}"


def _now(difference: Difference) -> str:
    if isinstance(difference.now, Failure):
        return describe_failure(difference.now)
    return f"{difference.now}  | {difference.note}" if difference.note else difference.now
