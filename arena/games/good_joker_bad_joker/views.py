"""Between the state of Good Joker Bad Joker and what one seat sees of it."""

from collections.abc import Iterable
from random import Random

from arena.games.chance import Chance
from arena.games.good_joker_bad_joker import rules
from arena.games.good_joker_bad_joker.cards import DECK, JOKER, card_of, rank_of, suit_of
from arena.wire.good_joker_bad_joker.v1 import good_joker_bad_joker_pb2 as pb

_SUITS = [pb.SUIT_CLUBS, pb.SUIT_DIAMONDS, pb.SUIT_HEARTS, pb.SUIT_SPADES]
_CARDS = [pb.Card(rank=rank_of(card) + 1, suit=_SUITS[suit_of(card)]) for card in range(JOKER)]
_CARDS.append(pb.Card(joker=True))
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


def view_of(state: rules.JokerState, seat: int, since: int) -> pb.View:
    options = state.options
    to_act = seat == state.seat
    return pb.View(
        seat=seat,
        options=pb.Options(
            decks=options.decks,
            hand_size=options.hand_size,
            last_card=pb.LAST_CARD_TURN if options.last_card == "turn" else pb.LAST_CARD_LAID,
            turn_limit=options.turn_limit,
        ),
        turns=state.turns,
        # Another seat's phase would tell whether it can throw the card that it drew.
        phase=_PHASES[state.phase if to_act else rules.Phase.OVER],
        hand=_to_wire(state.hands[seat]),
        hand_sizes=[len(hand) for hand in state.hands],
        game_card=_CARDS[state.game_card],
        discards=_to_wire(state.discards),
        stock_size=len(state.stock),
        actions=[
            pb.Action(kind=_KINDS[verb], cards=_to_wire(cards))
            for verb, cards in (state.actions.values() if to_act else ())
        ],
        events=[_event(event, seat) for event in state.events[since:]],
    )


def _event(event: rules.Event, viewer: int) -> pb.Event:
    match event:
        case rules.Laid(seat, card):
            return pb.Event(laid=pb.Laid(seat=seat, card=_CARDS[card]))
        case rules.Drew(seat, card):
            return pb.Event(drew=pb.Drew(seat=seat, card=_CARDS[card] if seat == viewer else None))
        case rules.Threw(seat, cards):
            return pb.Event(threw=pb.Threw(seat=seat, cards=_to_wire(cards)))
        case rules.Dealt(hands, card):
            return pb.Event(dealt=pb.Dealt(hand=_to_wire(hands[viewer]), game_card=_CARDS[card]))
        case rules.BadJoker(seat, discarded):
            return pb.Event(bad_joker=pb.BadJoker(seat=seat, discarded=discarded))
        case rules.Blocked(seat):
            return pb.Event(blocked=pb.Blocked(seat=seat))
        case rules.Reshuffled(stock_size):
            return pb.Event(reshuffled=pb.Reshuffled(stock_size=stock_size))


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
