"""Between the state of Good Joker Bad Joker and what one seat sees of it."""

from collections.abc import Iterable
from random import Random

from arena.games.good_joker_bad_joker import rules
from arena.games.good_joker_bad_joker.cards import DECK, JOKER, card_of, rank_of, suit_of
from arena.games.interface.chance import Chance
from arena.games.packing import field_heads, serialised
from arena.wire.good_joker_bad_joker.v1 import good_joker_bad_joker_pb2 as pb

_SUITS = [pb.SUIT_CLUBS, pb.SUIT_DIAMONDS, pb.SUIT_HEARTS, pb.SUIT_SPADES]
_CARDS = [pb.Card(rank=rank_of(card) + 1, suit=_SUITS[suit_of(card)]) for card in range(JOKER)]
_CARDS.append(pb.Card(joker=True))
_IN_HAND = [pb.View(hand=[card]).SerializeToString() for card in _CARDS]
_DISCARDED = [pb.View(discards=[card]).SerializeToString() for card in _CARDS]
_DEALT = [pb.Dealt(hand=[card]).SerializeToString() for card in _CARDS]
_FACE_UP = [pb.Dealt(game_card=card).SerializeToString() for card in _CARDS]
_OVER = rules.Phase.OVER
_PHASES = {
    rules.Phase.START: pb.PHASE_START,
    rules.Phase.THROW_DRAWN: pb.PHASE_THROW_DRAWN,
    rules.Phase.LAY: pb.PHASE_LAY,
    rules.Phase.OVER: pb.PHASE_OVER,
}
_PHASES_FROM_WIRE = {sent: phase for phase, sent in _PHASES.items()}
_KINDS = {
    rules.Verb.THROW: pb.ACTION_KIND_THROW,
    rules.Verb.DRAW: pb.ACTION_KIND_DRAW,
    rules.Verb.LAY: pb.ACTION_KIND_LAY,
}
_VERBS = {kind: verb for verb, kind in _KINDS.items()}


def _to_wire(cards: Iterable[int]) -> list[pb.Card]:
    return [_CARDS[card] for card in cards]


def from_wire(cards: Iterable[pb.Card]) -> list[int]:
    return [JOKER if card.joker else card_of(card.rank - 1, card.suit - 1) for card in cards]


def packed_view(state: rules.JokerState, seat: int, since: int) -> bytes:
    to_act, options = seat == state.seat, state.options
    # Another seat's phase would tell whether it can throw the card that it drew.
    phase = state.phase if to_act else _OVER
    parts = [
        _OPTIONS[options.decks, options.hand_size, options.last_card, options.turn_limit],
        _TABLES[seat, phase, state.game_card],
        _COUNTS[state.turns, len(state.stock)],
        _HAND_SIZES[*map(len, state.hands)],
        *[_IN_HAND[card] for card in state.hands[seat]],
        *[_DISCARDED[card] for card in state.discards],
    ]
    if to_act:
        parts += map(_ACTIONS.__getitem__, state.actions.values())
    for event in state.events[since:]:
        if type(event) is rules.Drew:
            parts.append(_DRAWS[event.seat, event.card if event.seat == seat else None])
        elif type(event) is rules.Dealt:
            parts.append(_dealt(event.hands[seat], event.game_card))
        else:
            parts.append(_OPEN_EVENTS[type(event), event])
    return b"".join(parts)


def _options(decks: int, hand_size: int, last_card: str, turn_limit: int) -> pb.View:
    last = pb.LAST_CARD_TURN if last_card == "turn" else pb.LAST_CARD_LAID
    sent = pb.Options(decks=decks, hand_size=hand_size, last_card=last, turn_limit=turn_limit)
    return pb.View(options=sent)


def _table(seat: int, phase: rules.Phase, game_card: int) -> pb.View:
    return pb.View(seat=seat, phase=_PHASES[phase], game_card=_CARDS[game_card])


def _action(verb: rules.Verb, cards: Iterable[int]) -> pb.View:
    return pb.View(actions=[pb.Action(kind=_KINDS[verb], cards=_to_wire(cards))])


def _dealt(hand: Iterable[int], game_card: int) -> bytes:
    dealt = b"".join([*[_DEALT[card] for card in hand], _FACE_UP[game_card]])
    event = _DEALT_HEADS[len(dealt)] + dealt
    return _EVENT_HEADS[len(event)] + event


def _drew(seat: int, card: int | None) -> pb.View:
    drew = pb.Drew(seat=seat, card=None if card is None else _CARDS[card])
    return pb.View(events=[pb.Event(drew=drew)])


def _open_event(kind: type, event: rules.OpenEvent) -> pb.View:
    """Events of two kinds can be equal as tuples, so the kind is part of what they are kept by."""
    match event:
        case rules.Laid(seat, card):
            sent = pb.Event(laid=pb.Laid(seat=seat, card=_CARDS[card]))
        case rules.Threw(seat, cards):
            sent = pb.Event(threw=pb.Threw(seat=seat, cards=_to_wire(cards)))
        case rules.BadJoker(seat, discarded):
            sent = pb.Event(bad_joker=pb.BadJoker(seat=seat, discarded=discarded))
        case rules.Blocked(seat):
            sent = pb.Event(blocked=pb.Blocked(seat=seat))
        case rules.Reshuffled(stock_size):
            sent = pb.Event(reshuffled=pb.Reshuffled(stock_size=stock_size))
    return pb.View(events=[sent])


_OPTIONS = serialised(_options)
_TABLES = serialised(_table)
_ACTIONS = serialised(_action)
_DRAWS = serialised(_drew)
_OPEN_EVENTS = serialised(_open_event)
_COUNTS = serialised(lambda turns, stock_size: pb.View(turns=turns, stock_size=stock_size))
_HAND_SIZES = serialised(lambda *sizes: pb.View(hand_sizes=sizes))
_DEALT_HEADS, _EVENT_HEADS = field_heads(pb.Event, "dealt"), field_heads(pb.View, "events")


def state_from(view: pb.View, rng: Random) -> rules.JokerState:
    """Deals the other hands and the stock from the cards that the seat cannot see."""
    sent = view.options
    options = rules.Options(
        sent.decks,
        sent.hand_size,
        "turn" if sent.last_card == pb.LAST_CARD_TURN else "laid",
        sent.turn_limit,
    )
    own = from_wire(view.hand)
    game_card, *discards = from_wire([view.game_card, *view.discards])
    unseen = DECK * sent.decks
    for card in (*own, game_card, *discards):
        unseen.remove(card)
    rng.shuffle(unseen)
    hands = [
        own if seat == view.seat else sorted(unseen.pop() for _ in range(size))
        for seat, size in enumerate(view.hand_sizes)
    ]
    state = rules.JokerState(options, Chance(rng.randbytes(16)), hands, game_card, unseen)
    state.discards = discards
    state.turns = view.turns
    state.find_mover()
    actions = [rules.Action(_VERBS[it.kind], tuple(from_wire(it.cards))) for it in view.actions]
    state.offer(_PHASES_FROM_WIRE[view.phase], list(map(rules.labelled, actions)))
    return state
