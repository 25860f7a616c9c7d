"""A seat's game so far in words. It is made from the seat's own views, and only on demand."""

import os
import sys
from collections.abc import Callable
from dataclasses import dataclass
from functools import cache
from pkgutil import resolve_name

from arena.model.protocol import NOTE_BYTES, PLUGIN_PATH_VARIABLE, PLUGIN_VARIABLE
from arena.wire.v1.bot_pb2 import GenericView

LARGE_VIEW = 1024
_KEPT_BYTES = 2**16


@dataclass
class Greeting:
    """What the referee has told this process."""

    game: str = ""
    rules: str = ""
    note_bytes: int = NOTE_BYTES
    wants_text: bool = False
    """Whether the bot has ever read a turn's text."""


GREETING = Greeting()


class History:
    def __init__(self) -> None:
        self.views: list[bytes] = []
        """Those that have not been put into words."""
        self._events: list[str] = []
        self._standing = ""

    def trim(self) -> None:
        """A bot that has no use for the text must not run out of memory for it."""
        if GREETING.wants_text:
            self._narrate()
        elif sum(map(len, self.views)) > _KEPT_BYTES:
            del self.views[:-1]
            self._events = ["(earlier events are left out)"]

    def _narrate(self) -> None:
        for view in self.views:
            *events, self._standing = _narrator(GREETING.game)(view)
            self._events += events
        self.views.clear()

    def in_words(self) -> str:
        GREETING.wants_text = True
        self._narrate()
        so_far = "\n".join(["The game so far:", *self._events, "", ""]) * bool(self._events)
        return f"{so_far}Where the game stands:\n{self._standing}"


@cache
def _narrator(game_id: str) -> Callable[[bytes], list[str]]:
    if ":" in game_id:  # Such a game's own text says it all, and its library is large.
        return lambda packed: [GenericView.FromString(packed).text]
    from arena.games.registry import load_game

    # In the sandbox, a plug-in's package can be read, but not always the record of its install.
    sys.path += filter(None, os.environ.get(PLUGIN_PATH_VARIABLE, "").split(os.pathsep))
    plugin = os.environ.get(PLUGIN_VARIABLE)
    game = resolve_name(plugin)() if plugin else load_game(game_id)
    return lambda packed: game.narrate(game.view_type.FromString(packed))
