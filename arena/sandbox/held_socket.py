"""Reaching a socket in a folder that a bot can write to."""

import os
import stat
import sys


class HeldSocket:
    """It holds the socket itself, so the bot cannot put a link to another in its place."""

    def __init__(self) -> None:
        self._descriptor: int | None = None

    def address(self, path: str) -> str | None:
        """Returns None until there is a socket at the path."""
        if sys.platform == "linux" and self._descriptor is None:
            try:
                descriptor = os.open(path, os.O_PATH | os.O_NOFOLLOW)
            except OSError:
                return None
            if stat.S_ISSOCK(os.fstat(descriptor).st_mode):
                self._descriptor = descriptor
            else:
                os.close(descriptor)
        return None if self._descriptor is None else f"unix:/proc/self/fd/{self._descriptor}"

    def close(self) -> None:
        if self._descriptor is not None:
            os.close(self._descriptor)
            self._descriptor = None
