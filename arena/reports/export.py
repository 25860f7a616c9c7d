"""Games as JSON."""

from dataclasses import asdict
from typing import Any

from arena.model.results import Fault, GameRecord
from arena.referee.game import Rules
from arena.referee.replay import Replay
from arena.schedules.seating import deal_id, game_id


def game_data(record: GameRecord, with_steps: Rules | None = None) -> dict[str, Any]:
    outcome = record.outcome
    data: dict[str, Any] = {
        "id": game_id(record.deal, record.slot.rotation),
        "deal": deal_id(record.deal),
        "rotation": record.slot.rotation,
        "bots": record.bots,
        "scores": outcome.scores,
        "places": outcome.places,
        "faults": [_fault_data(fault) for fault in outcome.faults],
    }
    if outcome.absent:
        data["absent"] = outcome.absent
    if with_steps:
        replay = Replay(with_steps, record)
        data["steps"] = [
            {"seat": step.seat, "action": step.action, "legal": list(step.legal), "by": step.by}
            | with_steps.game.reveal(replay.state)
            for step in replay.steps()
        ]
    return data


def _fault_data(fault: Fault) -> dict[str, Any]:
    failure = fault.failure
    timing = asdict(failure.timing) if failure.timing else {}
    data = {"seat": fault.seat, "kind": failure.kind, "step": fault.step, "reason": failure.reason}
    return data | {key: round(value, 1) for key, value in timing.items()}
