"""Building a bot's sources into a program that can start, through the cache."""

import errno
import os
import platform
import shutil
import sys
import sysconfig
import venv
from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import cached_property, partial
from pathlib import Path
from typing import Any

from arena.builds.outages import OutageError, probe_kits, probe_pip, unless_down
from arena.builds.requirements import imports_arena, is_plain, requirements_of, sdk_conflicts
from arena.builds.settings_files import MAVEN_SETTINGS, files_with_credentials
from arena.builds.step import BuildError, BuildSite
from arena.builds.tool_versions import tool_versions
from arena.model import bundled
from arena.model.errors import HarnessError, InputError
from arena.model.listener import Listener
from arena.model.settings import Build, Words
from arena.model.text import one_line
from arena.runtime.shims import which
from arena.runtime.spec import Program
from arena.runtime.toolchains import Toolchain, site_folders, toolchain_of
from arena.sources.bundle import Bundle, digest_of, hashes_of, read_bundle
from arena.system.cache import cached
from arena.system.folders import remove_folder
from arena.system.platforms import platform_name, python_in
from arena.system.workspace import temporary_workspace

_BAD_SOURCES = (errno.ENAMETOOLONG, errno.EISDIR, errno.ELOOP, errno.ENOENT, errno.EEXIST)
_PROBE_LIMITS = Build(seconds=120)
_NETWORK_ADVICE = "set `network = true` under [build] in the tournament file"


@dataclass(frozen=True)
class Builder:
    settings: Build
    sandboxed: bool
    listener: Listener
    hidden: tuple[Path, ...] = ()
    holder: str | None = None
    """The cache notes this beside all that holds the bot's sources, so that it can be purged."""

    def build(self, name: str, bundle: Bundle) -> Program:
        """Raises BuildError, or OutageError if a package index is at fault."""
        try:
            return self._build(name, bundle)
        except OSError as error:
            if error.errno not in _BAD_SOURCES:
                raise
            raise BuildError(f"its files cannot be used: {error.strerror}") from error

    def _build(self, name: str, bundle: Bundle) -> Program:
        manifest = bundle.manifest
        environment = self._python_environment(name, bundle)
        python = python_in(environment) if environment else Path(sys.executable)
        extra = (environment,) if environment else ()

        def make(folder: Path) -> None:
            if manifest.build:
                self.listener.note(f"Building {name}")
                self._compile(name, bundle, folder, python, extra)
            else:
                bundle.copy_to(folder)

        tools = [sys.version, *tool_versions(manifest.build)] if manifest.build else []
        folder = cached("builds", self._key(bundle, str(python), *tools), make, self.holder)
        visible = (folder, *extra)
        return Program(
            manifest.command, folder, visible, self._hidden, python, tcp=manifest.tcp, cached=True
        )

    def _key(self, bundle: Bundle, *more: object) -> str:
        protos = {path.name: path for path in bundled.PROTO.rglob("*.proto")}
        machine = (platform_name(), platform.machine())
        conditions = (self.sandboxed, self.settings.network)
        return digest_of(bundle.digest, hashes_of(protos), machine, conditions, more)

    @cached_property
    def _hidden(self) -> tuple[Path, ...]:
        return (*self.hidden, *files_with_credentials()) if self.sandboxed else self.hidden

    def _site(self, folder: Path, network: bool, **more: Any) -> BuildSite:
        return BuildSite(folder, self.settings, self.sandboxed, network, self._hidden, **more)

    def _probe_site(self, folder: Path) -> BuildSite:
        """It has limits of its own, or tight ones for builds would look like an outage."""
        return replace(self._site(folder, network=True, trusted=True), limits=_PROBE_LIMITS)

    def _compile(
        self, name: str, bundle: Bundle, folder: Path, python: Path, extra: tuple[Path, ...]
    ) -> None:
        commands = bundle.manifest.build
        self._check_maven_settings(commands)
        # Each build has its own copy of the package caches, so none can poison another's.
        home = folder.with_suffix(".home") if self.sandboxed else None
        primed, outage = None, None
        try:
            primed = self._kit_home(name, commands[0][0]) if home else None
        except OutageError as error:  # A bot that brings its dependencies along can do without.
            outage = error

        def attempt() -> None:
            _empty(folder)
            if home:
                _empty(home)
            if home and primed:
                shutil.copytree(primed, home, symlinks=True, dirs_exist_ok=True)
            _lay_out(bundle, folder)  # after the home, since Cargo goes by the age of files
            site = self._site(
                folder, self.settings.network, home=home, visible=extra, python=python
            )
            for command in commands:
                site.run(command)

        try:
            if self.settings.network or not self.sandboxed:
                toolchains = {it for command in commands if (it := _downloading(command[0]))}
                self._fetching(name, attempt, toolchains)
            else:
                attempt()
        except BuildError as error:
            if outage:
                raise outage from error
            if self.sandboxed and not self.settings.network and error.output:
                error.output += f"\n(The build had no network. If it needs it, {_NETWORK_ADVICE}.)"
            raise
        finally:
            if home:
                remove_folder(home)

    def _fetching(self, name: str, build: Callable[[], None], toolchains: set[Toolchain]) -> None:
        if toolchains:
            unless_down(name, build, partial(probe_kits, self._probe_site, toolchains))
        else:
            build()

    def _check_maven_settings(self, commands: tuple[Words, ...]) -> None:
        """Maven cannot start while its settings are hidden, and that is not the bot's fault."""
        for file in self._hidden if any(it[0] == "mvn" for it in commands) else ():
            if file.name == MAVEN_SETTINGS:
                raise HarnessError(
                    f"{file} holds a password, which a build could read; "
                    "take it out, and name a proxy in HTTPS_PROXY"
                )

    def _kit_home(self, name: str, program: str) -> Path | None:
        """Returns a home that holds the dependencies of this language's starter kit."""
        if (toolchain := _downloading(program)) is None:
            return None
        kit = read_bundle(bundled.BOTS / toolchain.kit, toolchain.kit)

        def make(folder: Path) -> None:
            self._fetching(name, partial(self._build_kit, toolchain.kit, kit, folder), {toolchain})

        try:
            return (
                cached("dependencies", self._key(kit, tool_versions(kit.manifest.build)), make)
                / "home"
            )
        except BuildError as error:
            cause = f"{error.reason}\n{error.output[-1000:]}"
            self.listener.warn(f"the {toolchain.kit} kit's dependencies are missing: {cause}")
            return None

    def _build_kit(self, language: str, kit: Bundle, folder: Path) -> None:
        """The kit is our own code, so its build may use the network."""
        self.listener.note(f"Fetching and compiling the dependencies of the {language} kit, once")
        _empty(folder)
        (folder / "home").mkdir()
        _lay_out(kit, folder / "kit")
        site = self._site(folder / "kit", network=True, home=folder / "home")
        for command in kit.manifest.build:
            site.run(command)
        remove_folder(folder / "kit")

    def _python_environment(self, name: str, bundle: Bundle) -> Path | None:
        try:
            lines = requirements_of(bundle)
        except InputError as error:
            raise BuildError(str(error)) from error
        if not lines:
            return None
        # Installing wheels from the index runs none of the stranger's code. Anything else may.
        unrestricted = self.settings.network or not self.sandboxed
        unusual = [line for line in lines if not is_plain(line)]
        if unusual and not unrestricted:
            line = one_line(unusual[0], 100)
            raise BuildError(f"'{line}' is more than a package's name; {_NETWORK_ADVICE}")

        def install(folder: Path) -> None:
            _empty(folder)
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
            self._site(folder, network=True, trusted=not unrestricted).run(pip, subfolder)

        def make(folder: Path) -> None:
            self.listener.note(f"Installing the requirements of {name}")
            try:
                unless_down(name, partial(install, folder), partial(probe_pip, self._probe_site))
            except BuildError as error:
                cause = (
                    f"its requirements cannot be installed: pip {error.reason.rpartition('` ')[2]}"
                )
                raise BuildError(cause, error.output) from error

        sources = bundle.digest if unusual else ""
        tools = tool_versions(()) if unrestricted else []  # Pip may compile a source package.
        conditions = (sys.executable, sys.version, unrestricted, self.sandboxed, tools)
        key = digest_of(lines, sources, conditions)
        environment = cached("environments", key, make, self.holder)
        self._check_sdk(environment, bundle)
        return environment

    def _check_sdk(self, environment: Path, bundle: Bundle) -> None:
        """A bot with gRPC code of its own may have any versions, so only a failed import counts."""
        if (conflicts := sdk_conflicts(_site_of(environment))) and imports_arena(bundle):
            with temporary_workspace("build") as scratch:
                (folder := scratch / "build").mkdir()
                site = self._site(
                    folder, False, visible=(environment,), python=python_in(environment)
                )
                try:
                    site.run(["python", "-c", "import arena.sdk"])
                except BuildError as error:
                    raise BuildError(
                        f"its requirements install {conflicts}", error.output
                    ) from error


def _downloading(program: str) -> Toolchain | None:
    """Returns the program's toolchain, if that is installed and downloads packages."""
    toolchain = toolchain_of(program)
    return toolchain if toolchain and toolchain.fetch and which(toolchain.programs[0]) else None


def _empty(folder: Path) -> None:
    remove_folder(folder)
    folder.mkdir()


def _lay_out(bundle: Bundle, folder: Path) -> None:
    bundle.copy_to(folder)
    if not os.path.lexists(folder / "proto"):
        shutil.copytree(bundled.PROTO, folder / "proto")


def _site_of(environment: Path) -> Path:
    bases = {"base": str(environment), "platbase": str(environment)}
    return Path(sysconfig.get_path("purelib", "venv", bases))


def _link_sdk(environment: Path) -> None:
    """Adds arena's packages after the bot's own, so the SDK works and the bot's versions win."""
    lines = [f"import site; site.addsitedir({str(folder)!a})" for folder in site_folders()]
    (_site_of(environment) / "zz-arena-sdk.pth").write_text("\n".join(lines) + "\n")
