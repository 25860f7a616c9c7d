"""The calls on files that Landlock does not judge, or can only refuse."""

import errno
import os
import sys

assert sys.platform == "linux"

from arena.sandbox.landlock.keeper.deleted import DeletedFiles
from arena.sandbox.landlock.keeper.kernel import Held, call, failure, path_of
from arena.sandbox.landlock.keeper.plan import Plan
from arena.sandbox.landlock.keeper.request import CURRENT_FOLDER, GO_ON, Request

_SHARED_MEMORY = "/dev/shm/"
_NO_FOLLOW, _REMOVE_FOLDER = 0x100, 0x200
_NO_REPLACE, _EXCHANGE = 1, 2
_OPEN_FLAGS = os.O_RDWR | os.O_CREAT | os.O_EXCL | os.O_TRUNC | os.O_APPEND


def hold_within(folders: list[str], path: str, flags: int = 0) -> Held:
    """Opens first and checks afterwards, so that no link can be swapped in between."""
    with Held(os.open(path, os.O_PATH | flags)) as descriptor:
        real = os.readlink(path_of(descriptor)) + "/"
        if not any(real.startswith(f"{folder}/") for folder in folders):
            raise failure(errno.EACCES)
        return Held(os.dup(descriptor))


def split_last(path: str) -> tuple[str, str]:
    folder, _, name = path.rstrip("/").rpartition("/")
    return folder or "/", name


class Files:
    """Each public method answers the system call of its name."""

    def __init__(self, plan: Plan, deleted: DeletedFiles) -> None:
        self._plan = plan
        self._deleted = deleted
        self._is_build = plan.largest_file is None
        self._shared = f"{plan.private}/shm"
        self._writable = [*plan.writable, self._shared]
        self._stand_ins: dict[str, str] = {}
        os.mkdir(self._shared)

    def _path(self, request: Request, folder: int, address: int) -> str:
        """Locks between processes live in /dev/shm, so the command gets one of its own."""
        if not (name := request.text(address)):
            raise failure(errno.ENOENT)
        if name.startswith(_SHARED_MEMORY) and "/" not in name.removeprefix(_SHARED_MEMORY):
            return f"{self._shared}/{name.removeprefix(_SHARED_MEMORY)}"
        return request.path(folder, name)

    def _is_shared(self, path: str) -> bool:
        folder, name = split_last(path)
        return folder == self._shared and name not in (".", "..") and not path.endswith("/")

    def open(self, request: Request) -> int | None:
        return self._open(request, CURRENT_FOLDER, *request.arguments[:2])

    def openat(self, request: Request) -> int | None:
        return self._open(request, *request.arguments[:3])

    def _open(self, request: Request, folder: int, address: int, flags: int) -> int | None:
        path = self._path(request, folder, address)
        if flags & os.O_DIRECTORY:
            if flags & os.O_ACCMODE or not (stand_in := self._stand_in(path)):
                return GO_ON
            opened = os.open(stand_in, os.O_RDONLY | os.O_DIRECTORY)
        else:
            self._deleted.sweep()
            if not self._is_shared(path):
                return GO_ON
            opened = os.open(path, flags & _OPEN_FLAGS | os.O_NOFOLLOW, 0o600)
        with Held(opened):
            return request.give(opened, inheritable=not flags & os.O_CLOEXEC)

    def _stand_in(self, path: str) -> str | None:
        """Returns a folder of links to list in place of one that also holds secrets."""
        with Held(os.open(path, os.O_PATH | os.O_DIRECTORY)) as folder:
            real = os.readlink(path_of(folder))
        if real in self._plan.listings and real not in self._stand_ins:
            stand_in = f"{self._plan.private}/listing-{len(self._stand_ins)}"
            os.mkdir(stand_in)
            self._stand_ins[real] = stand_in
            for name in self._plan.listings[real]:
                os.symlink(os.path.join(real, name), f"{stand_in}/{name}")
        return self._stand_ins.get(real)

    def chmod(self, request: Request) -> int:
        address, mode = request.arguments[:2]
        return self._chmod(self._path(request, CURRENT_FOLDER, address), mode)

    def fchmod(self, request: Request) -> int:
        descriptor, mode = request.arguments[:2]
        return self._chmod(request.path(descriptor, ""), mode)

    def fchmodat(self, request: Request) -> int:
        folder, address, mode = request.arguments[:3]
        return self._chmod(self._path(request, folder, address), mode)

    def _chmod(self, path: str, mode: int) -> int:
        with hold_within(self._writable, path) as file:
            os.chmod(path_of(file), mode & 0o777)
        return 0

    def utimensat(self, request: Request) -> int:
        folder, address, times_at, flags = request.arguments[:4]
        path = self._path(request, folder, address) if address else request.path(folder, "")
        times = request.read(times_at, 32).ljust(32, b"\xff") if times_at else None
        with hold_within(self._writable, path, os.O_NOFOLLOW if flags & _NO_FOLLOW else 0) as file:
            return call("utimensat", CURRENT_FOLDER, path_of(file).encode(), times, 0)

    def link(self, request: Request) -> int | None:
        old, new = request.arguments[:2]
        return self._link(request, CURRENT_FOLDER, old, CURRENT_FOLDER, new)

    def linkat(self, request: Request) -> int | None:
        return self._link(request, *request.arguments[:4])

    def _link(self, request: Request, *where: int) -> int | None:
        old, new = self._path(request, *where[:2]), self._path(request, *where[2:])
        if not (self._is_shared(old) and self._is_shared(new)):
            return GO_ON
        return call("link", os.fsencode(old), os.fsencode(new))  # It follows no symbolic link.

    def unlink(self, request: Request) -> int | None:
        return self._remove(self._path(request, CURRENT_FOLDER, request.arguments[0]), 0)

    def rmdir(self, request: Request) -> int | None:
        path = self._path(request, CURRENT_FOLDER, request.arguments[0])
        return self._remove(path, _REMOVE_FOLDER)

    def unlinkat(self, request: Request) -> int | None:
        folder, address, flags = request.arguments[:3]
        return self._remove(self._path(request, folder, address), flags)

    def _remove(self, path: str, flags: int) -> int | None:
        """Only the keeper removes a bot's names, so what it finds under one stays there."""
        if self._is_build and not self._is_shared(path):
            return GO_ON
        parent, name = split_last(path)
        with hold_within(self._writable, parent, os.O_DIRECTORY) as folder:
            if flags & _REMOVE_FOLDER:
                os.rmdir(name, dir_fd=folder)
            else:
                self._deleted.keep(f"{path_of(folder)}/{name}")
                os.unlink(name, dir_fd=folder)
        self._deleted.sweep()
        return 0

    def rename(self, request: Request) -> int:
        old, new = request.arguments[:2]
        return self._rename(request, 0, CURRENT_FOLDER, old, CURRENT_FOLDER, new)

    def renameat(self, request: Request) -> int:
        return self._rename(request, 0, *request.arguments[:4])

    def renameat2(self, request: Request) -> int:
        flags = request.arguments[4] & (_NO_REPLACE | _EXCHANGE)
        return self._rename(request, flags, *request.arguments[:4])

    def _rename(self, request: Request, flags: int, *where: int) -> int:
        old_parent, old = split_last(self._path(request, *where[:2]))
        new_parent, new = split_last(self._path(request, *where[2:]))
        with (
            hold_within(self._writable, old_parent, os.O_DIRECTORY) as source,
            hold_within(self._writable, new_parent, os.O_DIRECTORY) as target,
        ):
            number = self._plan.numbers["renameat2"]
            names = (source, os.fsencode(old), target, os.fsencode(new))
            try:
                return call("syscall", number, *names, flags or _NO_REPLACE)
            except FileExistsError:
                if flags:
                    raise
            self._deleted.keep(f"{path_of(target)}/{new}")
            call("syscall", number, *names, 0)
        self._deleted.sweep()
        return 0
