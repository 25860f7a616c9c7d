"""Between the state of Bad Bunnies and what one seat sees of it."""

from collections import Counter
from random import Random

from arena.games.bad_bunnies import rules
from arena.games.bad_bunnies.moves import DITCH, KEEP, PASS, PLAYS, Call, Play
from arena.games.interface.chance import Chance
from arena.games.packing import field_heads, serialised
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
    label: pb.View(actions=[action]).SerializeToString()
    for label, action in [
        (PASS, pb.Action(kind=pb.ACTION_KIND_PASS)),
        (KEEP, pb.Action(kind=pb.ACTION_KIND_KEEP)),
        (DITCH, pb.Action(kind=pb.ACTION_KIND_DITCH)),
        *(
            (label, pb.Action(kind=pb.ACTION_KIND_PLAY, card=play.card, call=_CALLS[play.call]))
            for label, play in PLAYS.items()
        ),
    ]
}
_HAND_HEADS, _PILE_HEADS = field_heads(pb.View, "hand"), field_heads(pb.View, "pile")


def packed_view(state: rules.BunniesState, seat: int, since: int) -> bytes:
    options, top, hand = state.options, state.top, state.hand(seat)
    parts = [
        _OPTIONS[options.hand_size, options.target_score, options.card_counts],
        _ROUNDS[state.round,],
        _SCORES[*state.points,],
        _TABLES[seat, state.phase, state.leader, top and top.call, *state.passed],
        _HAND_SIZES[*map(len, state.held)],
        # A card's value is below 128, so it is its own encoding.
        _HAND_HEADS[len(hand)],
        bytes(hand),
        _PILE_HEADS[len(state.pile)],
        bytes(state.pile),
    ]
    if seat == state.seat:
        parts += map(_ACTIONS.__getitem__, state.legal())
    for event in state.events[since:]:
        if type(event) is rules.RoundStarted:
            parts.append(_round_started(event.round, event.opener, event.hands[seat]))
        else:
            parts.append(_OPEN_EVENTS[type(event), event])
    return b"".join(parts)


def _options(hand_size: int, target_score: int, card_counts: tuple[int, ...]) -> pb.View:
    sent = pb.Options(hand_size=hand_size, target_score=target_score, card_counts=card_counts)
    return pb.View(options=sent)


def _table(seat: int, phase: rules.Phase, leader: int, call: Call | None, *passed: bool) -> pb.View:
    sent = _CALLS[call or Call.NONE]
    return pb.View(seat=seat, phase=_PHASES[phase], leader=leader, call=sent, passed=passed)


def _round_started(number: int, opener: int, hand: list[int]) -> bytes:
    started = _ROUND_STARTS[number, opener] + _STARTING_HAND_HEADS[len(hand)] + bytes(hand)
    event = _ROUND_STARTED_HEADS[len(started)] + started
    return _EVENT_HEADS[len(event)] + event


def _open_event(kind: type, event: rules.OpenEvent) -> pb.View:
    """Events of two kinds can be equal as tuples, so the kind is part of what they are kept by."""
    match event:
        case rules.Played(seat, play):
            sent = pb.Event(played=pb.Played(seat=seat, card=play.card, call=_CALLS[play.call]))
        case rules.Passed(seat):
            sent = pb.Event(passed=pb.Passed(seat=seat))
        case rules.RoundScored(seat, points):
            sent = pb.Event(round_scored=pb.RoundScored(seat=seat, points=points))
        case rules.HandsChosen(keepers, ditchers):
            sent = pb.Event(hands_chosen=pb.HandsChosen(kept=keepers, ditched=ditchers))
    return pb.View(events=[sent])


_OPTIONS = serialised(_options)
_TABLES = serialised(_table)
_OPEN_EVENTS = serialised(_open_event)
_ROUNDS = serialised(lambda number: pb.View(round=number))
_SCORES = serialised(lambda *points: pb.View(scores=points))
_HAND_SIZES = serialised(lambda *sizes: pb.View(hand_sizes=sizes))
_ROUND_STARTS = serialised(lambda number, opener: pb.RoundStarted(round=number, opener=opener))
_STARTING_HAND_HEADS = field_heads(pb.RoundStarted, "hand")
_ROUND_STARTED_HEADS = field_heads(pb.Event, "round_started")
_EVENT_HEADS = field_heads(pb.View, "events")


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
