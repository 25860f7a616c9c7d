"""Games in their own notation, such as PGN."""

from collections.abc import Iterator
from typing import Literal

from arena.games.interface.notation import WrittenGame, WrittenMove
from arena.games.rules import Rules
from arena.model.errors import InputError
from arena.model.results import FaultKind, GameRecord
from arena.referee.replay import Replay, early_end
from arena.reports.site.wording import failure_in_words
from arena.schedules.seating import record_id
from arena.store.reader import Run


def written_games(run: Run, name: str) -> Iterator[str]:
    rules = run.definition.rules()
    if (notation := rules.game.notation) is None or notation.name.lower() != name:
        own = f", {notation.name}" if notation else ""
        cause = f"{rules.game_id} has no format '{name}'; choose from jsonl{own} or csv"
        raise InputError(cause, about="format")
    event = run.definition.title or rules.game.title
    for number, record in enumerate(run.games(), 1):
        yield notation.write(_written(rules, record, event, number), rules.options)


def _written(rules: Rules, record: GameRecord, event: str, number: int) -> WrittenGame:
    replay, outcome = Replay(rules, record), record.outcome
    times = list(map(iter, outcome.move_times))
    moves = [
        WrittenMove(
            step.action or "",
            step.by == "opening",
            next(times[step.seat], None) if step.by == "bot" else None,
            record.note_at(step.seat, step.number) or "",
        )
        for step in replay.steps()
    ]
    ending: Literal["rules", "adjudication", "timeout", "fault"]
    if outcome.faults:
        fault = outcome.faults[0]
        ending = "timeout" if fault.failure.kind is FaultKind.TIMEOUT else "fault"
        reason = f"{record.bots[fault.seat]} {failure_in_words(fault.failure)}."
    elif reason := early_end(rules, record):
        ending = "adjudication"
    else:
        ending, reason = "rules", rules.game.end_reason(replay.state)
    start, game_id = (
        rules.start(record.deal, outcome.position),
        record_id(record.deal, record.slot.rotation),
    )
    return WrittenGame(
        event, number, game_id, record.bots, outcome.places, start, moves, ending, reason
    )
