"""Write a bot in Python: pass `serve` a function, or a class with `act`."""

import os

# gRPC reads this as it loads. Its handlers for a fork would break a bot's pool of processes.
os.environ.setdefault("GRPC_ENABLE_FORK_SUPPORT", "0")

from arena.sdk.params import read_params
from arena.sdk.server import serve, serve_batch
from arena.sdk.turn import Result, Turn, Unavailable

__all__ = ["Result", "Turn", "Unavailable", "read_params", "serve", "serve_batch"]
