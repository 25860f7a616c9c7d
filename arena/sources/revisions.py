"""Taking a bot out of a git revision, without touching the working tree."""

import os
import shutil
import subprocess
from collections.abc import Iterable
from dataclasses import dataclass, field
from pathlib import Path
from tempfile import TemporaryDirectory

from arena.model.errors import InputError
from arena.model.text import one_line

# A git hook sets these for its own repository, which need not be the bot's.
_OF_A_HOOK = {"GIT_DIR", "GIT_WORK_TREE", "GIT_INDEX_FILE", "GIT_COMMON_DIR"}
_SUBMODULE_MODE = "160000"


@dataclass
class Checkout:
    """A file or folder as a revision has it. The lists hold paths of the working tree."""

    original: Path
    copy: Path
    ignored: list[Path] = field(default_factory=list)
    untracked: list[Path] = field(default_factory=list)
    unwatched: list[Path] = field(default_factory=list)
    """Git was told not to look for changes in these files."""
    missing_submodules: list[Path] = field(default_factory=list)

    def copy_of(self, path: Path) -> Path:
        return self.copy / path.relative_to(self.original)


def check_out(path: Path, revision: str, folder: Path, shown: str) -> Checkout:
    """Writes the file or folder as it was, with its submodules, into `folder`."""
    path = path.resolve()
    nearest = next(it for it in (path, *path.parents) if os.path.lexists(it) and it.is_dir())
    found = _git(nearest, ["rev-parse", "--show-toplevel"], f"{shown}: is not in a git repository")
    top = Path(found.rstrip("\n")).resolve()
    verify = ["rev-parse", "--quiet", "--verify", "--end-of-options", f"{revision}^{{commit}}"]
    commit = _git(top, verify, f"{shown}: git knows no revision '{revision}'").strip()
    within = path.relative_to(top)
    thing = f"{commit}:{'/'.join(within.parts)}"
    _git(top, ["cat-file", "-e", thing], f"{shown}: is not part of that revision")
    checkout = Checkout(path, folder / within)
    _add_repository(checkout, top, commit, within, folder, f"{shown}: git cannot read it")
    if checkout.copy.is_symlink():
        raise InputError(f"{shown}: is a link in that revision; name what it points to")
    return checkout


def _add_repository(
    checkout: Checkout, top: Path, commit: str, within: Path, target: Path, complaint: str
) -> None:
    def listed(*options: str, index: Path | None = None) -> list[str]:
        arguments = ["ls-files", "-z", *options, "--", within.as_posix()]
        return _git(top, arguments, complaint, index).split("\0")[:-1]

    # `git archive` would leave out the files that are marked export-ignore.
    with TemporaryDirectory() as scratch:
        index = Path(scratch, "index")
        _git(top, ["read-tree", commit], complaint, index)
        entries = [line.split("\t", 1) for line in listed("--stage", index=index)]
        write = ["checkout-index", "-z", "--stdin", f"--prefix={target.absolute().as_posix()}/"]
        _git(top, write, complaint, index, (name for _, name in entries))
    others = ("--others", "--exclude-standard", "--directory")
    checkout.ignored += (top / name for name in listed(*others, "--ignored"))
    checkout.untracked += (top / name for name in listed(*others))
    checkout.unwatched += (top / line[2:] for line in listed("-v") if line[0] in "hsS")
    for facts, name in entries:
        mode, inner_commit, _ = facts.split()
        if mode == _SUBMODULE_MODE and os.path.lexists(top / name / ".git"):
            _add_repository(checkout, top / name, inner_commit, Path(), target / name, complaint)
        elif mode == _SUBMODULE_MODE:
            checkout.missing_submodules.append(top / name)


def _git(
    folder: Path,
    arguments: list[str],
    complaint: str,
    index: Path | None = None,
    names: Iterable[str] = (),
) -> str:
    """With an `index` of its own, git leaves the user's alone. It reads `names` as its input."""
    if not shutil.which("git"):
        raise InputError("a revision needs git, which is not on PATH")
    env = {name: value for name, value in os.environ.items() if name not in _OF_A_HOOK}
    env |= {"GIT_INDEX_FILE": str(index)} if index else {}
    command = ["git", "--literal-pathspecs", "-c", "core.splitIndex=false", *arguments]
    text = os.fsencode("".join(f"{name}\0" for name in names))
    done = subprocess.run(command, cwd=folder, env=env, input=text, capture_output=True)
    if done.returncode:
        said = one_line(done.stderr.decode(errors="replace"), 300)
        raise InputError(f"{complaint} (git: {said})" if said else complaint)
    return os.fsdecode(done.stdout)
