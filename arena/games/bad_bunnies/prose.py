"""The rules of Bad Bunnies, for a language model."""

from arena.games.bad_bunnies.rules import Options

_RULES = """\
Bad Bunnies is a card game, here for {players} seats, numbered from 0. The game ends when a seat \
has {target} points, and the most points win.

A card is a value from 1 to 13. The pack has these copies of each value: {counts}. The 1 and the 7 \
are jokers. Each round begins with {hand_size} cards in every hand. Seat 0 opens the first round, \
and after that the seat that scored last. The opener must play a card.

In turn, each seat puts a card on the pile or passes. With a card it calls "higher" or "lower", as \
in "9 higher", and the next card must lie in that direction. These may be played too:
- The same value as the top card, as in "9 double". Only that value again or a 7 can follow it.
- A 1, with no call, on anything but a double of another value. Any card can follow a plain 1.
- A 7, on anything, with a new call.

A seat that passes is out of the round. A seat with no cards is skipped. A seat whose only card is \
a joker must pass, if the top card is no joker and nobody else in the round has a card.

The round ends when all seats but one have passed, or when the others have no cards. The seat that \
played the top card gains a point for each card in the pile. Then each seat secretly chooses to \
"keep" or to "ditch" its hand. All other cards are shuffled, and every hand is filled again.

Where the game stands, "hand" lists your cards, "cards" the size of each seat's hand, and "scores" \
each seat's points."""


def rules_in_words(players: int, options: Options) -> str:
    counts = ", ".join(f"{it} of {value}" for value, it in enumerate(options.card_counts, 1))
    sizes = {"target": options.target_score, "hand_size": options.hand_size}
    return _RULES.format(players=players, counts=counts, **sizes)
