"""Games as JSON or CSV."""

import json
from collections.abc import Iterator
from dataclasses import asdict
from typing import Any

from google.protobuf.json_format import MessageToDict

from arena.games.guards.game import is_simultaneous
from arena.games.rules import Rules
from arena.model.results import Fault, GameRecord
from arena.referee.replay import Replay, Step
from arena.reports.ranking import spreadsheet_text
from arena.reports.seats import SeatRow, seat_rows
from arena.schedules.seating import deal_id, record_id
from arena.store.reader import Run
from arena.wire.v1.bot_pb2 import Turn


def json_lines(run: Run, *, steps: bool, views: bool) -> Iterator[str]:
    rules = run.definition.rules() if steps or views else None
    for record in run.games():
        data = game_data(record, rules if steps else None)
        yield json.dumps(data | views_data(record, rules) if views and rules else data)


def csv_lines(run: Run) -> Iterator[str]:
    yield spreadsheet_text([SeatRow._fields])
    yield from (spreadsheet_text([row]) for row in seat_rows(run))


def game_data(record: GameRecord, with_steps: Rules | None = None) -> dict[str, Any]:
    outcome = record.outcome
    data: dict[str, Any] = {
        "id": record_id(record.deal, record.slot.rotation),
        "deal": deal_id(record.deal),
        "rotation": record.slot.rotation,
        "bots": record.bots,
        "scores": outcome.scores,
        "places": outcome.places,
        "faults": [_fault_data(fault) for fault in outcome.faults],
    }
    if outcome.absent:
        data["absent"] = outcome.absent
    if outcome.position:
        data["position"] = outcome.position
    if outcome.verdict:
        data["adjudicated"] = True
    if with_steps:
        replay = Replay(with_steps, record)
        steps = [(it, with_steps.game.reveal(replay.state)) for it in replay.steps()]
        data["steps"] = [
            {"seat": step.seat, "action": _action(step), "legal": list(step.legal), "by": step.by}
            | facts
            | ({"step": step.number} if is_simultaneous(replay.state) else {})
            | ({"note": note} if (note := record.note_at(step.seat, step.number)) else {})
            for step, facts in steps
        ]
        if replay.game.is_cut_off:
            data["cut_off"] = True
    return data


def _action(step: Step) -> Any:
    """Returns the label, or an open action as the JSON value that it is."""
    return json.loads(step.chosen) if isinstance(step.chosen, str) else step.action


def views_data(record: GameRecord, rules: Rules) -> dict[str, Any]:
    """The keys that `--views` adds to a game."""
    replay = Replay(rules, record)
    game, view_type = replay.game, rules.game.view_type

    def as_json(packed: bytes) -> dict[str, Any]:
        return MessageToDict(
            view_type.FromString(packed),
            always_print_fields_with_no_presence=True,
            preserving_proto_field_name=True,
        )

    turns = []
    for step in replay.turns():
        game.fill_turn(turn := Turn())
        turns.append(
            {
                "step": game.step,
                "seat": turn.seat,
                "legal": list(turn.legal),
                "action": _action(step),
                "view": as_json(turn.view.value),
            }
        )
    endings = map(game.ending, range(rules.players))
    last_views = [None if it.seat in it.forfeited else as_json(it.view.value) for it in endings]
    return {"turns": turns, "last_views": last_views}


def _fault_data(fault: Fault) -> dict[str, Any]:
    failure = fault.failure
    timing = asdict(failure.timing) if failure.timing else {}
    data = {"seat": fault.seat, "kind": failure.kind, "step": fault.step, "reason": failure.reason}
    data |= {"action": failure.action} if failure.action else {}
    return data | {key: round(value, 1) for key, value in timing.items()}
