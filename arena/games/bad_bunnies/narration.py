"""A view of Bad Bunnies, in words."""

from collections.abc import Iterable

from arena.games.bad_bunnies.moves import Play
from arena.games.bad_bunnies.views import CALLS_FROM_WIRE
from arena.model.text import counted
from arena.wire.bad_bunnies.v1 import bad_bunnies_pb2 as pb


def narrate(view: pb.View) -> list[str]:
    standing = (
        f"hand {_list(view.hand)}; cards {_list(view.hand_sizes)}; scores {_list(view.scores)}"
    )
    return [*(line for event in view.events for line in _event(event)), standing]


def _list(numbers: Iterable[int]) -> str:
    return " ".join(map(str, numbers)) or "none"


def _event(event: pb.Event) -> list[str]:
    match event.WhichOneof("kind"):
        case "round_started":
            started = event.round_started
            return [f"round {started.round + 1} starts", f"the hand is {_list(started.hand)}"]
        case "played":
            play = Play(event.played.card, CALLS_FROM_WIRE[event.played.call])
            return [f"seat {event.played.seat} plays {play.label}"]
        case "passed":
            return [f"seat {event.passed.seat} passes"]
        case "round_scored":
            scored = event.round_scored
            return [f"seat {scored.seat} scores {counted(scored.points, 'point')}"]
        case _:
            chosen = event.hands_chosen
            verbs = dict.fromkeys(chosen.kept, "keeps") | dict.fromkeys(chosen.ditched, "ditches")
            return [", ".join(f"seat {seat} {verbs[seat]}" for seat in sorted(verbs))] * bool(verbs)
