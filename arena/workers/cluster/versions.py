"""What every process of a cluster must agree on."""

import sys
from hashlib import sha256
from importlib.metadata import version

from arena.games.registry import builtin_bots, load_game
from arena.system import bundled


def _code_digest() -> str:
    """Hashes arena's source, since two commits can share a version number."""
    digest = sha256()
    for path in sorted(bundled.PACKAGE.rglob("*.py")):
        if "_bundled" not in path.parts:  # a checkout keeps those files elsewhere
            digest.update(path.read_text(encoding="utf-8").encode())
    return digest.hexdigest()[:8]


_LOADED = _code_digest()


def software() -> dict[str, str]:
    stale = "" if _code_digest() == _LOADED else ", replaced since it started"
    return {
        "Python": f"{sys.version_info.major}.{sys.version_info.minor}",
        "distributed": version("distributed"),
        "arena": f"{version('arena-harness')} (code {_LOADED}{stale})",
    }


def software_for(game_id: str) -> dict[str, str]:
    game = load_game(game_id)
    scripts = sorted(
        (name, it.read_text(encoding="utf-8")) for name, it in builtin_bots(game).items()
    )
    bots = sha256(ascii(scripts).encode()).hexdigest()[:8]
    return software() | {game_id: f"with rules version {game.rules_version} (built-in bots {bots})"}


def differences(ours: dict[str, str], theirs: dict[str, str]) -> str:
    """Words the differences so that they follow the other side's name. It may find none."""
    return "; ".join(
        f"has {name} {theirs.get(name, 'missing')}, not {ours[name]}"
        for name in ours
        if theirs.get(name) != ours[name]
    )
