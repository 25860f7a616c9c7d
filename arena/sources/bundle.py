"""A bot's sources: listed, hashed and copied."""

import hashlib
import os
import shutil
from collections.abc import Collection, Mapping
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

from arena.config.text_file import read_text
from arena.model.errors import InputError
from arena.model.text import listed, one_line
from arena.sources.manifest import Manifest, read_manifest
from arena.sources.scan import BUILD_OUTPUT, scan_folder

MAX_FILES = 10_000
MAX_MB = 512

# These may also be sources, so they are left out only where Git ignores them.
_OUTPUT_IF_IGNORED = {"build", "dist", "gen", "Cargo.lock", "package-lock.json"}
_PROGRAM_STARTS = (b"#!", b"\x7fELF", b"\xcf\xfa\xed\xfe")


@dataclass(frozen=True)
class Bundle:
    folder: Path
    manifest: Manifest
    hashes: Mapping[str, str]
    """The hash of each source file, by its relative path."""
    entry: str = ""
    """The manifest or script that starts the bot, by its path in all that was handed in."""
    passed_over: tuple[str, ...] = ()
    """What else in there could have been meant."""

    @property
    def doubt(self) -> str | None:
        others = [one_line(it, 80) for it in self.passed_over]
        return f"{one_line(self.entry, 120)} is taken, and not {listed(others)}" if others else None

    @property
    def digest(self) -> str:
        return digest_of(self.hashes)

    def copy_to(self, target: Path) -> None:
        """Copies the sources, and mends a script's run bit and line ends, which Windows harms."""
        target.mkdir(parents=True, exist_ok=True)
        for name in self.hashes:
            source, copy = self.folder / name, target / name
            copy.parent.mkdir(parents=True, exist_ok=True)
            if source.is_symlink():
                copy.symlink_to(os.path.relpath(os.path.realpath(source), source.parent))
                continue
            shutil.copyfile(source, copy)
            with copy.open("rb") as file:
                first_line = file.readline(256)
            is_script = first_line.startswith(b"#!") or copy.suffix == ".sh"
            if is_script and first_line.endswith(b"\r\n"):
                copy.write_bytes(copy.read_bytes().replace(b"\r\n", b"\n"))
            if first_line.startswith(_PROGRAM_STARTS) or source.stat().st_mode & 0o100:
                copy.chmod(0o755)


def files_to_copy(folder: Path, shown: str, skip: Collection[Path]) -> dict[str, Path]:
    found = scan_folder(folder, skip, MAX_FILES)
    if not found.complete:
        raise InputError(f"{shown}: holds more than the limit of {MAX_FILES:,} files")
    if sum(path.lstat().st_size for path in found.files.values()) > MAX_MB * 2**20:
        raise InputError(f"{shown}: is larger than the limit of {MAX_MB} MB")
    for name, path in found.files.items():
        if not Path(os.path.realpath(path)).is_relative_to(folder):
            raise InputError(f"{shown}: {name} is a link that points out of the bot's folder")
    return found.files


def read_bundle(folder: Path, shown: str, skip: Collection[Path] = ()) -> Bundle:
    folder = folder.resolve()
    try:
        manifest = read_manifest(folder, shown)
        outputs = _build_output(folder) if manifest.build else []
        named = {folder / word for word in manifest.command}
        files = files_to_copy(folder, shown, {*skip, *outputs} - named)
        return Bundle(folder, manifest, hashes_of(files))
    except OSError as error:
        raise InputError(f"{shown}: cannot be read: {error.strerror}: {error.filename}") from error


def _build_output(folder: Path) -> list[Path]:
    ignored: set[str] = set()
    with suppress(InputError):
        ignored = {line.strip("/ ") for line in read_text(folder / ".gitignore").splitlines()}
    if (folder / "build" / "CMakeCache.txt").exists():
        ignored.add("build")
    return [folder / name for name in BUILD_OUTPUT | (_OUTPUT_IF_IGNORED & ignored)]


def hashes_of(files: Mapping[str, Path]) -> dict[str, str]:
    return {name: _hash(files[name]) for name in sorted(files)}


def _hash(path: Path) -> str:
    if path.is_symlink():
        return hashlib.sha256(b"link " + bytes(path.readlink())).hexdigest()
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()


def digest_of(*parts: object) -> str:
    """Hashes plain values, whose `repr` must tell them apart."""
    return hashlib.sha256(ascii(parts).encode()).hexdigest()
