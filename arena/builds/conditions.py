"""What all the builds of one command have in common."""

from dataclasses import dataclass, replace
from functools import cached_property
from pathlib import Path
from typing import Any

from arena.builds.settings_files import files_with_credentials
from arena.builds.step import BuildSite
from arena.model.listener import Listener
from arena.model.settings import Build
from arena.sandbox.interface import Sandbox

_PROBE_LIMITS = Build(seconds=120)
NETWORK_ADVICE = "set `network = true` under [build] in the tournament file"


@dataclass(frozen=True)
class Conditions:
    settings: Build
    sandbox: Sandbox | None
    listener: Listener
    hidden: tuple[Path, ...] = ()
    holder: str | None = None
    """The cache notes this beside all that holds the bot's sources, so that it can be purged."""

    @cached_property
    def all_hidden(self) -> tuple[Path, ...]:
        return (*self.hidden, *files_with_credentials()) if self.sandbox else self.hidden

    def site(self, folder: Path, network: bool, **more: Any) -> BuildSite:
        return BuildSite(folder, self.settings, self.sandbox, network, self.all_hidden, **more)

    def probe_site(self, folder: Path) -> BuildSite:
        """It has limits of its own, or tight ones for builds would look like an outage."""
        return replace(self.site(folder, network=True, trusted=True), limits=_PROBE_LIMITS)
