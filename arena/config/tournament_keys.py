"""The keys of a tournament's settings, with their types, defaults and bounds."""

import re
from dataclasses import dataclass, field
from typing import Any

from arena.config.grading_keys import Grading
from arena.model.errors import SettingError
from arena.model.names import checked_name
from arena.model.params import params_json
from arena.model.protocol import PARAMS_VARIABLE
from arena.model.settings import (
    Access,
    Adjudication,
    Build,
    Clock,
    Disqualification,
    Limits,
    ObjectiveName,
    OwnClock,
    SandboxMode,
    ScheduleName,
    TransportName,
    Words,
    setting,
)
from arena.model.text import one_line

MAX_BOTS = 1000
MAX_GAMES = 100_000_000
MAX_TITLE = 120
EXTRA_DEALS = 10

_VARIABLE = re.compile(r"[A-Za-z_]\w*")
_KINDS = ("builtin", "command", "path", "address")
_ADDRESS = re.compile(r"unix:/.+|(\[[0-9a-fA-F:]+\]|[\w.-]+):(?P<port>\d{1,5})")


def checked_address(address: str) -> str:
    found = _ADDRESS.fullmatch(address)
    if not found or not 0 < int(found["port"] or 1) < 2**16:
        raise SettingError("address", f"expected HOST:PORT or unix:/path, got '{address}'")
    return address


@dataclass(frozen=True)
class BotEntry:
    name: str | None = None
    author: str | None = None
    version: str | int | None = None
    baseline: bool = False
    builtin: str | None = None
    command: str | Words | None = None
    dir: str | None = None
    transport: TransportName | None = None
    path: str | None = None
    address: str | None = None
    env: dict[str, str] = field(default_factory=dict)
    params: dict[str, Any] = field(default_factory=dict)
    clock: OwnClock = field(default_factory=OwnClock)
    roles: Words | None = None
    network: bool | None = None
    secrets: Words = ()
    in_flight: int | None = setting(None, "the most turns that it is asked at once", 1, 256)

    def __post_init__(self) -> None:
        kinds = [kind for kind in _KINDS if getattr(self, kind) is not None]
        if not kinds:
            raise SettingError("", "needs one of builtin, command, path or address")
        if len(kinds) > 1:
            raise SettingError(kinds[1], f"cannot stand beside {kinds[0]}; give one of them")
        for key in ("dir", "transport"):
            if getattr(self, key) is not None and self.command is None:
                raise SettingError(key, "only goes with command")
        if self.name is not None:
            try:
                object.__setattr__(self, "name", checked_name(self.name))
            except ValueError as error:
                raise SettingError("name", str(error)) from error
        elif kinds[0] in ("command", "address"):
            raise SettingError("name", "is missing")
        if self.roles is not None and not self.roles:
            raise SettingError("roles", "is empty; leave it out for a bot that plays every role")
        if self.address is not None:
            checked_address(self.address)
        for key in ("env", "params", "secrets"):
            if getattr(self, key) and self.address is not None:
                raise SettingError(key, "cannot reach a bot that is already running")
        if self.network is not None and self.address is not None:
            raise SettingError("network", "cannot be decided for a bot that is already running")
        for variable in self.env:
            if not _VARIABLE.fullmatch(variable):
                name, sign, _ = variable.partition("=")  # What follows may be a secret.
                raise SettingError("env", f"'{name}{sign}' is no name for a variable")
            if variable.upper() == PARAMS_VARIABLE:
                raise SettingError("env", f"{variable} is set by the key params; use that")
        for variable in self.secrets:
            if not _VARIABLE.fullmatch(variable):  # It may be the secret itself.
                raise SettingError("secrets", "takes the names of variables, not their values")
            if variable in self.env or variable.upper().startswith("ARENA_"):
                raise SettingError("secrets", f"{variable} is set by env, or by arena")
        params_json(self.params)

    @property
    def access(self) -> Access:
        return Access(self.has_network, self.secrets, self.in_flight)

    @property
    def has_network(self) -> bool:
        return self.transport == "tcp" if self.network is None else self.network


@dataclass(frozen=True)
class Playoff:
    """A knockout among the best of a cup or a contest. Without a `top` there is none."""

    top: int | None = setting(None, "the bots that take part", 2, MAX_BOTS)
    deals: int | None = setting(None, "deals for each tie", 1, 10_000_000)
    extra_deals: int | None = setting(None, "the most that a level tie goes on for", 0, 10_000)
    event: str | None = None

    def __post_init__(self) -> None:
        if self.top is None and any(it is not None for it in vars(self).values()):
            raise SettingError("top", "is missing")


@dataclass(frozen=True, kw_only=True)
class RunKeys:
    """The keys that mean the same in every game."""

    title: str | None = None
    schedule: ScheduleName = "round-robin"
    deals: int = setting(50, "deals for each table", 1, 10_000_000)
    extra_deals: int | None = setting(None, "the most that a level tie goes on for", 0, 10_000)
    max_games: int | None = setting(None, "past it, a balanced part is played", 1, MAX_GAMES)
    top: int | None = setting(None, "the places that a race is for", 1, MAX_BOTS)
    objective: ObjectiveName | None = None
    shared_deals: bool = False
    opening_moves: int | None = setting(None, "random steps at the start of a deal", 0, 1000)
    openings: str | None = None
    seed: int | str | None = None
    concurrency: int | None = setting(None, "workers", 1, 1024)
    sandbox: SandboxMode = "auto"
    submissions: str | None = None
    plain_folder: bool = False
    roster: str | None = None
    groups: str | None = None
    grading: Grading = field(default_factory=Grading)
    limits: Limits = field(default_factory=Limits)
    disqualify: Disqualification = field(default_factory=Disqualification)
    build: Build = field(default_factory=Build)
    playoff: Playoff = field(default_factory=Playoff)
    bots: tuple[BotEntry, ...] = ()


@dataclass(frozen=True, kw_only=True)
class TournamentKeys(RunKeys):
    game: str
    players: int | None = None
    teams: bool = False
    options: dict[str, Any] = field(default_factory=dict)
    clock: Clock = field(default_factory=Clock)
    adjudication: Adjudication = field(default_factory=Adjudication)
    retries: int = setting(0, "how often a turn is asked again after an illegal answer", 0, 100)

    def __post_init__(self) -> None:
        if self.extra_deals is not None and self.schedule != "knockout":
            raise SettingError("extra_deals", 'only goes with schedule = "knockout"')
        if self.title is not None:
            if len(self.title) > MAX_TITLE:
                raise SettingError("title", f"is longer than {MAX_TITLE} characters")
            object.__setattr__(self, "title", one_line(self.title, 6 * MAX_TITLE) or None)
