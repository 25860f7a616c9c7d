"""Counting the files that a bot has deleted, for as long as it still uses them."""

import fcntl
import os
import stat
import sys

assert sys.platform == "linux"

from arena.sandbox.landlock.keeper.kernel import Held
from arena.sandbox.landlock.keeper.processes import members

_PAGE = 4096


class DeletedFiles:
    """Each keeps a name in a folder that is measured with the scratch space."""

    def __init__(self, folder: str, group: int) -> None:
        self._folder = folder
        self._group = group
        self._count = 0
        self.kept: list[str] = []

    def keep(self, path: str) -> None:
        """Call it before a name is removed, and `sweep` afterwards."""
        if stat.S_ISREG(os.lstat(path).st_mode):
            self._count += 1
            name = f"{self._folder}/deleted-{self._count}"
            os.link(path, name)
            self.kept.append(name)

    def sweep(self) -> None:
        kept, self.kept = self.kept, []
        for name in kept:
            if self._is_in_use(name):
                self.kept.append(name)
            else:
                os.unlink(name)

    def _is_in_use(self, name: str) -> bool:
        if (found := os.stat(name)).st_nlink > 1:
            return False  # It is counted under its other name.
        try:
            os.chmod(name, 0o700)
            with Held(os.open(name, os.O_RDONLY)) as file:
                # The kernel grants this only if nobody else has the file open.
                fcntl.fcntl(file, fcntl.F_SETLEASE, fcntl.F_WRLCK)
                return found.st_size > _PAGE and self._is_mapped(found.st_ino)
        except OSError:
            return True

    def _is_mapped(self, inode: int) -> bool:
        """On a container's overlay file system, a mapping does not count as an open file."""
        for pid in members(self._group):
            try:
                with open(f"/proc/{pid}/maps", "rb") as maps:
                    if any(b" %d " % inode in line for line in maps):
                        return True
            except (FileNotFoundError, ProcessLookupError):
                continue
        return False
