"""Writing out the protos, so that their folder compiles alone."""

import shutil
from pathlib import Path

from arena.model.errors import InputError
from arena.system import bundled

_IMPORTED = {"google/protobuf/any.proto": Path(__file__).with_name("any.proto")}
_KIT_FILES = ("stubs.cmake", "generate/main.go", "pom.xml", "build.rs", "src/protos.ts")
"""A kit's tools have protobuf's own files, and some would compile a second copy into the bot."""


def write_protos(folder: Path) -> list[Path]:
    if folder.exists() and not folder.is_dir():
        raise InputError(f"{folder}: is a file, not a folder")
    own = sorted(bundled.PROTO.rglob("*.proto"))
    sources = {folder / it.relative_to(bundled.PROTO): it for it in own}
    if not any((folder.resolve().parent / it).exists() for it in _KIT_FILES):
        sources |= {folder / name: it for name, it in _IMPORTED.items()}
    for target, source in sources.items():
        target.parent.mkdir(parents=True, exist_ok=True)
        shutil.copyfile(source, target)
    return list(sources)
