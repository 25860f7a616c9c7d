"""Landlock behind the interface of a sandbox."""

import platform
import sys

from arena.sandbox.interface import Confinement, Enclosure, Obstacle, Sandbox

_OLDEST_ABI = 3
"""Before it, Landlock lets any file be truncated."""
_REMEDY = "# Use Linux 6.2 or later on x86-64 or ARM64, with Landlock among its security modules."


class Landlock(Sandbox):
    """Its libraries exist only on Linux, and are loaded only where it is tried."""

    kind = "landlock"
    has_scratch_on_disk = True

    def obstacle(self) -> Obstacle | None:
        cause = self._cause()
        return Obstacle(cause, _REMEDY) if cause else None

    def _cause(self) -> str | None:
        if sys.platform == "linux":
            from landlockpy import abi_version

            from arena.sandbox.landlock.enclosure import failure_of

            if platform.machine() not in ("x86_64", "aarch64") or sys.maxsize < 2**32:
                return "Landlock is used only with a 64-bit Python on x86-64 or ARM64"
            try:
                abi = abi_version()
            except OSError:
                abi = 0
            if not abi:
                return "this kernel offers no Landlock"
            if abi < _OLDEST_ABI:
                return f"Landlock before Linux 6.2 (here ABI {abi}) lets a bot empty any file"
            return failure_of(self)
        return "Landlock needs Linux"

    def enclose(self, confinement: Confinement) -> Enclosure:
        if sys.platform == "linux":
            from arena.sandbox.landlock.enclosure import KeptEnclosure

            return KeptEnclosure(self, confinement)
        raise OSError("only Linux has Landlock")
