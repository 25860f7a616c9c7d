"""Writing out a starter kit, or the protos alone."""

import json
import re
import shutil
from pathlib import Path

from arena.hosting.bundle import read_bundle
from arena.hosting.manifest import MANIFEST_NAME
from arena.model import bundled
from arena.model.errors import InputError, suggestion
from arena.model.names import name_from

LANGUAGES = ("python", "node", "go", "rust", "java", "cpp")
_OTHER_NAMES = {"py": "python", "golang": "go", "c++": "cpp"}
_OTHER_NAMES |= dict.fromkeys(("typescript", "ts", "javascript", "js", "nodejs"), "node")


def write_kit(typed: str, folder: Path) -> None:
    language = _OTHER_NAMES.get(typed.lower(), typed.lower())
    if language not in LANGUAGES:
        raise InputError(
            f"there is no kit for '{typed}'; {suggestion(language, LANGUAGES)} "
            "(for any other language, `arena proto DIR` writes the protos)"
        )
    if folder.exists() and not (
        folder.is_dir() and all(it.name == ".git" for it in folder.iterdir())
    ):
        raise InputError(f"{folder}: exists already; name a new or empty folder")
    kit = read_bundle(bundled.BOTS / language, language)
    kit.copy_to(folder)
    if kit.manifest.build:
        write_protos(folder / "proto")
    manifest = folder / MANIFEST_NAME
    name = f"name = {json.dumps(name_from(folder.resolve().name), ensure_ascii=False)}"
    text = re.sub(r'(?m)^name = "[^"]*"', lambda _: name, manifest.read_text("utf-8"), count=1)
    manifest.write_text(text, "utf-8")


def write_protos(folder: Path) -> list[Path]:
    if folder.exists() and not folder.is_dir():
        raise InputError(f"{folder}: is a file, not a folder")
    written = []
    for proto in sorted(bundled.PROTO.rglob("*.proto")):
        written.append(folder / proto.relative_to(bundled.PROTO))
        written[-1].parent.mkdir(parents=True, exist_ok=True)
        shutil.copyfile(proto, written[-1])
    return written
