"""The bots that come with a game."""

import os
from collections.abc import Mapping
from pathlib import Path

from arena.games.registry import plugin_code
from arena.runtime.spec import Program
from arena.runtime.toolchains import site_folders


def builtin_program(
    game_id: str, script: Path, hidden: tuple[Path, ...], env: Mapping[str, str]
) -> Program:
    """Describes a built-in bot. It can import its game's package, wherever that is installed."""
    if roots := [str(it.parent) for it in plugin_code(game_id) if it.parent not in site_folders()]:
        env = {"PYTHONPATH": os.pathsep.join(roots), **env}
    return Program(("python", "-P", script.name), script.parent, (script,), hidden, env=env)
