"""The games as PettingZoo environments, played in this process."""

from collections.abc import Mapping
from typing import Any

from arena.model.errors import InputError

__all__ = ["env"]


def env(
    game: str,
    players: int = 2,
    *,
    options: Mapping[str, object] | None = None,
    render_mode: str | None = None,
) -> Any:
    """An AEC environment. `options` are those of a tournament file. Raises InputError."""
    try:
        from pettingzoo.utils.wrappers import OrderEnforcingWrapper
    except ImportError as error:
        raise InputError(
            f"arena.training needs the extra 'training' ({error}); "
            'in a clone of arena, run: pip install ".[training]"'
        ) from error
    from arena.training.environment import Environment

    return OrderEnforcingWrapper(Environment(game, players, options or {}, render_mode))
