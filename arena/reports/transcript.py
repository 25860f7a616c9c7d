"""A stored game, or a bot's faults and output, as lines of text."""

from collections.abc import Iterable, Iterator
from typing import Any

from arena.games.interface import Observer
from arena.games.rules import Rules
from arena.model.results import Failure, GameRecord
from arena.model.text import counted, printable
from arena.referee.replay import Replay, Step
from arena.reports.ranking import describe_failure, quoted
from arena.schedules.seating import record_id
from arena.store.reader import Run
from arena.store.records import StoredBot
from arena.tools.debug import DebugResult


def replay_lines(rules: Rules, record: GameRecord, seat: int | None) -> Iterator[str]:
    """As `seat` saw the game; for None, with all hands open."""
    seats = ", ".join(f"seat {at} {bot}" for at, bot in enumerate(record.bots))
    yield f"{rules.game.title}, game {record_id(record.deal, record.slot.rotation)}: {seats}"
    yield ""
    yield from _open_lines(rules, record) if seat is None else _seat_lines(rules, record, seat)
    yield ""
    outcome = record.outcome
    notes = dict.fromkeys(outcome.absent, "; disqualified, so the substitute played")
    for fault in outcome.faults:
        notes[fault.seat] = f"; forfeited at step {fault.step}, {describe_failure(fault.failure)}"
    for at in sorted(range(len(record.bots)), key=outcome.places.__getitem__):
        score = f"{outcome.scores[at]:g}{notes.get(at, '')}"
        yield f"place {outcome.places[at]}: {record.bots[at]} (seat {at}), score {score}"


def _open_lines(rules: Rules, record: GameRecord) -> Iterator[str]:
    replay = Replay(rules, record)
    for step in replay.steps():
        facts = {key: _plain(it) for key, it in rules.game.reveal(replay.state).items()}
        boards = {key: text for key, text in facts.items() if "\n" in text}
        yield from _indented(boards.values())
        state = "; ".join(f"{it.replace('_', ' ')} {facts[it]}" for it in facts if it not in boards)
        yield f"{step.number:4}  seat {step.seat}  {_move(step):<20}  {state}".rstrip()
    last = map(_plain, rules.game.reveal(replay.state).values())
    yield from _indented(text for text in last if "\n" in text)


def _indented(texts: Iterable[str]) -> Iterator[str]:
    return (f"      {line}".rstrip() for text in texts for line in text.splitlines())


def _plain(value: Any) -> str:
    if not isinstance(value, list):
        return str(value)
    nested = any(isinstance(item, list) for item in value)
    return (" | " if nested else " ").join(map(_plain, value)) or "-"


def _move(step: Step) -> str:
    return f"{step.action}" if step.by == "bot" else f"{step.action} ({step.by})"


def _seat_lines(rules: Rules, record: GameRecord, seat: int) -> Iterator[str]:
    replay = Replay(rules, record)
    observer = Observer(rules.game, replay.state, rules.players)
    for step in replay.steps():
        if step.seat == seat and step.by != "forced":
            yield from _indented(rules.game.narrate(observer.view(seat)))
            yield f"{step.number:4}  > {_move(step)}   of: {', '.join(step.legal)}"
    yield from _indented(rules.game.narrate(observer.view(seat)))


def log_lines(run: Run, bot: StoredBot, before: int | None = None) -> Iterator[str]:
    """With `before`, only the faults of the games that were stored before that one."""
    if bot.ban:
        yield f"Disqualified: {bot.ban.reason}"
        yield from quoted(bot.ban.detail).splitlines() if bot.ban.by == "build" else ()
    faults = 0
    for record in run.games(only_with_faults=True, before=before):
        for fault in record.outcome.faults:
            if record.bots[fault.seat] == bot.name:
                faults += 1
                game = record_id(record.deal, record.slot.rotation)
                yield f"Game {game}, seat {fault.seat}, step {fault.step}"
                yield f"  {describe_failure(fault.failure)}"
                yield from quoted(fault.failure.stderr).splitlines()
    yield f"{bot.name}: {counted(faults, 'fault')}."
    if before is not None:
        yield "Later faults and the output are held back while one of its deals is being played."
        return
    output = run.output(bot.name)
    limit = run.definition.limits.log_kb
    cut = f", cut at the limit of {limit:,} KB" if len(output) >= limit * 1024 else ""
    yield f"Output{cut}:" if output or cut else "No output."
    yield from quoted(printable(output.decode(errors="replace"))).splitlines()


def debug_lines(result: DebugResult) -> Iterator[str]:
    yield from quoted(printable(result.output.decode(errors="replace"))).splitlines()
    turns = counted(result.alike, "turn")
    if (difference := result.difference) is None:
        yield f"The bot chose as stored in all {turns}."
        return
    now = difference.now
    yield f"After {turns} alike, the first difference is at step {difference.step}:"
    yield f"  legal:  {', '.join(difference.legal) or 'none'}"
    yield f"  stored: {difference.stored or 'a forfeit'}"
    yield f"  now:    {describe_failure(now) if isinstance(now, Failure) else now}"
