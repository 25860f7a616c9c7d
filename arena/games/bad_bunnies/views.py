"""Between the state of Bad Bunnies and what one seat sees of it."""

from collections import Counter
from functools import cache
from random import Random

from arena.games.bad_bunnies import rules
from arena.games.bad_bunnies.moves import DITCH, KEEP, PASS, PLAYS, Call, Play
from arena.games.chance import Chance
from arena.wire.bad_bunnies.v1 import bad_bunnies_pb2 as pb

_CALLS = {
    Call.NONE: pb.CALL_UNSPECIFIED,
    Call.HIGHER: pb.CALL_HIGHER,
    Call.LOWER: pb.CALL_LOWER,
    Call.DOUBLE: pb.CALL_DOUBLE,
}
CALLS_FROM_WIRE = {sent: call for call, sent in _CALLS.items()}
_PHASES = {
    rules.Phase.PLAY: pb.PHASE_PLAY,
    rules.Phase.KEEP_OR_DITCH: pb.PHASE_KEEP_OR_DITCH,
    rules.Phase.OVER: pb.PHASE_OVER,
}
_ACTIONS = {
    PASS: pb.Action(kind=pb.ACTION_KIND_PASS),
    KEEP: pb.Action(kind=pb.ACTION_KIND_KEEP),
    DITCH: pb.Action(kind=pb.ACTION_KIND_DITCH),
} | {
    label: pb.Action(kind=pb.ACTION_KIND_PLAY, card=play.card, call=_CALLS[play.call])
    for label, play in PLAYS.items()
}


def view_of(state: rules.BunniesState, seat: int, since: int) -> pb.View:
    return pb.View(
        seat=seat,
        options=_options(state.options),
        round=state.round,
        phase=_PHASES[state.phase],
        hand=state.hand(seat),
        scores=state.points,
        hand_sizes=[len(held) for held in state.held],
        passed=state.passed,
        pile=state.pile,
        call=_CALLS[state.top.call if state.top else Call.NONE],
        leader=state.leader,
        actions=[_ACTIONS[label] for label in state.legal()] if seat == state.seat else [],
        events=[_event(event, seat) for event in state.events[since:]],
    )


@cache
def _options(options: rules.Options) -> pb.Options:
    return pb.Options(
        hand_size=options.hand_size,
        target_score=options.target_score,
        card_counts=options.card_counts,
    )


@cache
def _played(seat: int, play: Play) -> pb.Event:
    return pb.Event(played=pb.Played(seat=seat, card=play.card, call=_CALLS[play.call]))


def _event(event: rules.Event, viewer: int) -> pb.Event:
    match event:
        case rules.Played(seat, play):
            return _played(seat, play)
        case rules.Passed(seat):
            return pb.Event(passed=pb.Passed(seat=seat))
        case rules.RoundScored(seat, points):
            return pb.Event(round_scored=pb.RoundScored(seat=seat, points=points))
        case rules.HandsChosen(kept, ditched):
            return pb.Event(hands_chosen=pb.HandsChosen(kept=kept, ditched=ditched))
        case rules.RoundStarted(number, opener, hands):
            started = pb.RoundStarted(round=number, opener=opener, hand=hands[viewer])
            return pb.Event(round_started=started)


def state_from(view: pb.View, rng: Random) -> rules.BunniesState:
    """Deals the other hands from the cards that the seat has not seen in this round."""
    sent = view.options
    options = rules.Options(sent.hand_size, sent.target_score, tuple(sent.card_counts))
    state = rules.BunniesState(len(view.scores), options, Chance(rng.randbytes(16)))
    own = _ids(state.pack, list(view.hand))
    seen = set(_ids(state.pack, [*view.hand, *view.pile]))
    unseen = [card_id for card_id in range(len(state.pack)) if card_id not in seen]
    dealt = rng.sample(unseen, sum(view.hand_sizes) - len(own))
    state.held = [
        own if seat == view.seat else sorted(dealt.pop() for _ in range(size))
        for seat, size in enumerate(view.hand_sizes)
    ]
    state.seat = view.seat
    state.points = list(view.scores)
    state.round = view.round
    state.passed = list(view.passed)
    state.pile = list(view.pile)
    state.top = Play(view.pile[-1], CALLS_FROM_WIRE[view.call]) if view.pile else None
    state.leader = view.leader
    if view.phase == pb.PHASE_KEEP_OR_DITCH:
        state.phase = rules.Phase.KEEP_OR_DITCH
        state.keeps = {seat: rng.random() < 0.5 for seat in range(view.seat) if state.held[seat]}
    return state


def _ids(pack: tuple[int, ...], values: list[int]) -> list[int]:
    """The lowest ids that have these values."""
    copies = Counter(values)
    return [pack.index(value) + copy for value in sorted(copies) for copy in range(copies[value])]
