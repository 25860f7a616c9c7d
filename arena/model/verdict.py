"""One line of a check."""

from dataclasses import dataclass
from typing import Literal


@dataclass(frozen=True)
class Verdict:
    step: str
    status: Literal["ok", "warning", "failed", "skipped"]
    summary: str
    detail: str = ""
    game: str | None = None
