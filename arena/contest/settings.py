"""The settings that a contest's processes share."""

import os
import re
import sysconfig
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field, replace
from math import comb
from pathlib import Path

from arena.builds.builder import Builder
from arena.contest.db import ContestDb
from arena.contest.options import LADDER_GAMES, ServeOptions, read_options
from arena.contest.status import read_status
from arena.contest.submissions.build_cache import cache_of
from arena.contest.submissions.limits import UploadLimits
from arena.model.errors import HarnessError
from arena.model.names import STORE_NAME
from arena.sandbox.availability import find_sandbox, in_a_line
from arena.sandbox.interface import Obstacle, Sandbox
from arena.store.reader import Run, read_run
from arena.store.records import Protection
from arena.system import bundled
from arena.system.cores import core_shares, default_concurrency
from arena.system.log import LOG, LogListener
from arena.tournament.defaults import with_defaults
from arena.tournament.plan import LARGE
from arena.tournament.play import secrets_of
from arena.tournament.playoff import check_playoff
from arena.tournament.settings import Settings, read_tournament

_REFUSED_FOR_A_BOT = {
    "baseline": "a contest cannot be a gauntlet",
    "roles": "in a contest, every bot plays every role",
    "in_flight": "a contest shares out its cores by time, so each bot takes one turn at a time",
}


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
    hidden: tuple[Path, ...]
    cache: Path
    """The contest has a build cache of its own, so that it may drop the builds of replaced bots."""
    cores: Cores
    scheduler: str | None = None
    options: ServeOptions = field(default_factory=ServeOptions)
    season: int = 1
    sandbox: Sandbox | None = None

    def as_stored(self) -> "Contest":
        return replace(self, options=read_options(self.db), season=read_status(self.db).season)

    def read_again(self) -> "Contest":
        """Takes the tournament file as it is now, for a new season."""
        assert self.settings.origin.file
        settings = read_tournament(self.settings.origin.file)
        return contest_from(settings, self.folder, self.scheduler, self.cores).as_stored()

    @property
    def upload_limits(self) -> UploadLimits:
        return UploadLimits(self.options.upload_mb, self.options.uploads_per_hour)

    @property
    def final_deals(self) -> int:
        return self.options.final_deals or self.settings.deals

    @property
    def budget(self) -> int:
        """The most games that a version plays on the ladder. By default one table always fits."""
        one_table = self.settings.deals * self.settings.rules.table_size
        return self.options.ladder_games or max(LADDER_GAMES, one_table)

    @property
    def db(self) -> ContestDb:
        return ContestDb(self.folder)

    @property
    def final_folder(self) -> Path:
        return self.db.final_folder

    @property
    def ladder_settings(self) -> Settings:
        """A ladder takes in new bots at any time, so max_games and top hold for the final alone."""
        return replace(self.settings, max_games=None, top=None)

    @property
    def protection(self) -> Protection:
        if self.settings.sandbox == "off":
            return "off"
        return "partial" if any(it.has_network for it in self.settings.bots) else "on"

    @property
    def environment(self) -> dict[str, str]:
        return {**os.environ, "ARENA_CACHE": str(self.cache)}

    def within_the_bot(self, text: str) -> str:
        """Shortens the paths into a bot's build and into Python, which tell its owner nothing."""
        libraries = {str(bundled.PACKAGE.parent), *map(sysconfig.get_path, ("purelib", "stdlib"))}
        places = [rf"{re.escape(str(self.cache))}/builds/[^/\s]+"]
        places += map(re.escape, sorted(libraries, key=len, reverse=True))
        return re.sub(rf"(?:{'|'.join(places)})/(\./)?", "", text)

    def builder(self) -> Builder:
        return Builder(self.settings.build, self.sandbox, LogListener(), self.hidden)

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


def check_for_contest(settings: Settings) -> None:
    """It comes before a tournament's checks, whose advice a contest could not follow."""
    if settings.shared_deals:
        cause = "is for a gauntlet, which a contest cannot be; leave it out"
        raise settings.origin.error(("shared_deals",), cause)
    if settings.schedule != "round-robin":
        cause = "a contest's final ranks everyone; for a knockout after it, add a [playoff]"
        raise settings.origin.error(("schedule",), cause)
    if settings.playoff.event is not None:
        raise settings.origin.error(("playoff", "event"), "is for a cup; leave it out")
    check_playoff(settings)
    for at, entry in enumerate(settings.bots):
        for key, cause in _REFUSED_FOR_A_BOT.items():
            if getattr(entry, key):
                raise settings.origin.error(("bots", at, key), cause)
    if settings.top and settings.max_games:  # Otherwise only the final would find out.
        raise settings.origin.error(("top",), "cannot stand beside max_games; give one of them")


def bounded(settings: Settings, bots: int) -> Settings:
    """A large field at three seats or more plays a balanced part, unless the file sets a limit."""
    players = settings.rules.table_size
    if settings.top or settings.max_games or comb(bots, players) <= bots**2:
        return settings
    return replace(settings, max_games=max(LARGE, bots * players * settings.deals))


def contest_from(
    settings: Settings, folder: Path, scheduler: str | None = None, cores: Cores | None = None
) -> Contest:
    check_for_contest(settings)
    if settings.seed is not None:
        LOG.warning(
            f"{settings.origin.shown}: its seed is not used, as a contest's is always secret"
        )
    cores = cores or _share_cores()
    workers = settings.concurrency or (None if scheduler else cores.workers)
    settings = replace(settings, seed=None, concurrency=workers)
    settings = with_defaults(settings, folder, LogListener())
    sandbox = None
    if settings.sandbox == "off":
        LOG.warning("the sandbox is off: whoever has a token can run any code with your rights")
    elif isinstance(found := find_sandbox(), Obstacle):
        raise HarnessError(
            f"a contest needs the sandbox: {in_a_line(found)}. To run entrants' code with all "
            f'your rights instead, put sandbox = "off" in {settings.origin.shown}'
        )
    else:
        settings, sandbox = replace(settings, sandbox="required"), found
    hidden = secrets_of(settings, folder)
    return Contest(settings, folder, hidden, cache_of(folder), cores, scheduler, sandbox=sandbox)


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
