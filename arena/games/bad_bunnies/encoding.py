"""Bad Bunnies as numbers. docs/encodings.md promises each of them."""

from collections.abc import Sequence

from arena.games.encoding import Encoding, Part, from_seat, tally
from arena.wire.bad_bunnies.v1 import bad_bunnies_pb2 as pb

_SEATS = 6
_VALUES = 13
_CALLS = (pb.CALL_HIGHER, pb.CALL_LOWER, pb.CALL_DOUBLE)
_JOKER_CALLS = {1: (pb.CALL_UNSPECIFIED, pb.CALL_DOUBLE), 7: (pb.CALL_HIGHER, pb.CALL_LOWER)}
_ACTIONS = [
    (pb.ACTION_KIND_PASS, 0, pb.CALL_UNSPECIFIED),
    (pb.ACTION_KIND_KEEP, 0, pb.CALL_UNSPECIFIED),
    (pb.ACTION_KIND_DITCH, 0, pb.CALL_UNSPECIFIED),
    *(
        (pb.ACTION_KIND_PLAY, card, call)
        for card in range(1, _VALUES + 1)
        for call in _JOKER_CALLS.get(card, _CALLS)
    ),
]
_NUMBERS = {action: number for number, action in enumerate(_ACTIONS)}


class BunniesEncoding(Encoding[pb.View]):
    view_type = pb.View

    def parts(self, view: pb.View) -> list[Part]:
        hand_size, target = view.options.hand_size, view.options.target_score
        seats, most_cards = range(len(view.scores)), _SEATS * hand_size
        pile = [card - 1 for card in view.pile]
        choices = [it.hands_chosen for it in view.events if it.HasField("hands_chosen")]
        last_choice = choices[-1] if choices else pb.HandsChosen()

        def by_seat(values: Sequence[float], high: float = 1) -> Part:
            return Part(from_seat(view.seat, values, _SEATS), high)

        return [
            Part(tally(_VALUES, [card - 1 for card in view.hand]), hand_size),
            Part(tally(_VALUES, pile), most_cards),
            Part(tally(_VALUES, pile[-1:])),
            Part([view.call == call for call in _CALLS]),
            Part([view.phase == pb.PHASE_PLAY, view.phase == pb.PHASE_KEEP_OR_DITCH]),
            Part([len(pile) / hand_size], _SEATS),
            by_seat([1] * len(seats)),
            by_seat([score / target for score in view.scores], (target + most_cards) / target),
            by_seat([size / hand_size for size in view.hand_sizes]),
            by_seat(view.passed),
            by_seat([seat == view.leader for seat in seats]),
            by_seat([seat in last_choice.kept for seat in seats]),
            by_seat([seat in last_choice.ditched for seat in seats]),
        ]

    def action_count(self, view: pb.View) -> int:
        return len(_ACTIONS)

    def actions(self, view: pb.View) -> list[int]:
        return [_NUMBERS[action.kind, action.card, action.call] for action in view.actions]
