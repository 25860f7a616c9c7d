"""The settings that a contest's processes share."""

import os
import re
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, replace
from pathlib import Path

from arena.config.text_file import read_text
from arena.contest.db import ContestDb
from arena.contest.upload_limits import UploadLimits
from arena.model.errors import HarnessError, InputError
from arena.model.listener import LOG, LogListener
from arena.model.names import FINAL_NAME, STORE_NAME
from arena.sandbox.availability import sandbox_obstacle
from arena.store.reader import Run, read_run
from arena.store.records import Protection
from arena.system.cache import cache_root
from arena.system.cores import core_shares, default_concurrency
from arena.tournament.play import owner_of, secrets_of
from arena.tournament.settings import Settings
from arena.workers.local import LocalBackend


@dataclass(frozen=True)
class Cores:
    """Games have cores of their own, so that no build and no visitor takes time from a bot."""

    for_games: list[int]
    for_the_rest: list[int]
    workers: int
    checkers: int
    """There are at least two, so that a build which hangs holds up nobody else."""


@dataclass(frozen=True)
class Contest:
    settings: Settings
    """Their seed is secret, and their sandbox is either required or off."""
    folder: Path
    upload_limits: UploadLimits
    final_deals: int
    hidden: tuple[Path, ...]
    cache: Path
    """The contest has a build cache of its own, so that it may drop the builds of replaced bots."""
    cores: Cores
    own_rules: str | None
    """The rules that the organiser wrote, in Markdown."""

    @property
    def db(self) -> ContestDb:
        return ContestDb(self.folder)

    @property
    def final_folder(self) -> Path:
        return self.folder / FINAL_NAME

    @property
    def ladder_settings(self) -> Settings:
        """A ladder takes in new bots at any time, so max_games and top hold for the final alone."""
        return replace(self.settings, max_games=None, top=None)

    @property
    def protection(self) -> Protection:
        return "off" if self.settings.sandbox == "off" else "on"

    @property
    def environment(self) -> dict[str, str]:
        return {**os.environ, "ARENA_CACHE": str(self.cache)}

    def within_the_bot(self, text: str) -> str:
        """Shortens the paths into a bot's build, which tell its owner nothing."""
        return re.sub(rf"{re.escape(str(self.cache))}/builds/[^/\s]+/(\./)?", "", text)

    def backend(self) -> LocalBackend:
        owner = owner_of(self.folder)
        return LocalBackend(self.settings.rules, self.settings, self.hidden, owner, LogListener())

    @contextmanager
    def current_run(self) -> Iterator[Run]:
        """Opens the final once it has its bots, and until then the ladder."""
        if (self.final_folder / STORE_NAME).exists():
            with read_run(self.final_folder, inspect=False) as final:
                if final.bots:
                    yield final
                    return
        with read_run(self.folder, inspect=False) as ladder:
            yield ladder


def contest_from(
    settings: Settings,
    folder: Path,
    upload_limits: UploadLimits,
    final_deals: int | None,
    own_rules: Path | None = None,
) -> Contest:
    for at, entry in enumerate(settings.bots):
        if entry.baseline:
            raise settings.origin.error(("bots", at, "baseline"), "a contest cannot be a gauntlet")
    if settings.top and settings.max_games:  # Otherwise only the final would find out.
        raise settings.origin.error(("top",), "cannot stand beside max_games; give one of them")
    if settings.seed is not None:
        LOG.warning(
            f"{settings.origin.shown}: its seed is not used, as a contest's is always secret"
        )
    cores = _share_cores()
    settings = replace(settings, seed=None, concurrency=settings.concurrency or cores.workers)
    if settings.sandbox == "off":
        LOG.warning("the sandbox is off: whoever has a token can run any code with your rights")
    elif obstacle := sandbox_obstacle():
        raise HarnessError(
            f"a contest needs the sandbox: {obstacle}. To run entrants' code with all your "
            f'rights instead, put sandbox = "off" in {settings.origin.shown}'
        )
    else:
        settings = replace(settings, sandbox="required")
    return Contest(
        settings=settings,
        folder=folder,
        upload_limits=upload_limits,
        final_deals=final_deals or settings.deals,
        hidden=secrets_of(settings, folder),
        cache=cache_root() / "contests" / owner_of(folder),
        cores=cores,
        own_rules=None if own_rules is None else _read_rules(own_rules),
    )


def _read_rules(path: Path) -> str:
    if path.suffix.lower() in (".pdf", ".doc", ".docx", ".odt", ".rtf", ".html", ".htm"):
        raise InputError(f"{path}: is not Markdown or plain text; save the rules as one of those")
    if not (text := read_text(path)).strip():
        raise InputError(f"{path}: is empty")
    return text


def _share_cores() -> Cores:
    count = default_concurrency()
    shares = core_shares(count)
    if count == 1:
        return Cores(shares[0], shares[0], workers=1, checkers=2)
    spared = max(1, count // 4)
    rest, games = (
        [it for share in part for it in share] for part in (shares[:spared], shares[spared:])
    )
    return Cores(games, rest, workers=count - spared, checkers=spared + 1)
