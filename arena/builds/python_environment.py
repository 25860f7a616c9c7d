"""Installing the packages that a Python bot asks for."""

import os
import sys
import sysconfig
import venv
from functools import partial
from pathlib import Path

from arena.builds.conditions import NETWORK_ADVICE, Conditions
from arena.builds.outages import probe_pip, unless_down
from arena.builds.requirements import imports_arena, is_plain, requirements_of, sdk_conflicts
from arena.builds.step import BuildError
from arena.builds.tool_versions import tool_versions
from arena.model.errors import InputError
from arena.model.text import one_line
from arena.runtime.toolchains import site_folders
from arena.sandbox.interface import kind_of
from arena.sources.bundle import Bundle, digest_of
from arena.system.cache import cached
from arena.system.folders import empty_folder
from arena.system.platforms import python_in
from arena.system.workspace import temporary_workspace


def python_environment(given: Conditions, name: str, bundle: Bundle) -> Path | None:
    """Returns None for a bot that asks for no package."""
    try:
        lines = requirements_of(bundle)
    except InputError as error:
        raise BuildError(str(error)) from error
    if not lines:
        return None
    # Installing wheels from the index runs none of the stranger's code. Anything else may.
    unrestricted = given.settings.network or not given.sandbox
    unusual = [line for line in lines if not is_plain(line)]
    if unusual and not unrestricted:
        line = one_line(unusual[0], 100)
        raise BuildError(f"'{line}' is more than a package's name; {NETWORK_ADVICE}")

    def install(folder: Path) -> None:
        empty_folder(folder)
        venv.create(folder, symlinks=os.name == "posix")
        if unusual:
            bundle.copy_to(folder / "sources")
        subfolder = "sources" if unusual else ""
        listing = folder / subfolder / "arena-requirements.txt"
        listing.write_text("\n".join(lines), encoding="utf-8")
        _link_sdk(folder)  # now: a stranger's setup.py could leave a link in its place
        pip = ["python", "-m", "pip", "--python", str(python_in(folder)), "install"]
        pip += ["--quiet", "--disable-pip-version-check", "--no-warn-conflicts"]
        pip += ["--ignore-installed", "--no-cache-dir", "--requirement", str(listing)]
        pip += [] if unrestricted else ["--only-binary", ":all:"]
        given.site(folder, network=True, trusted=not unrestricted).run(pip, subfolder)

    def make(folder: Path) -> None:
        given.listener.note(f"Installing the requirements of {name}")
        try:
            unless_down(name, partial(install, folder), partial(probe_pip, given.probe_site))
        except BuildError as error:
            cause = f"its requirements cannot be installed: pip {error.reason.rpartition('` ')[2]}"
            if not unrestricted and "No matching distribution" in error.output:
                error.output += (
                    f"\n(Only wheels are taken. For a source package, {NETWORK_ADVICE}.)"
                )
            raise BuildError(cause, error.output) from error

    sources = bundle.digest if unusual else ""
    tools = tool_versions(()) if unrestricted else []  # Pip may compile a source package.
    conditions = (sys.executable, sys.version, unrestricted, kind_of(given.sandbox), tools)
    key = digest_of(lines, sources, conditions)
    environment = cached("environments", key, make, given.holder)
    _check_sdk(given, environment, bundle)
    return environment


def _check_sdk(given: Conditions, environment: Path, bundle: Bundle) -> None:
    """A bot with gRPC code of its own may have any versions, so only a failed import counts."""
    if (conflicts := sdk_conflicts(_site_of(environment))) and imports_arena(bundle):
        with temporary_workspace("build") as scratch:
            (folder := scratch / "build").mkdir()
            site = given.site(folder, False, visible=(environment,), python=python_in(environment))
            try:
                site.run(["python", "-c", "import arena.sdk"])
            except BuildError as error:
                raise BuildError(f"its requirements install {conflicts}", error.output) from error


def _site_of(environment: Path) -> Path:
    bases = {"base": str(environment), "platbase": str(environment)}
    return Path(sysconfig.get_path("purelib", "venv", bases))


def _link_sdk(environment: Path) -> None:
    """Adds arena's packages after the bot's own, so the SDK works and the bot's versions win."""
    lines = [f"import site; site.addsitedir({str(folder)!a})" for folder in site_folders()]
    (_site_of(environment) / "zz-arena-sdk.pth").write_text("\n".join(lines) + "\n")
