"""Taking a bot out of a git revision, without touching the working tree."""

import os
import subprocess
from pathlib import Path

from arena.model.errors import InputError
from arena.model.text import one_line

# A git hook sets these for its own repository, which need not be the bot's.
_OF_A_HOOK = {"GIT_DIR", "GIT_WORK_TREE", "GIT_INDEX_FILE", "GIT_COMMON_DIR"}


def copy_revision(path: Path, revision: str, folder: Path, shown: str) -> Path:
    """Writes the file as it was, or the folder as an archive, into `folder`."""
    path = path.resolve()
    nearest = next(it for it in (path, *path.parents) if os.path.lexists(it) and it.is_dir())
    found = _git(nearest, ["rev-parse", "--show-toplevel"], f"{shown}: is not in a git repository")
    top = Path(os.fsdecode(found).rstrip("\n")).resolve()
    verify = ["rev-parse", "--quiet", "--verify", "--end-of-options", f"{revision}^{{commit}}"]
    commit = _git(top, verify, f"{shown}: git knows no revision '{revision}'").decode().strip()
    thing = f"{commit}:{'/'.join(path.relative_to(top).parts)}"
    kind = _git(top, ["cat-file", "-t", thing], f"{shown}: is not part of that revision")
    unreadable = f"{shown}: git cannot read it"
    if kind.strip() == b"blob":
        copy = folder / path.name
        copy.write_bytes(_git(top, ["cat-file", "blob", thing], unreadable))
    else:
        copy = folder / "revision.tar"
        _git(top, ["archive", "--format=tar", f"--output={copy}", thing], unreadable)
    return copy


def _git(folder: Path, arguments: list[str], complaint: str) -> bytes:
    env = {name: value for name, value in os.environ.items() if name not in _OF_A_HOOK}
    try:
        done = subprocess.run(["git", *arguments], cwd=folder, env=env, capture_output=True)
    except FileNotFoundError as error:
        raise InputError("a revision needs git, which is not on PATH") from error
    if done.returncode:
        said = one_line(done.stderr.decode(errors="replace"), 300)
        raise InputError(f"{complaint} (git: {said})" if said else complaint)
    return done.stdout
