"""The mounts that show some of the machine's files, and hide others."""

import os
from collections.abc import Iterable
from pathlib import Path

from arena.sandbox.system_files import SYSTEM_LINKS


def mount_arguments(
    visible: Iterable[Path], writable: Iterable[Path], hidden: Iterable[Path]
) -> list[str]:
    """Shows and hides paths where they are. Of two that nest, the inner one decides."""
    secrets = {path.resolve() for path in hidden}
    kinds = {path: "--ro-bind" for path in visible if os.path.exists(path)}
    kinds |= dict.fromkeys(writable, "--bind")
    kinds |= {path.resolve(): kind for path, kind in kinds.items()}
    for path in list(kinds):
        real = path.resolve()
        for secret in secrets:
            if real in secret.parents and os.path.exists(secret):
                kinds.setdefault(path / secret.relative_to(real), "hide")

    links = [link for link in SYSTEM_LINKS if Path(link).is_symlink()]
    arguments = [word for link in links for word in ("--symlink", os.readlink(link), link)]  # noqa: PTH115
    mounted = dict.fromkeys(map(Path, links), "--ro-bind")
    last = []
    for path in sorted(kinds, key=lambda path: path.parts):
        kind = kinds[path]
        if kind == next((mounted[it] for it in path.parents if it in mounted), "hide"):
            continue
        mounted[path] = kind
        if kind != "hide":
            arguments += [kind, str(path.resolve()), str(path)]
        elif path.is_dir():
            arguments += ["--tmpfs", str(path)]
            last += ["--remount-ro", str(path)]
        else:
            arguments += ["--ro-bind", "/dev/null", str(path)]
    return arguments + last
