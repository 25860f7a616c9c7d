"""The tournament file, read and checked."""

import re
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any

from arena.config.tables import read_table
from arena.config.toml_file import TomlFile, plain_key
from arena.games.interface import seats_in_words
from arena.games.plugin_errors import call
from arena.games.registry import find_game_id, load_game
from arena.model.errors import InputError, SettingError
from arena.model.names import checked_name
from arena.model.params import params_json
from arena.model.protocol import PARAMS_VARIABLE
from arena.model.settings import Build, Clock, Disqualification, Limits, SandboxMode, setting
from arena.referee.game import Rules
from arena.sources.manifest import Transport, Words

MAX_BOTS = 1000
MAX_GAMES = 100_000_000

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
    transport: Transport | None = None
    path: str | None = None
    address: str | None = None
    env: dict[str, str] = field(default_factory=dict)
    params: dict[str, Any] = field(default_factory=dict)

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
        if self.address is not None:
            checked_address(self.address)
        for key in ("env", "params"):
            if getattr(self, key) and self.address is not None:
                raise SettingError(key, "cannot reach a bot that is already running")
        for variable in self.env:
            if not re.fullmatch(r"[A-Za-z_]\w*", variable):
                raise SettingError("env", f"'{variable}' is no name for a variable")
            if variable.upper() == PARAMS_VARIABLE:
                raise SettingError("env", f"{variable} is set by the key params; use that")
        params_json(self.params)


@dataclass(frozen=True)
class Keys:
    game: str
    players: int = 2
    """Where the file does not say, `parse_tournament` asks the game."""
    deals: int = setting(50, "deals for each table", 1, 10_000_000)
    max_games: int | None = setting(None, "past it, a balanced part is played", 1, MAX_GAMES)
    seed: int | str | None = None
    concurrency: int | None = setting(None, "workers", 1, 1024)
    sandbox: SandboxMode = "auto"
    submissions: str | None = None
    options: dict[str, Any] = field(default_factory=dict)
    clock: Clock = field(default_factory=Clock)
    limits: Limits = field(default_factory=Limits)
    disqualify: Disqualification = field(default_factory=Disqualification)
    build: Build = field(default_factory=Build)
    bots: tuple[BotEntry, ...] = ()


@dataclass(frozen=True)
class TournamentFile:
    path: Path
    toml: TomlFile
    keys: Keys
    rules: Rules

    def beside(self, typed: str) -> Path:
        """A path as the file means it, also when it was typed on Windows."""
        exact, slashed = (
            self.path.parent / (Path(it).expanduser() if it.startswith("~/") else it)
            for it in (typed, typed.replace("\\", "/"))
        )
        return exact if exact.exists() else slashed


def read_tournament(path: Path) -> TournamentFile:
    return parse_tournament(path, TomlFile.read(path))


def parse_tournament(path: Path, toml: TomlFile) -> TournamentFile:
    keys = read_table(toml, Keys, toml.data)
    try:
        game_id = find_game_id(keys.game)
    except InputError as error:
        raise toml.error(("game",), str(error)) from error
    game = load_game(game_id)
    options = keys.options
    if game.options_type is not dict:
        reading = (toml, game.options_type, options, ("options",))
        options = call(game_id, "broke in its options", read_table, *reading)
    if "players" not in map(plain_key, toml.data):
        keys = replace(keys, players=game.usual_players(options))
    if keys.players not in game.seats:
        cause = f"{game.title} takes {seats_in_words(game)} players, not {keys.players}"
        raise toml.error(("players",), cause)
    try:
        options = game.settle(keys.players, options)
    except SettingError as error:
        raise toml.error(("options", error.key), error.cause) from error
    return TournamentFile(path, toml, keys, Rules(game_id, keys.players, options, keys.clock))
