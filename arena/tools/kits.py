"""Writing out a starter kit, a game to start from, or the protos alone."""

import re
import unicodedata
from pathlib import Path

import tomlkit

from arena.games.registry import check_id_is_free, spelled_as_id
from arena.model.errors import InputError, suggestion
from arena.model.names import MANIFEST_NAME, name_from
from arena.sources.bundle import read_bundle
from arena.system import bundled
from arena.tools.protos import write_protos

LANGUAGES = ("python", "node", "go", "rust", "java", "cpp", "c")
_KITS = (*LANGUAGES, "llm")
_OTHER_NAMES = {"py": "python", "golang": "go", "c++": "cpp"}
_OTHER_NAMES |= dict.fromkeys(("typescript", "ts", "javascript", "js", "nodejs"), "node")
_MAX_ID = 40


def write_kit(typed: str, folder: Path) -> None:
    language = _OTHER_NAMES.get(typed.lower(), typed.lower())
    if language not in _KITS:
        raise InputError(
            f"there is no kit for '{typed}'; {suggestion(language, _KITS)} "
            "(for any other language, `arena proto DIR` writes the protos)"
        )
    _check_empty(folder)
    kit = read_bundle(bundled.BOTS / language, language)
    kit.copy_to(folder)
    if kit.manifest.build and kit.manifest.transport == "unix":
        write_protos(folder / "proto")
    manifest = folder / MANIFEST_NAME
    document = tomlkit.parse(manifest.read_text("utf-8"))
    document["name"] = name_from(folder.resolve().name)
    manifest.write_text(tomlkit.dumps(document), "utf-8")


def write_plugin(folder: Path, template: str) -> str:
    """Returns the game's id, which comes from the folder's name."""
    letters = unicodedata.normalize("NFKD", folder.resolve().name).encode("ascii", "ignore")
    game_id = spelled_as_id(letters.decode().replace(":", "-")[:_MAX_ID])
    if not game_id:
        raise InputError(f"{folder}: the game is named after it, so it needs a letter from a to z")
    check_id_is_free(game_id)
    _check_empty(folder)
    names, root = {"-": game_id, "_": game_id.replace("-", "_")}, bundled.PLUGIN / template

    def renamed(text: str) -> str:
        return re.sub("my([-_])(?:game|grid)", lambda found: names[found[1]], text)

    for source in root.rglob("*"):
        if source.suffix in (".py", ".toml", ".md", ".css"):
            target = folder / renamed(source.relative_to(root).as_posix())
            target.parent.mkdir(parents=True, exist_ok=True)
            target.write_text(renamed(source.read_text("utf-8")), "utf-8")
    return game_id


def _check_empty(folder: Path) -> None:
    if folder.exists() and not (
        folder.is_dir() and all(it.name == ".git" for it in folder.iterdir())
    ):
        raise InputError(f"{folder}: exists already; name a new or empty folder")
