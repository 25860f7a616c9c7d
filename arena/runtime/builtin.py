"""The bots that come with a game."""

from collections.abc import Mapping
from hashlib import sha256
from pathlib import Path

from arena.runtime.spec import Program
from arena.runtime.toolchains import game_path
from arena.system import bundled

_HASHES = {
    "random_bot.py": ("d4fb05c890b92de2027f153a53daefbb0df36540f3a241813607b502ee7ef5a7"),
    "bad_bunnies/counter.py": ("8e181b3e719d2a8f1629146c42ce11bbd229ba68e2f3d8bfc0055efd654d1592"),
    "bad_bunnies/greedy.py": ("896c3ed5691a2a6c7529647fbdcfcacec76b5eec0f1b85994db8d2ad1bf8ba85"),
    "bad_bunnies/search.py": ("dd282c336309f5c573ee1a787633cf70f8ec5e03d14a936cf7d02fed25127e81"),
    "good_joker_bad_joker/counter.py": (
        "191cbc7dca741c88e549a031c901321334f86d5030092826f1e5b57827f9bdb9"
    ),
    "good_joker_bad_joker/greedy.py": (
        "6d93db071f8767433839fe5a5774a9c4554ec4759fcd87c0bd5259a6dc169beb"
    ),
    "good_joker_bad_joker/search.py": (
        "ebf5e562a630a280350a068ce113733d178705f48e315a65a667742580fb9e4c"
    ),
}
"""Stored runs know arena's own bots by these. Remove a bot's line when its choices change."""


def builtin_hash(script: Path) -> str:
    """An edit that leaves a bot's choices as they were must not keep a run from resuming."""
    known = {bundled.BOTS / name: digest for name, digest in _HASHES.items()}
    return known.get(script) or sha256(script.read_bytes()).hexdigest()


def builtin_program(
    game_id: str, script: Path, hidden: tuple[Path, ...], env: Mapping[str, str]
) -> Program:
    """Describes a built-in bot. It can import its game's package, wherever that is installed."""
    if path := game_path(game_id):
        env = {"PYTHONPATH": path, **env}
    return Program(("python", "-P", script.name), script.parent, (script,), hidden, env=env)
