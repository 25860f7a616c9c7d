"""Writing a site over an earlier one, in a folder that may hold other files too."""

from collections.abc import Iterable
from pathlib import Path
from typing import Literal, get_args

from arena.model.errors import InputError

_COMMENTS = {".html": "<!-- {} -->\n", ".css": "/* {} */\n", ".js": "// {}\n"}
_SUBFOLDERS = ("assets", "bots", "replays")
PARTS = "events"
"""The folder of the sites within a site."""

Kind = Literal["report", "review"]


def check_folder(folder: Path, kind: Kind) -> None:
    """Raises InputError if the folder holds a site of another kind, which has the same names."""
    for other in get_args(Kind):
        if other != kind and _is_ours(folder / "index.html", "index.html", other):
            cause = f"holds a {other}, which this {kind} would replace"
            raise InputError(f"{folder}: {cause}", out="names another folder")


def write_site(files: Iterable[tuple[str, str]], folder: Path, kind: Kind = "report") -> None:
    """Raises InputError, with nothing changed, if someone else's file is in the way."""
    texts = dict(files)
    try:
        check_folder(folder, kind)
        earlier = _earlier_site(folder, kind)
        for name in sorted(texts.keys() - earlier):
            if (folder / name).exists() or (folder / name).is_symlink():
                raise InputError(
                    f"{folder / name}: is not part of an earlier {kind}, and would be overwritten; "
                    "move it",
                    out="names another folder",
                )
        for subfolder in sorted({(folder / name).parent for name in texts}):
            subfolder.mkdir(parents=True, exist_ok=True)
    except OSError as error:
        raise InputError(f"{error.filename}: cannot hold a {kind}: {error.strerror}") from error
    for name, text in texts.items():
        _replace(folder / name, _stamp(name, kind) + text.encode())
    for name in earlier - texts.keys():
        (folder / name).unlink()


def _stamp(name: str, kind: Kind) -> bytes:
    """A file's first line. It names the file, so that a copy which someone made is not ours."""
    return _COMMENTS[Path(name).suffix].format(f"Written by arena {kind} as {name}").encode()


def _earlier_site(folder: Path, kind: Kind) -> set[str]:
    patterns = ["index.html", *(f"{sub}/*" for sub in _SUBFOLDERS)]
    paths = (it for top in ("", f"{PARTS}/*/") for end in patterns for it in folder.glob(top + end))
    names = (path.relative_to(folder).as_posix() for path in paths if path.suffix in _COMMENTS)
    return {name for name in names if _is_ours(folder / name, name, kind)}


def _is_ours(path: Path, name: str, kind: Kind) -> bool:
    if path.is_symlink() or not path.is_file() or not name.isascii():
        return False
    stamp = _stamp(name, kind)
    with path.open("rb") as file:
        return file.read(len(stamp)) == stamp


def _replace(path: Path, content: bytes) -> None:
    """Whole or not at all: a file cut short of its stamp would block the next report."""
    draft = path.with_name(f".{path.name}.arena-draft")
    try:
        draft.write_bytes(content)
        draft.replace(path)
    except PermissionError as error:
        raise InputError(f"{path.parent}: cannot hold a report: {error.strerror}") from error
    finally:
        draft.unlink(missing_ok=True)
