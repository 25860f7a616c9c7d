"""Where the top-level folders are, in a wheel and in a checkout."""

from pathlib import Path

PACKAGE = Path(__file__).resolve().parent.parent
_ROOT = PACKAGE / "_bundled" if (PACKAGE / "_bundled").is_dir() else PACKAGE.parent

BOTS = _ROOT / "bots"
DOCS = _ROOT / "docs"
PLUGIN = _ROOT / "plugin"
PROTO = _ROOT / "proto"
TOURNAMENTS = _ROOT / "tournaments"


def bots_in(folder: str) -> dict[str, Path]:
    return {name: BOTS / folder / f"{name}.py" for name in ("greedy", "counter", "search")}
