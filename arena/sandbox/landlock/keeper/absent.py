"""Telling a build that the files which it may not read do not exist.

Tools look for settings in /etc and in every folder above their own, and give up on a file that
they can find but not open. This guards no secret. It would slow a bot's start, so bots go without.
"""

import errno
import os
import sys

assert sys.platform == "linux"

from arena.sandbox.landlock.keeper.kernel import failure
from arena.sandbox.landlock.keeper.plan import Plan
from arena.sandbox.landlock.keeper.request import GO_ON, Request


class AbsentFiles:
    """Each public method answers the system call of its name."""

    def __init__(self, plan: Plan) -> None:
        self._shown = tuple(f"{it}/" for it in (*plan.readable, *plan.writable, "/proc", "/dev"))

    def stat(self, request: Request) -> None:
        self._look_up(request, request.arguments[0])
        return GO_ON

    def statx(self, request: Request) -> None:
        self._look_up(request, request.arguments[1])
        return GO_ON

    lstat = access = stat
    newfstatat = faccessat = faccessat2 = statx

    def _look_up(self, request: Request, address: int) -> None:
        try:
            path = request.text(address)
        except OSError:
            return
        is_closed = path.startswith("/") and not self._is_shown(path) and os.path.isfile(path)
        if is_closed and not self._is_shown(os.path.realpath(path)):
            raise failure(errno.ENOENT)

    def _is_shown(self, path: str) -> bool:
        return f"{path}/".startswith(self._shown)
