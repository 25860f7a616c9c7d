"""Between the state of Good Joker Bad Joker and what one seat sees of it."""

from collections.abc import Iterable
from random import Random

from arena.games.chance import Chance
from arena.games.good_joker_bad_joker import rules
from arena.games.good_joker_bad_joker.cards import DECK, JOKER, card_of, rank_of, suit_of
from arena.model.packing import cached
from arena.wire.good_joker_bad_joker.v1 import good_joker_bad_joker_pb2 as pb

_SUITS = [pb.SUIT_CLUBS, pb.SUIT_DIAMONDS, pb.SUIT_HEARTS, pb.SUIT_SPADES]
_CARDS = [pb.Card(rank=rank_of(card) + 1, suit=_SUITS[suit_of(card)]) for card in range(JOKER)]
_CARDS.append(pb.Card(joker=True))
_IN_HAND = [pb.View(hand=[card]).SerializeToString() for card in _CARDS]
_DISCARDED = [pb.View(discards=[card]).SerializeToString() for card in _CARDS]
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
    to_act = seat == state.seat
    # Another seat's phase would tell whether it can throw the card that it drew.
    phase = state.phase if to_act else rules.Phase.OVER
    parts = [
        _options(state.options),
        _table(seat, phase, state.game_card),
        _counts(state.turns, len(state.stock)),
        _hand_sizes(*map(len, state.hands)),
        *map(_IN_HAND.__getitem__, state.hands[seat]),
        *map(_DISCARDED.__getitem__, state.discards),
    ]
    if to_act:
        parts += map(_action, state.actions.values())
    for event in state.events[since:]:
        if isinstance(event, rules.Dealt):
            dealt = pb.Dealt(hand=_to_wire(event.hands[seat]), game_card=_CARDS[event.game_card])
            parts.append(pb.View(events=[pb.Event(dealt=dealt)]).SerializeToString())
        elif isinstance(event, rules.Drew):
            parts.append(_drew(event.seat, event.card if event.seat == seat else None))
        else:
            parts.append(_open_event(event))
    return b"".join(parts)


@cached
def _options(options: rules.Options) -> bytes:
    sent = pb.Options(
        decks=options.decks,
        hand_size=options.hand_size,
        last_card=pb.LAST_CARD_TURN if options.last_card == "turn" else pb.LAST_CARD_LAID,
        turn_limit=options.turn_limit,
    )
    return pb.View(options=sent).SerializeToString()


@cached
def _table(seat: int, phase: rules.Phase, game_card: int) -> bytes:
    return pb.View(seat=seat, phase=_PHASES[phase], game_card=_CARDS[game_card]).SerializeToString()


@cached
def _counts(turns: int, stock_size: int) -> bytes:
    return pb.View(turns=turns, stock_size=stock_size).SerializeToString()


@cached
def _hand_sizes(*sizes: int) -> bytes:
    return pb.View(hand_sizes=sizes).SerializeToString()


@cached
def _action(action: rules.Action) -> bytes:
    sent = pb.Action(kind=_KINDS[action.verb], cards=_to_wire(action.cards))
    return pb.View(actions=[sent]).SerializeToString()


@cached
def _drew(seat: int, card: int | None) -> bytes:
    drew = pb.Drew(seat=seat, card=None if card is None else _CARDS[card])
    return pb.View(events=[pb.Event(drew=drew)]).SerializeToString()


@cached
def _open_event(event: rules.OpenEvent) -> bytes:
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
    return pb.View(events=[sent]).SerializeToString()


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
    actions = [rules.Action(_VERBS[it.kind], tuple(from_wire(it.cards))) for it in view.actions]
    state.offer(_PHASES_FROM_WIRE[view.phase], actions)
    return state
