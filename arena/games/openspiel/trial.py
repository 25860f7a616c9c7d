"""A process that plays one random game with the parameters on its stdin, or says why it cannot."""

import json
import sys
from random import Random

from arena.games.guards.errors import GameError
from arena.games.interface.chance import Chance
from arena.games.registry import load_game

_MAX_BYTES = 4 * 2**30
_ATTEMPTS = 3
"""Rules that break only now and then can be played, as such deals are left out."""


def main() -> None:
    name, players, parameters = json.load(sys.stdin)
    game, rng = load_game(f"openspiel:{name}"), Random(0)
    if sys.platform == "linux":
        import resource

        import psutil

        soft, hard = resource.getrlimit(resource.RLIMIT_AS)
        if soft == resource.RLIM_INFINITY:
            limit = psutil.Process().memory_info().vms + _MAX_BYTES
            resource.setrlimit(resource.RLIMIT_AS, (limit, hard))
        resource.setrlimit(resource.RLIMIT_CORE, (0, 0))
    for _ in range(_ATTEMPTS):
        try:
            state = game.start(players, parameters, Chance(b"trial"))
            while state.seat is not None:
                game.packed_view(state, state.seat, 0)
                state.apply(rng.choice(state.legal()))
            state.places()
        except GameError as error:
            complaint = error.cause.partition(": ")[2].removeprefix("SpielError: ")
        else:
            return
    sys.exit(complaint)


if __name__ == "__main__":
    main()
