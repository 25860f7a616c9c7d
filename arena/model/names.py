"""Names of bots, and of the files that several layers must recognise."""

import re
import unicodedata

from arena.model.text import one_line, printable

MANIFEST_NAME = "bot.toml"
STORE_NAME = "run.sqlite"
CONTEST_DB_NAME = "contest.sqlite"
CUP_NAME = "cup.json"
FINAL_NAME = "final"
PLAYOFF_NAME = "playoff"
SEASONS_NAME = "seasons"
DEFAULT_RUNS = "runs"
SUBMITTED_SUFFIX = ".bots"
"""Of the folder beside a tournament file in which `arena submit` keeps its copies."""

MAX_NAME = 64


def checked_name(typed: str) -> str:
    """Raises ValueError with the cause."""
    name = unicodedata.normalize("NFC", typed).strip()
    if not name:
        raise ValueError("is empty")
    if printable(name) != name or "\n" in name or "\t" in name:
        raise ValueError("holds a control character")
    if len(name) > MAX_NAME:
        raise ValueError(f"is longer than {MAX_NAME} characters")
    return name


def name_from(text: str) -> str:
    """A valid name for a file that may be called anything."""
    return one_line(unicodedata.normalize("NFC", text), MAX_NAME) or "unnamed"


def same_name(one: str, other: str) -> bool:
    return folded(one) == folded(other)


def folded(name: str) -> str:
    return unicodedata.normalize("NFKC", name).casefold().strip()


def file_name(name: str) -> str:
    """Safe on every system. Two names may give the same."""
    return re.sub(r"[^\w-]+", "-", name).strip("-")[:48] or "bot"
