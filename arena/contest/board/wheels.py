"""Packing installed code as wheels, so that entrants get exactly what the server runs."""

from collections.abc import Mapping
from email import message_from_string
from importlib.metadata import Distribution, distribution
from pathlib import Path

from packaging.utils import canonicalize_name
from wheel.wheelfile import WheelFile

from arena.games.registry import plugin_code, plugin_distribution
from arena.sources.scan import BUILD_OUTPUT, LITTER
from arena.system import bundled
from arena.system.workspace import temporary_workspace

_METADATA = ("METADATA", "WHEEL", "entry_points.txt")
_LEFT_OUT = LITTER | BUILD_OUTPUT


def arena_wheel() -> tuple[str, bytes]:
    files = _files_in(bundled.PACKAGE, "arena")
    for folder in (bundled.BOTS, bundled.DOCS, bundled.PLUGIN, bundled.PROTO, bundled.TOURNAMENTS):
        files |= _files_in(folder, f"arena/_bundled/{folder.name}")
    kept = {name: path for name, path in files.items() if "/docs/images/" not in name}
    return _wheel(distribution("arena-harness"), kept)


def plugin_wheel(game_id: str) -> tuple[str, bytes] | None:
    """It holds the package or module of the game's entry point, and nothing beside it."""
    if (owner := plugin_distribution(game_id)) is None:
        return None
    files: dict[str, Path] = {}
    for path in plugin_code(game_id):
        files |= _files_in(path, path.name) if path.is_dir() else {path.name: path}
    # A hidden file, such as .env, is no part of a game.
    return _wheel(owner, {name: path for name, path in files.items() if "/." not in name})


def _files_in(folder: Path, prefix: str) -> dict[str, Path]:
    inner = (it.relative_to(folder) for it in sorted(folder.rglob("*")) if it.is_file())
    return {
        f"{prefix}/{it.as_posix()}": folder / it for it in inner if _LEFT_OUT.isdisjoint(it.parts)
    }


def _wheel(owner: Distribution, files: Mapping[str, Path]) -> tuple[str, bytes]:
    project = canonicalize_name(owner.name).replace("-", "_")
    tag = message_from_string(owner.read_text("WHEEL") or "").get_all("Tag", ["py3-none-any"])[-1]
    file_name = f"{project}-{owner.version}-{tag}.whl"
    with temporary_workspace("wheel") as scratch:
        with WheelFile(scratch / file_name, "w") as wheel:
            for name, path in files.items():
                wheel.writestr(name, path.read_bytes())
            for name in _METADATA:
                wheel.writestr(f"{wheel.dist_info_path}/{name}", owner.read_text(name) or "")
        return file_name, (scratch / file_name).read_bytes()
