"""From the [options] of a tournament file to the parameters of an OpenSpiel game."""

import json
import math
import subprocess
import sys
from typing import Any

from arena.config.origin import plain_key
from arena.config.tables import describe_type
from arena.games.openspiel.catalogue import seed_parameter
from arena.games.openspiel.loading import INNER_GAMES, OWN_DEFAULTS, Parameters
from arena.model.errors import SettingError, suggestion
from arena.model.text import last_lines, one_line

TRIAL_SECONDS = 20
_FIXED_PLAYERS = "python_dynamic_routing"
"""It has a parameter for the players, and ignores it."""
_NAMES_A_FILE = "names a file, without which the stored run could not be replayed"


def players_parameter(kind: Any) -> str | None:
    if kind.short_name == _FIXED_PLAYERS:
        return None
    names = ("players", "num_players", "numPlayers")
    return next((it for it in names if it in kind.parameter_specification), None)


def _withheld(kind: Any, name: str) -> str | None:
    if name == seed_parameter(kind):
        return "comes from the deal; to repeat a run, set seed at the top of the file"
    if name.endswith(("_file", "filename")):
        return _NAMES_A_FILE
    if (kind.short_name, name) == (_FIXED_PLAYERS, "players"):
        return "has no effect in this game"
    return None


def open_parameters(kind: Any) -> Parameters:
    """Those that a tournament may set, with OpenSpiel's defaults."""
    return {name: it for name, it in _defaults(kind).items() if not _withheld(kind, name)}


def _defaults(kind: Any) -> Parameters:
    return {**kind.parameter_specification, **OWN_DEFAULTS.get(kind.short_name, {})}


def spelled(kind: Any, typed: str) -> str | None:
    """OpenSpiel's name for `Num-Ranks` or `num_ranks` may be `numRanks`."""
    names = {_bare(name): name for name in _defaults(kind)}
    return names.get(_bare(typed))


def _bare(name: str) -> str:
    return plain_key(name).replace("_", "")


def read_parameters(kind: Any, options: Parameters) -> Parameters:
    """Raises SettingError for a wrong name or type."""
    known, parameters = open_parameters(kind), {}
    for typed, value in options.items():
        if (name := spelled(kind, typed)) is None:
            raise SettingError(typed, f"unknown key; {suggestion(typed, known)}")
        if cause := _withheld(kind, name):
            raise SettingError(typed, cause)
        if name in parameters:
            raise SettingError(typed, "is given twice, in different spellings")
        wanted = type(known[name])
        value = float(value) if wanted is float and type(value) is int else value
        shown = one_line(json.dumps(value, default=str), 60)
        if type(value) is not wanted:
            raise SettingError(typed, f"expected {describe_type(wanted)}, got {shown}")
        if (wanted is int and abs(value) >= 2**31) or (
            wanted is float and not math.isfinite(value)
        ):
            raise SettingError(typed, f"{shown} is out of range")
        if name == INNER_GAMES.get(kind.short_name) and "file" in str(value):
            raise SettingError(typed, _NAMES_A_FILE)
        parameters[name] = value
    return parameters


def objection(name: str, players: int, parameters: Parameters) -> str | None:
    """Why the game does not work so. Bad values can abort OpenSpiel, so a child process tries."""
    command = [sys.executable, "-P", "-m", "arena.games.openspiel.trial"]
    try:
        trial = subprocess.run(
            command,
            input=json.dumps([name, players, parameters]).encode(),
            capture_output=True,
            timeout=TRIAL_SECONDS,
        )
    except subprocess.TimeoutExpired:
        return f"one game took more than {TRIAL_SECONDS} s"
    if trial.returncode == 0:
        return None
    said = one_line(last_lines(trial.stderr.decode(errors="replace"), 1), 300)
    return said if trial.returncode == 1 else f"it crashed. {said}".strip(". ")
