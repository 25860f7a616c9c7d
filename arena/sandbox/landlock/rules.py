"""The Landlock rules for a view of the files."""

import sys
from contextlib import suppress
from pathlib import Path

from arena.sandbox.landlock.view import View

assert sys.platform == "linux"

from landlockpy import AccessFS, AccessNet, Ruleset, Scope

_READ_FILE = AccessFS.READ_FILE | AccessFS.EXECUTE
_READ = _READ_FILE | AccessFS.READ_DIR
_WRITE_FILE = AccessFS.WRITE_FILE | AccessFS.TRUNCATE
_WRITE = _READ | _WRITE_FILE | AccessFS.REFER | AccessFS.REMOVE_DIR | AccessFS.REMOVE_FILE
_WRITE |= AccessFS.MAKE_DIR | AccessFS.MAKE_REG | AccessFS.MAKE_SYM | AccessFS.MAKE_FIFO
_DEVICES = ("/dev/null", "/dev/zero", "/dev/full", "/dev/random", "/dev/urandom")
_MACHINE = ("/proc/cpuinfo", "/proc/meminfo", "/proc/stat", "/proc/uptime", "/proc/version")


def ruleset_for(view: View) -> Ruleset:
    """The filter closes the network and signals on every kernel. Newer ones add a second guard."""
    ruleset = Ruleset(handled_net=AccessNet.NONE, scoped=Scope.SIGNAL | Scope.ABSTRACT_UNIX_SOCKET)
    rules: list[tuple[Path | str, AccessFS]] = [
        *((path, _READ if path.is_dir() else _READ_FILE) for path in view.readable),
        *((path, AccessFS.READ_DIR) for path in view.listable),
        *((path, _WRITE) for path in view.writable),
        *((path, AccessFS.READ_FILE | _WRITE_FILE) for path in _DEVICES),
        *((path, AccessFS.READ_FILE) for path in _MACHINE),
    ]
    return _with_rules(ruleset, rules)


def keepers_ruleset(view: View, private: Path) -> Ruleset:
    """Under any rules, a keeper cannot be led into another process's folders in /proc."""
    writing = (_WRITE | AccessFS.MAKE_SOCK) & ~_READ
    ruleset = Ruleset(handled_fs=writing, handled_net=AccessNet.NONE, scoped=Scope.SIGNAL)
    rules: list[tuple[Path | str, AccessFS]] = [
        *((path, writing) for path in (*view.writable, private)),
        *((path, _WRITE_FILE) for path in (*_DEVICES, "/proc")),
    ]
    return _with_rules(ruleset, rules)


def _with_rules(ruleset: Ruleset, rules: list[tuple[Path | str, AccessFS]]) -> Ruleset:
    for path, access in rules:
        with suppress(FileNotFoundError, PermissionError):  # Without a rule, it stays closed.
            ruleset.allow_path(path, access)
    return ruleset
