"""Write a bot in Python: pass `serve` a function, or a class with `act`."""

from arena.sdk.server import serve
from arena.sdk.turn import Result, Turn

__all__ = ["Result", "Turn", "serve"]
