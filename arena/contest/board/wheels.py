"""Packing installed code as wheels, so that entrants get exactly what the server runs."""

import csv
import io
import re
import zipfile
from base64 import urlsafe_b64encode
from collections.abc import Mapping
from hashlib import sha256
from importlib.metadata import Distribution, distribution
from pathlib import Path

from arena.games.registry import plugin_code, plugin_distribution
from arena.sources.scan import BUILD_OUTPUT, LITTER
from arena.system import bundled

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
    stem = f"{re.sub(r'[-_.]+', '_', owner.name).lower()}-{owner.version}"
    contents = {name: path.read_bytes() for name, path in files.items()}
    for name in _METADATA:
        contents[f"{stem}.dist-info/{name}"] = (owner.read_text(name) or "").encode()
    tags = re.findall(r"(?m)^Tag: (\S+)", owner.read_text("WHEEL") or "")
    record, record_name = io.StringIO(), f"{stem}.dist-info/RECORD"
    rows = [(name, f"sha256={_hash(data)}", len(data)) for name, data in contents.items()]
    csv.writer(record).writerows([*rows, (record_name, "", "")])
    packed = io.BytesIO()
    with zipfile.ZipFile(packed, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, data in (contents | {record_name: record.getvalue().encode()}).items():
            archive.writestr(name, data)
    return f"{stem}-{tags[-1] if tags else 'py3-none-any'}.whl", packed.getvalue()


def _hash(data: bytes) -> str:
    return urlsafe_b64encode(sha256(data).digest()).rstrip(b"=").decode()
