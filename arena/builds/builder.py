"""Building a bot's sources into a program that can start, through the cache."""

import errno
import os
import platform
import shutil
import sys
from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from pathlib import Path

from arena.builds.conditions import NETWORK_ADVICE, Conditions
from arena.builds.outages import OutageError, is_about_downloads, probe_kits, unless_down
from arena.builds.python_environment import python_environment
from arena.builds.settings_files import MAVEN_SETTINGS
from arena.builds.step import BuildError
from arena.builds.tool_versions import stamps_of, tool_versions
from arena.model.errors import HarnessError
from arena.model.settings import Words
from arena.runtime.shims import which
from arena.runtime.spec import Program
from arena.runtime.toolchains import Toolchain, toolchain_of
from arena.sandbox.interface import kind_of
from arena.sources.bundle import Bundle, digest_of, hashes_of, read_bundle
from arena.system import bundled
from arena.system.cache import cached
from arena.system.folders import empty_folder, remove_folder
from arena.system.platforms import platform_name, python_in

_BAD_SOURCES = (errno.ENAMETOOLONG, errno.EISDIR, errno.ELOOP, errno.ENOENT, errno.EEXIST)


@dataclass(frozen=True)
class Builder(Conditions):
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
        environment = python_environment(self, name, bundle)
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
            manifest.command,
            folder,
            visible,
            self.all_hidden,
            python,
            transport=manifest.transport,
            cached=True,
        )

    def _key(self, bundle: Bundle, *more: object) -> str:
        protos = {path.name: path for path in bundled.PROTO.rglob("*.proto")}
        machine = (platform_name(), platform.machine())
        conditions = (kind_of(self.sandbox), self.settings.network)
        return digest_of(bundle.digest, hashes_of(protos), machine, conditions, more)

    def _compile(
        self, name: str, bundle: Bundle, folder: Path, python: Path, extra: tuple[Path, ...]
    ) -> None:
        commands = bundle.manifest.build
        self._check_maven_settings(commands)
        # Each build has its own copy of the package caches, so none can poison another's.
        home = folder.with_suffix(".home") if self.sandbox else None
        primed, outage = None, None
        try:
            primed = self._kit_home(name, commands[0][0]) if home else None
        except OutageError as error:  # A bot that brings its dependencies along can do without.
            outage = error

        def attempt() -> None:
            empty_folder(folder)
            if home:
                empty_folder(home)
            if home and primed:
                shutil.copytree(primed, home, symlinks=True, dirs_exist_ok=True)
            _lay_out(bundle, folder)  # after the home, since Cargo goes by the age of files
            site = self.site(folder, self.settings.network, home=home, visible=extra, python=python)
            for command in commands:
                site.run(command)

        try:
            if self.settings.network or not self.sandbox:
                toolchains = {it for command in commands if (it := _downloading(command[0]))}
                self._fetching(name, attempt, toolchains)
            else:
                attempt()
        except BuildError as error:
            if outage:
                raise outage from error
            if self.sandbox and not self.settings.network and is_about_downloads(error):
                error.output += f"\n(The build had no network. If it needs it, {NETWORK_ADVICE}.)"
            raise
        finally:
            if home:
                remove_folder(home)

    def _fetching(self, name: str, build: Callable[[], None], toolchains: set[Toolchain]) -> None:
        if toolchains:
            unless_down(name, build, partial(probe_kits, self.probe_site, toolchains))
        else:
            build()

    def _check_maven_settings(self, commands: tuple[Words, ...]) -> None:
        """Maven cannot start while its settings are hidden, and that is not the bot's fault."""
        for file in self.all_hidden if any(it[0] == "mvn" for it in commands) else ():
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
                cached("dependencies", self._key(kit, stamps_of(toolchain.programs)), make) / "home"
            )
        except BuildError as error:
            cause = f"{error.reason}\n{error.output[-1000:]}"
            self.listener.warn(f"the {toolchain.kit} kit's dependencies are missing: {cause}")
            return None

    def _build_kit(self, language: str, kit: Bundle, folder: Path) -> None:
        """The kit is our own code, so its build may use the network."""
        self.listener.note(f"Fetching and compiling the dependencies of the {language} kit, once")
        empty_folder(folder)
        (folder / "home").mkdir()
        _lay_out(kit, folder / "kit")
        site = self.site(folder / "kit", network=True, home=folder / "home")
        for command in kit.manifest.build:
            site.run(command)
        remove_folder(folder / "kit")


def _downloading(program: str) -> Toolchain | None:
    """Returns the program's toolchain, if that is installed and downloads packages."""
    toolchain = toolchain_of(program)
    return toolchain if toolchain and toolchain.fetch and which(toolchain.programs[0]) else None


def _lay_out(bundle: Bundle, folder: Path) -> None:
    bundle.copy_to(folder)
    if not os.path.lexists(folder / "proto"):
        shutil.copytree(bundled.PROTO, folder / "proto")
