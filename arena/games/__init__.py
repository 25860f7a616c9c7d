"""Pure rules, behind one interface. These names are all that a game of your own needs."""

from arena.games.interface.chance import Chance
from arena.games.interface.drawing import Drawing, Picture, Shape
from arena.games.interface.game import Game, generic_view
from arena.games.interface.notation import Notation, Opening, WrittenGame
from arena.games.interface.open_actions import IllegalActionError
from arena.games.interface.simulation import Simulation
from arena.games.interface.state import SimultaneousState, State
from arena.model.errors import SettingError
from arena.model.settings import setting
from arena.wire.v1.bot_pb2 import GenericView

__all__ = [
    "Chance",
    "Drawing",
    "Game",
    "GenericView",
    "IllegalActionError",
    "Notation",
    "Opening",
    "Picture",
    "SettingError",
    "Shape",
    "Simulation",
    "SimultaneousState",
    "State",
    "WrittenGame",
    "generic_view",
    "setting",
]
