"""Write a bot in Python: pass `serve` a function, or a class with `act`."""

from arena.sdk.params import read_params
from arena.sdk.server import serve, serve_batch
from arena.sdk.turn import Result, Turn

__all__ = ["Result", "Turn", "read_params", "serve", "serve_batch"]
