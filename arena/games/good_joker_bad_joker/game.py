"""Good Joker Bad Joker as a plug-in."""

from dataclasses import replace
from typing import Any

from arena.games.good_joker_bad_joker import narration, prose, views
from arena.games.good_joker_bad_joker.cards import JOKER, NAMES
from arena.games.good_joker_bad_joker.drawing import DRAWING
from arena.games.good_joker_bad_joker.rules import Drew, JokerState, Laid, Options, Threw, deal
from arena.games.good_joker_bad_joker.simulation import SIMULATION
from arena.games.interface.chance import Chance
from arena.games.interface.game import Game
from arena.model.errors import SettingError
from arena.model.text import counted
from arena.system import bundled
from arena.wire.good_joker_bad_joker.v1.good_joker_bad_joker_pb2 import View


class GoodJokerBadJoker(Game[Options, JokerState, View]):
    title = "Good Joker Bad Joker"
    seats = range(2, 8)
    rules_version = 1
    options_type = Options
    view_type = View
    builtins = bundled.bots_in("good_joker_bad_joker")
    drawing = DRAWING
    simulation = SIMULATION
    score_meaning = "minus one for each card left in hand"
    packed_view = staticmethod(views.packed_view)
    narrate = staticmethod(narration.narrate)
    rules_in_words = staticmethod(prose.rules_in_words)
    imagine = staticmethod(views.state_from)

    def settle(self, players: int, options: Options) -> Options:
        decks = options.decks or players // 2
        # The hands could take every natural card, and one must be left to lie face up.
        naturals, needed = decks * JOKER, players * options.hand_size + 1
        if naturals < needed:
            raise SettingError(
                "decks" if options.decks else "hand_size",
                f"{players} hands of {options.hand_size} and a game card need {needed} natural "
                f"cards; there are {naturals} in {counted(decks, 'deck')}",
            )
        return replace(options, decks=decks)

    def start(self, players: int, options: Options, chance: Chance) -> JokerState:
        return deal(players, options, chance)

    def view(self, state: JokerState, seat: int, since: int) -> View:
        return View.FromString(views.packed_view(state, seat, since))

    def known_to(self, state: JokerState, seat: int) -> object:
        sizes = [len(hand) for hand in state.hands]
        table = (state.game_card, list(state.discards), len(state.stock), sizes, state.turns)
        own_draws = [it.card for it in state.events if isinstance(it, Drew) and it.seat == seat]
        shown = [event for event in state.events if isinstance(event, Threw | Laid)]
        return list(state.hands[seat]), own_draws, shown, table

    def reveal(self, state: JokerState) -> dict[str, Any]:
        hands = [[NAMES[card] for card in hand] for hand in state.hands]
        return {"hands": hands, "game_card": NAMES[state.game_card]}
