"""A tournament harness for programmable bots.

Every Python bot imports this package as it starts, so its names are loaded on first use.
"""

TYPE_CHECKING = False
if TYPE_CHECKING:
    from arena import training as training
    from arena.api import Ranking, Share, Standing, StoredRun, load, run_tournament
    from arena.model.errors import ArenaError, HarnessError, InputError

__all__ = [
    "ArenaError",
    "HarnessError",
    "InputError",
    "Ranking",
    "Share",
    "Standing",
    "StoredRun",
    "load",
    "run_tournament",
]

if not TYPE_CHECKING:

    def __getattr__(name):
        from importlib import import_module

        if name == "training":
            return import_module("arena.training")
        if name not in __all__:
            raise AttributeError(f"module 'arena' has no attribute '{name}'")
        home = "arena.model.errors" if name.endswith("Error") else "arena.api"
        return getattr(import_module(home), name)

    def __dir__():
        return [*globals(), *__all__, "training"]
