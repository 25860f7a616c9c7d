"""Telling whose the cloned repositories of an assignment are."""

import re
from collections import Counter
from collections.abc import Callable, Sequence
from functools import lru_cache
from pathlib import Path


def owners_by_folder(entries: Sequence[Path], is_owner: Callable[[str], bool]) -> dict[Path, str]:
    """A repository is called ASSIGNMENT-OWNER, and both may hold hyphens."""
    names = {it: slug(it.name) for it in entries if it.is_dir()}
    starts = Counter(
        name[: at + 1]
        for name in names.values()
        for at, letter in enumerate(name)
        if letter == "-" and is_owner(name[at + 1 :])
    )
    if not starts:
        return {}
    start = max(starts, key=lambda it: (starts[it], -len(it)))
    return {it: name.removeprefix(start) for it, name in names.items() if name.startswith(start)}


@lru_cache(maxsize=4096)
def slug(name: str) -> str:
    return re.sub(r"[^a-z0-9_]+", "-", name.lower()).strip("-")
