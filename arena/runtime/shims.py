"""Finding the real program behind a version manager's shim, which cannot work in a sandbox."""

import os
import shutil
import subprocess
from contextlib import suppress
from functools import cache
from pathlib import Path

_MANAGERS = {
    "asdf": "ASDF_DATA_DIR",
    "mise": "MISE_DATA_DIR",
    "volta": "VOLTA_HOME",
    **{name: f"{name.upper()}_ROOT" for name in ("pyenv", "rbenv", "nodenv", "goenv", "jenv")},
}
"""Each has a command `which`, and a variable that moves its folder."""


def which(program: str) -> str | None:
    """Works as `shutil.which`, but follows a shim to the version that the user has chosen."""
    found = shutil.which(program)
    return found and _behind(Path(found))


@cache
def _behind(shim: Path) -> str:
    root = shim.parent.parent
    for name, variable in _MANAGERS.items():
        is_its_folder = root.name.lstrip(".").lower() == name or str(root) == os.environ.get(
            variable
        )
        if is_its_folder and shim.parent.name == ("bin" if name == "volta" else "shims"):
            # A shim of mise is a link to mise itself, which need not be on PATH.
            places = (name, root / "bin" / name, shim.resolve().with_name(name))
            for manager in filter(None, map(shutil.which, map(str, places))):
                with suppress(OSError, subprocess.SubprocessError):
                    return _ask(manager, shim) or str(shim)
    return str(shim)


def _ask(manager: str, shim: Path) -> str | None:
    answer = subprocess.check_output(
        [manager, "which", shim.name],
        stdin=subprocess.DEVNULL,
        stderr=subprocess.DEVNULL,
        timeout=30,
    )
    return shutil.which(os.fsdecode(answer).strip())
