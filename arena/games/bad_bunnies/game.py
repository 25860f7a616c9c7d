"""Bad Bunnies as a plug-in."""

from typing import Any

from arena.games.bad_bunnies import narration, prose, views
from arena.games.bad_bunnies.drawing import DRAWING
from arena.games.bad_bunnies.moves import VALUES
from arena.games.bad_bunnies.rules import BunniesState, HandsChosen, Options
from arena.games.bad_bunnies.simulation import SIMULATION
from arena.games.interface.chance import Chance
from arena.games.interface.game import Game
from arena.model.errors import SettingError
from arena.system import bundled
from arena.wire.bad_bunnies.v1.bad_bunnies_pb2 import View


class BadBunnies(Game[Options, BunniesState, View]):
    title = "Bad Bunnies"
    seats = range(2, 7)
    rules_version = 1
    options_type = Options
    view_type = View
    builtins = bundled.bots_in("bad_bunnies")
    drawing = DRAWING
    simulation = SIMULATION
    score_meaning = "points won in rounds"
    packed_view = staticmethod(views.packed_view)
    narrate = staticmethod(narration.narrate)
    rules_in_words = staticmethod(prose.rules_in_words)
    imagine = staticmethod(views.state_from)

    def settle(self, players: int, options: Options) -> Options:
        if len(options.card_counts) != len(VALUES):
            cause = f"needs 13 numbers, one for each value, not {len(options.card_counts)}"
            raise SettingError("card_counts", cause)
        cards, needed = sum(options.card_counts), players * options.hand_size
        if cards < needed:
            raise SettingError(
                "hand_size" if options.card_counts == Options.card_counts else "card_counts",
                f"{players} hands of {options.hand_size} need {needed} cards; the pack has {cards}",
            )
        return options

    def start(self, players: int, options: Options, chance: Chance) -> BunniesState:
        state = BunniesState(players, options, chance)
        state.start_round()
        return state

    def view(self, state: BunniesState, seat: int, since: int) -> View:
        return View.FromString(views.packed_view(state, seat, since))

    def known_to(self, state: BunniesState, seat: int) -> object:
        chosen = [event for event in state.events[-2:] if isinstance(event, HandsChosen)]
        sizes = [len(held) for held in state.held]
        table = (state.top, list(state.passed), list(state.points), sizes, chosen)
        return state.hand(seat), table

    def reveal(self, state: BunniesState) -> dict[str, Any]:
        return {"hands": [list(map(str, state.hand(seat))) for seat in range(state.players)]}
