"""A stored game as lines of text."""

from collections.abc import Iterable, Iterator
from typing import Any

from arena.games.interface.game import Observer
from arena.games.rules import Rules
from arena.model.results import GameRecord
from arena.referee.replay import Replay, Step, early_end
from arena.reports.narration import open_events, seating, with_names
from arena.reports.ranking import describe_failure
from arena.schedules.seating import record_id


def replay_lines(rules: Rules, record: GameRecord, seat: int | None) -> Iterator[str]:
    """As `seat` saw the game; for None, with all hands open."""
    seats = seating(rules, record.bots)
    yield f"{rules.game.title}, game {record_id(record.deal, record.slot.rotation)}: {seats}"
    yield ""
    yield from _open_lines(rules, record) if seat is None else _seat_lines(rules, record, seat)
    yield ""
    yield from result_lines(rules, record)


def result_lines(rules: Rules, record: GameRecord) -> Iterator[str]:
    outcome = record.outcome
    if reason := early_end(rules, record):
        yield reason
    notes = dict.fromkeys(outcome.absent, "; out of the run, so the substitute played")
    for fault in outcome.faults:
        notes[fault.seat] = f"; forfeited at step {fault.step}, {describe_failure(fault.failure)}"
    for at in sorted(range(len(record.bots)), key=outcome.places.__getitem__):
        score = f"{outcome.scores[at]:g}{notes.get(at, '')}"
        yield f"place {outcome.places[at]}: {record.bots[at]} (seat {at}), score {score}"
    if meaning := rules.game.score_meaning:
        yield f"A score is {meaning}."


def _open_lines(rules: Rules, record: GameRecord) -> Iterator[str]:
    replay, game = Replay(rules, record), rules.game
    observer, width = Observer(game, replay.state, rules.players), max(map(len, record.bots))
    scores = list(replay.state.scores())
    last_move: Step | None = None

    def news() -> Iterator[str]:
        """Tells what the last move has led to, and shows the board if there is one."""
        nonlocal scores
        narrated = [game.narrate(observer.view(seat)) for seat in range(rules.players)]
        told, standings = [it[:-1] for it in narrated], {it[-1] for it in narrated}
        events = [
            it for it in open_events(told) if not (last_move and _only_repeats(it, last_move))
        ]
        names = _movers(rules, record, last_move.number if last_move else -1)
        yield from _indented(with_names(event, names) for event in events)
        boards = [it for it in map(_plain, game.reveal(replay.state).values()) if "\n" in it]
        shared = [it for it in standings if len(standings) == 1 and it.count("\n") > 1]
        yield from _indented(boards or shared)
        if scores != (scores := list(replay.state.scores())):
            standing = (f"{bot} {it:g}" for bot, it in zip(record.bots, scores, strict=True))
            yield from _indented([f"scores: {', '.join(standing)}"])

    for step in replay.all_steps():
        is_first = not replay.state.is_within_step
        yield from news() if is_first else ()
        facts = {key: _plain(it) for key, it in game.reveal(replay.state).items() if is_first}
        state = "; ".join(
            f"{it.replace('_', ' ')} {facts[it]}" for it in facts if "\n" not in facts[it]
        )
        who = f"{record.bots[step.seat]:<{width}}"
        yield f"{step.number if is_first else '+':>4}  {who}  {_move(step):<20}  {state}".rstrip()
        yield from _note(record, step)
        yield from _indented([_others(step)] if step.action is None else [])
        last_move = step
    yield from () if replay.state.is_within_step else news()
    yield from _indented([game.end_reason(replay.state)] if replay.state.seat is None else [])


def _movers(rules: Rules, record: GameRecord, step: int) -> list[str]:
    """Names whoever played each seat at this step."""
    out = {rules.team_of[fault.seat] for fault in record.outcome.faults if fault.step <= step}
    return [
        f"the substitute for {bot}"
        if seat in record.outcome.absent or rules.team_of[seat] in out
        else bot
        for seat, bot in enumerate(record.bots)
    ]


def _only_repeats(event: str, step: Step) -> bool:
    """Whether an event says no more than the label does, as "seat 0 lays TD" for "lay TD"."""
    words, label = event.split(), (step.action or "").split()
    if words[:2] != ["seat", str(step.seat)] or not (label and words[2:]):
        return False
    return words[3:] == label or (words[2].startswith(label[0]) and words[3:] == label[1:])


def _note(record: GameRecord, step: Step) -> Iterator[str]:
    if note := record.note_at(step.seat, step.number):
        yield from (f"      | {line}" for line in note.splitlines())


def _indented(texts: Iterable[str]) -> Iterator[str]:
    return (f"      {line}".rstrip() for text in texts for line in text.splitlines())


def _plain(value: Any) -> str:
    if not isinstance(value, list):
        return str(value)
    nested = any(isinstance(item, list) for item in value)
    return (" | " if nested else " ").join(map(_plain, value)) or "-"


def _move(step: Step) -> str:
    if step.action is None:
        return "(forfeits)"
    return step.action if step.by == "bot" else f"{step.action} ({step.by})"


def _others(step: Step) -> str:
    return f"of: {', '.join(step.legal)}" if step.legal else ""


def _seat_lines(rules: Rules, record: GameRecord, seat: int) -> Iterator[str]:
    replay = Replay(rules, record)
    observer = Observer(rules.game, replay.state, rules.players)

    def told() -> Iterator[str]:
        *events, standing = rules.game.narrate(observer.view(seat))
        return _indented([*(with_names(event, record.bots) for event in events), standing])

    for step in replay.all_steps():
        if step.seat == seat and step.by != "forced":
            yield from told()
            yield f"{step.number:4}  > {_move(step)}   {_others(step)}".rstrip()
            yield from _note(record, step)
    yield from told()
