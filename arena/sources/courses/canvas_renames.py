"""Undoing the numbers that Canvas gives to a file whose name the student has used before."""

import re
from collections.abc import Iterator, Sequence
from contextlib import suppress

from arena.config.text_file import read_text
from arena.model.errors import InputError
from arena.sources.archives import ARCHIVE_SUFFIX
from arena.sources.courses.system import DownloadPart, Selection

# After -7, Canvas adds a UUID in place of a number.
_UUID = "[0-9a-f]{8}(-[0-9a-f]{4}){3}-[0-9a-f]{12}"
_MARK = re.compile(rf"(?<=.)-({_UUID}|\d+)(?=(\.[A-Za-z]\w*)*(\.\w+)?$)")
# Such a file would get in its own way if it were there under two names.
_PROGRAMS = (".py", ".toml", "requirements.txt", ".go", ".java", ".c", ".cc", ".cpp")
_CODE = (*_PROGRAMS, ".toml.txt", ".sh", "makefile", "cmakelists.txt")


def restore_names(parts: Sequence[DownloadPart]) -> Selection:
    code = {it: _code_of(it) for it in parts}
    newest: dict[str, DownloadPart] = {}
    remarks = []
    for part in sorted(parts, key=lambda it: -it.number):
        name = _own_name(part.name, "\n".join(text for it, text in code.items() if it is not part))
        taken = newest.setdefault(name, part)
        if taken is not part and _is_program(name):
            older = f"an earlier {part.name}" if part.name == taken.name else part.name
            remarks.append(f"{taken.name} is taken as the later upload, and not {older}")
        elif taken is part and name != part.name and _is_program(name):
            remarks.append(f"{part.name} is read as {name}, as Canvas numbers repeated names")
    # The number of any other file may be its own, so it keeps all its names.
    data = sorted((it for it in parts if not _is_program(it.name)), key=lambda it: it.number)
    files = {name: it.path for it in data for name in _names(it.name)}
    return Selection(files | {name: it.path for name, it in newest.items()}, remarks)


def _names(name: str) -> Iterator[str]:
    """Yields the name, and then each that it may have had before, since marks can pile up."""
    yield name
    if mark := _MARK.search(name):
        yield from _names(name[: mark.start()] + name[mark.end() :])


def _own_name(name: str, code: str) -> str:
    """A number is the student's own if their other files call the file by it."""
    *marked, bare = _names(name)
    used = (it for it in marked if re.search(rf"(?<![\w-]){re.escape(it)}(?![\w-])", code))
    return next(used, bare)


def _code_of(part: DownloadPart) -> str:
    """Returns a program's text without its comments, and nothing for a file that is no text."""
    if _bare(part.name).endswith(_CODE) and not part.path.is_symlink():
        with suppress(InputError):
            return re.sub(r"(?m)(^|\s)(# |//).*", "", read_text(part.path))
    return ""


def _is_program(name: str) -> bool:
    return _bare(name).endswith(_PROGRAMS) or bool(ARCHIVE_SUFFIX.search(_bare(name)))


def _bare(name: str) -> str:
    return list(_names(name.lower()))[-1]
