"""The rules of Good Joker Bad Joker, for a language model."""

from arena.games.good_joker_bad_joker.rules import Options
from arena.model.text import counted

_RULES = """\
Good Joker Bad Joker is a card game, here for {players} seats, numbered from 0. The first seat to \
empty its hand wins, and the others are placed by the fewest cards.

It is played with {decks} of 52 cards and 2 jokers. A card is a rank of A23456789TJQK and a suit \
of CDHS, so TH is the ten of hearts. JK is a joker. Each seat is dealt {hand_size} cards, and one \
card lies face up as the game card.

A turn has two parts. First the seat throws cards out of its hand, or draws one:
- A set is one or more cards of the game card's rank.
- A run is two or more cards of the game card's suit that form an unbroken row with it. The ace is \
low.
- One joker may go along with either, or fill one gap inside a run.
A seat that can throw without a joker must throw. If a drawn card can be part of a throw, the seat \
must make such a throw. Then the seat lays a card that is no joker, which becomes the game card.

A seat that holds only jokers, at the start of its turn or when it has to lay, does the Bad Joker: \
it discards a joker, unless it has just thrown one, draws four cards, and lays.

A seat that empties its hand with a run wins. One that empties it with a lay or a set wins unless \
the next seat holds the game card's rank. Then it is blocked, and draws a card. A seat that begins \
its turn with one card and no throw {last_card}. The game stops after {turn_limit} turns.

Where the game stands, "hand" lists your cards, and "cards" the size of each seat's hand."""


def rules_in_words(players: int, options: Options) -> str:
    return _RULES.format(
        players=players,
        decks=counted(options.decks or 1, "deck"),
        hand_size=options.hand_size,
        last_card="lays it without drawing" if options.last_card == "turn" else "draws as usual",
        turn_limit=options.turn_limit,
    )
