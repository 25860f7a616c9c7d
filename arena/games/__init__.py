"""Pure rules, behind one interface. These names are all that a game of your own needs."""

from arena.games.chance import Chance
from arena.games.drawing import Drawing, Picture, Shape
from arena.games.interface import Game, generic_view
from arena.games.open_actions import IllegalActionError
from arena.games.simulation import Simulation
from arena.games.state import SimultaneousState, State
from arena.model.errors import SettingError
from arena.model.settings import setting
from arena.wire.v1.bot_pb2 import GenericView

__all__ = [
    "Chance",
    "Drawing",
    "Game",
    "GenericView",
    "IllegalActionError",
    "Picture",
    "SettingError",
    "Shape",
    "Simulation",
    "SimultaneousState",
    "State",
    "generic_view",
    "setting",
]
