"""Telling a bot that cannot be built from a package index that is down.

A build can print anything, so its output decides only whether to look. What is believed is a
request of arena's own, for a package that the bot has not chosen.
"""

import re
from collections.abc import Callable, Iterable
from contextlib import suppress
from pathlib import Path
from time import sleep
from typing import TypeVar

from arena.builds.step import BuildError, BuildSite, LimitError
from arena.model.errors import HarnessError
from arena.model.text import last_lines, one_line
from arena.runtime.toolchains import Toolchain
from arena.sources.bundle import read_bundle
from arena.system import bundled
from arena.system.workspace import temporary_workspace

T = TypeVar("T")

Probe = Callable[[], str | None]
"""It says why an index cannot be used, or returns None if it can."""
SiteIn = Callable[[Path], BuildSite]

_PAUSES = (1, 3)
_ABOUT_DOWNLOADS = re.compile(
    r"(?i)download|fetch|network|conn|resolv|time.{0,3}out|http|proxy|dial |registry|transfer"
    r"|distribution|EOF|ENOTFOUND|EAI_AGAIN|ssl|certificate|offline|unreachable"
)
# An index may lack the package, and some say so with 403.
_PIP_COMPLAINT = re.compile(r"Could not fetch URL \S+ (?!40[34]|410)(.*) - skipping")


class OutageError(HarnessError):
    """A package index is down, which is nobody's fault."""


def is_about_downloads(error: BuildError) -> bool:
    return bool(_ABOUT_DOWNLOADS.search(last_lines(error.output, 30)))


def unless_down(name: str, build: Callable[[], T], probe: Probe) -> T:
    """Raises BuildError only for a build that failed with the index up before and after it."""
    try:
        return build()
    except LimitError as error:  # A second try would take as long again.
        _check_index(name, probe, error)
        raise
    except BuildError as error:
        if not is_about_downloads(error):
            raise
        for pause in _PAUSES:
            if probe() is None:
                break
            sleep(pause)
        else:
            _check_index(name, probe, error)
    try:
        return build()
    except BuildError as error:
        _check_index(name, probe, error)
        raise


def _check_index(name: str, probe: Probe, error: BuildError) -> None:
    if (cause := probe()) is not None:
        raise OutageError(
            f"{name or 'it'} cannot be built while the package index is down, and is not blamed; "
            f"try again once that answers. The index: {one_line(cause, 300)}\n"
            f"{last_lines(error.output, 15)}".rstrip()
        )


def probe_pip(site_in: SiteIn) -> str | None:
    """Pip skips an index that fails, and says so only in its log."""
    command = ["python", "-m", "pip", "download", "--quiet", "--disable-pip-version-check"]
    command += ["--no-input", "--no-cache-dir", "--no-deps", "--only-binary", ":all:"]
    command += ["--retries", "0", "--log", "log", "pip"]
    with temporary_workspace("probe") as scratch:
        (folder := scratch / "probe").mkdir()
        failure = None
        try:
            site_in(folder).run(command)
        except BuildError as error:
            if "No matching distribution" not in error.output:
                failure = _last_words(error)
        with suppress(FileNotFoundError):
            if found := _PIP_COMPLAINT.search((folder / "log").read_text(errors="replace")):
                return found[1]
        return failure


def probe_kits(site_in: SiteIn, toolchains: Iterable[Toolchain]) -> str | None:
    """Fetches something that each language's starter kit needs."""
    for toolchain in toolchains:
        with temporary_workspace("probe") as scratch:
            read_bundle(bundled.BOTS / toolchain.kit, toolchain.kit).copy_to(scratch / "probe")
            try:
                site_in(scratch / "probe").run(toolchain.fetch)
            except BuildError as error:
                if _ABOUT_DOWNLOADS.search(error.output) or isinstance(error, LimitError):
                    return _last_words(error)
    return None


def _last_words(error: BuildError) -> str:
    lines = filter(_ABOUT_DOWNLOADS.search, error.output.splitlines())
    return next(lines, last_lines(error.output, 1) or error.reason)
