"""The games as PettingZoo environments, played in this process."""

from collections.abc import Mapping
from typing import Any

from arena.model.errors import needing_extra

__all__ = ["env"]


def env(
    game: str,
    players: int = 2,
    *,
    options: Mapping[str, object] | None = None,
    render_mode: str | None = None,
) -> Any:
    """An AEC environment. `options` are those of a tournament file. Raises InputError."""
    with needing_extra("training", "arena.training"):
        from pettingzoo.utils.wrappers import OrderEnforcingWrapper

        from arena.training.environment import Environment

    return OrderEnforcingWrapper(Environment(game, players, options or {}, render_mode))
