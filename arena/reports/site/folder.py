"""Writing a site over an earlier one, in a folder that may hold other files too."""

from collections.abc import Iterable
from pathlib import Path

from arena.model.errors import InputError

_COMMENTS = {".html": "<!-- {} -->\n", ".css": "/* {} */\n", ".js": "// {}\n"}
_SUBFOLDERS = ("assets", "bots", "replays")


def write_site(files: Iterable[tuple[str, str]], folder: Path) -> None:
    """Raises InputError, with nothing changed, if someone else's file is in the way."""
    texts = dict(files)
    try:
        earlier = _earlier_report(folder)
        for name in sorted(texts.keys() - earlier):
            if (folder / name).exists() or (folder / name).is_symlink():
                raise InputError(
                    f"{folder / name}: is not part of an earlier report, and would be overwritten; "
                    "move it",
                    out="names another folder",
                )
        for subfolder in sorted({(folder / name).parent for name in texts}):
            subfolder.mkdir(parents=True, exist_ok=True)
    except OSError as error:
        raise InputError(f"{error.filename}: cannot hold a report: {error.strerror}") from error
    for name, text in texts.items():
        _replace(folder / name, _stamp(name) + text.encode())
    for name in earlier - texts.keys():
        (folder / name).unlink()


def _stamp(name: str) -> bytes:
    """A file's first line. It names the file, so that a copy which someone made is not ours."""
    return _COMMENTS[Path(name).suffix].format(f"Written by arena report as {name}").encode()


def _earlier_report(folder: Path) -> set[str]:
    paths = [folder / "index.html", *(it for sub in _SUBFOLDERS for it in folder.glob(f"{sub}/*"))]
    names = (path.relative_to(folder).as_posix() for path in paths if path.suffix in _COMMENTS)
    return {name for name in names if _is_ours(folder / name, name)}


def _is_ours(path: Path, name: str) -> bool:
    if path.is_symlink() or not path.is_file() or not name.isascii():
        return False
    stamp = _stamp(name)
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
