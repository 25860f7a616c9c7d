"""Reading a tournament file with `[[events]]` into the settings of each event."""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from typing import Any

from arena.config.origin import KeyPath, Origin, plain_key
from arena.config.tables import read_table
from arena.config.toml_file import TomlFile
from arena.config.tournament_keys import Playoff
from arena.cups.record import EventRule, Rule
from arena.model.errors import InputError, SettingError, suggestion
from arena.model.names import PLAYOFF_NAME, checked_name, file_name, folded
from arena.model.settings import Words, setting
from arena.tournament.playoff import check_playoff
from arena.tournament.settings import Settings, read_settings

MAX_EVENTS = 100
_FOR_THE_WHOLE_CUP = {"title", "seed", "playoff", "events", "bots", "submissions", "plain_folder"}
_FOR_THE_WHOLE_CUP |= {"roster", "groups", "grading"}
_REFUSED_FOR_A_BOT = {
    "baseline": "a gauntlet ranks nobody, so it cannot be the event of a cup",
    "roles": "in a cup every bot plays every role, as each event must rank them all together",
}

Table = dict[str, Any]


@dataclass(frozen=True)
class _EventKeys:
    name: str
    weight: float = setting(1.0, "how much the event counts", 0.001, 1000)

    def __post_init__(self) -> None:
        try:
            object.__setattr__(self, "name", checked_name(self.name))
        except ValueError as error:
            raise SettingError("name", str(error)) from error


@dataclass(frozen=True)
class _BotKeys:
    events: Words | None = None


@dataclass(frozen=True)
class Event:
    rule: EventRule
    settings: Settings
    sitting_out: frozenset[int]
    """The positions of the file's bots that are not entered in it."""


@dataclass(frozen=True)
class CupFile:
    origin: Origin
    title: str | None
    seed: int | str | None
    events: list[Event]
    playoff: Event | None
    """The event with whose game and settings it is played."""

    @property
    def rule(self) -> Rule:
        events = tuple(it.rule for it in self.events)
        if self.playoff is None:
            return Rule(events)
        return Rule(events, self.playoff.settings.playoff.top, self.playoff.rule.name)


class _EventOrigin(Origin):
    """It points into the event where that gives a key, and else to the file's default."""

    def __init__(self, file: TomlFile, at: int, name: str, own: Table) -> None:
        super().__init__(file.shown, file.file)
        self._file, self._at, self._name, self._own = file, at, name, own

    def error(self, path: KeyPath, cause: str, **hints: str) -> InputError:
        if _depth(self._own, path) >= _depth(self._file.data, path):
            return self._file.error(("events", self._at, *path), cause, **hints)
        return self._file.error(path, f"in the event '{self._name}': {cause}", **hints)


def _depth(table: object, path: KeyPath) -> int:
    """Counts the keys of the path that the table has."""
    if not (path and isinstance(table, dict)):
        return 0
    found = (it for key, it in table.items() if plain_key(key) == plain_key(str(path[0])))
    return max((1 + _depth(it, path[1:]) for it in found), default=0)


def _split(table: Table, *keys: str) -> tuple[Table, Table]:
    """Returns these keys, however they are spelled, and the others."""
    taken = {key: it for key, it in table.items() if plain_key(key) in keys}
    return taken, {key: it for key, it in table.items() if key not in taken}


def _value(table: Table, key: str) -> Any:
    return next(iter(_split(table, key)[0].values()), None)


def read_cup_file(file: TomlFile) -> CupFile:
    tables = _value(file.data, "events")
    if not (tables and isinstance(tables, list) and all(isinstance(it, dict) for it in tables)):
        raise file.error(("events",), "expected tables headed [[events]]")
    if len(tables) > MAX_EVENTS:
        raise file.error(("events",), f"has {len(tables):,}, over the limit of {MAX_EVENTS}")
    keys = _read_event_keys(file, tables)
    shared, entered = _without_entries(file, [it.name for it in keys])
    events = []
    for at, (table, own) in enumerate(zip(tables, keys, strict=True)):
        given = _split(table, "name", "weight")[1]
        for key in _split(given, *_FOR_THE_WHOLE_CUP)[0]:
            cause = "holds for the whole cup, so it must stand above the first [[events]]"
            raise file.error(("events", at, key), cause)
        settings = read_settings(_EventOrigin(file, at, own.name, given), _over(shared, given))
        rules = settings.rules
        rule = EventRule(own.name, rules.game_id, rules.players, settings.ranked_by, own.weight)
        absent = frozenset(bot for bot, names in entered.items() if own.name not in names)
        events.append(Event(rule, settings, absent))
    first = events[0].settings
    for at, entry in enumerate(first.bots):
        for key, cause in _REFUSED_FOR_A_BOT.items():
            if getattr(entry, key):
                raise file.error(("bots", at, key), cause)
    playoff = _playoff_event(file, first.playoff, events)
    events = [replace(it, settings=replace(it.settings, playoff=Playoff())) for it in events]
    return CupFile(file, first.title, first.seed, events, playoff)


def _read_event_keys(file: TomlFile, tables: list[Table]) -> list[_EventKeys]:
    keys, folders = [], {PLAYOFF_NAME: "the playoff"}
    for at, table in enumerate(tables):
        keys.append(
            own := read_table(file, _EventKeys, _split(table, "name", "weight")[0], ("events", at))
        )
        if other := folders.get(folder := folded(file_name(own.name))):
            cause = f"'{own.name}' would share a folder with {other}; give it another name"
            raise file.error(("events", at, "name"), cause)
        folders[folder] = f"the event '{own.name}'"
    return keys


def _without_entries(file: TomlFile, names: list[str]) -> tuple[Table, dict[int, set[str]]]:
    """Returns the keys that the events share, and the events of each bot that lists its own."""
    shared, entered = _split(file.data, "events")[1], {}
    for key, bots in _split(shared, "bots")[0].items():
        if isinstance(bots, list) and all(isinstance(it, dict) for it in bots):
            parts = [_split(it, "events") for it in bots]
            shared[key] = [rest for _, rest in parts]
            for at, (own, _) in enumerate(parts):
                typed, place = (
                    read_table(file, _BotKeys, own, ("bots", at)).events,
                    ("bots", at, "events"),
                )
                if typed == ():
                    raise file.error(place, "is empty; leave it out for a bot that plays them all")
                if typed:
                    entered[at] = {_event_named(file, place, it, names) for it in typed}
    return shared, entered


def _event_named(file: TomlFile, place: KeyPath, typed: str, names: list[str]) -> str:
    for name in names:
        if folded(name) == folded(typed):
            return name
    raise file.error(place, f"unknown event '{typed}'; {suggestion(typed, names)}")


def _over(shared: Mapping[str, Any], own: Table) -> Table:
    """An event's table, such as its clock, takes the keys that it leaves out from the file's."""
    merged = _split(dict(shared), *map(plain_key, own))[1]
    for key, value in own.items():
        default = _value(dict(shared), plain_key(key))
        is_table = isinstance(value, dict) and isinstance(default, dict)
        merged[key] = _over(default, value) if is_table else value
    return merged


def _playoff_event(file: TomlFile, keys: Playoff, events: list[Event]) -> Event | None:
    if keys.top is None:
        return None
    if keys.event is None:
        event = next((it for it in events if it.settings.rules.table_size == 2), events[0])
    else:
        names = [it.rule.name for it in events]
        event = events[names.index(_event_named(file, ("playoff", "event"), keys.event, names))]
    check_playoff(event.settings)
    return event
