"""A view of Good Joker Bad Joker, in words."""

from arena.games.good_joker_bad_joker.cards import spell
from arena.games.good_joker_bad_joker.views import from_wire
from arena.wire.good_joker_bad_joker.v1 import good_joker_bad_joker_pb2 as pb


def narrate(view: pb.View) -> list[str]:
    sizes = " ".join(map(str, view.hand_sizes))
    standing = f"hand {_cards(*view.hand)}; game card {_cards(view.game_card)}; cards {sizes}"
    return [*map(_event, view.events), standing]


def _cards(*cards: pb.Card) -> str:
    return spell(from_wire(cards)) or "none"


def _event(event: pb.Event) -> str:
    match event.WhichOneof("kind"):
        case "dealt":
            dealt = event.dealt
            return f"dealt {_cards(*dealt.hand)}, with {_cards(dealt.game_card)} face up"
        case "threw":
            return f"seat {event.threw.seat} throws {_cards(*event.threw.cards)}"
        case "drew":
            card = _cards(event.drew.card) if event.drew.HasField("card") else "a card"
            return f"seat {event.drew.seat} draws {card}"
        case "laid":
            return f"seat {event.laid.seat} lays {_cards(event.laid.card)}"
        case "bad_joker":
            discard = ", and discards a joker" if event.bad_joker.discarded else ""
            return f"seat {event.bad_joker.seat} does the Bad Joker{discard}"
        case "blocked":
            return f"seat {event.blocked.seat} is blocked"
        case _:
            return f"the discards become a new stock of {event.reshuffled.stock_size}"
