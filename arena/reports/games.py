"""The installed games and their options, in words."""

from collections.abc import Iterator
from dataclasses import fields, is_dataclass
from itertools import islice
from textwrap import wrap
from typing import Any

from msgspec import json

from arena.config.tables import describe_bounds
from arena.games.guards.errors import GameError
from arena.games.interface.game import seats_in_words
from arena.games.registry import (
    FAMILIES,
    builtin_bots,
    family_called,
    family_of,
    find_game_id,
    game_ids,
    ignored_plugins,
    load_game,
    name_in_family,
)
from arena.games.rules import allowed_rules


def game_lines(typed: str | None = None) -> Iterator[str]:
    """Of all games, of one, or of a family."""
    if typed is None:
        yield from _overview()
    elif family := family_called(typed):
        names = family.game_names()
        yield f'{len(names)} games, each played as game = "{family.name}:NAME":'
        yield from wrap(", ".join(names), 100, initial_indent="  ", subsequent_indent="  ")
    else:
        yield from _one_game(find_game_id(typed))


def _overview() -> Iterator[str]:
    for game_id in game_ids():
        try:
            yield from _one_game(game_id)
        except GameError as error:
            yield str(error)
        yield ""
    for family in FAMILIES:
        advice = family.obstacle() or f"`arena games {family.name}` lists them"
        yield f"{family.name}:NAME: the games of {family.title}; {advice}"


def _one_game(game_id: str) -> Iterator[str]:
    game = load_game(game_id)
    yield f"{game_id}: {game.title}, {seats_in_words(game)} players"
    yield from (f"  ignored, as it claims this id: {it}" for it in ignored_plugins(game_id))
    yield f"  built-in bots: {', '.join(builtin_bots(game))}"
    yield from _features(game_id)
    for name, default, about in _options(game_id):
        yield f"  {name}" if default is None else f"  {name} = {_shown(default)}"
        yield from [f"      {about}"] if about else []


def _features(game_id: str) -> Iterator[str]:
    game = load_game(game_id)
    if game.action_type is not None:
        yield "  actions: open, as JSON"
    for rules in islice(allowed_rules(game_id, game.seats), 1):
        for word, find in (("teams", game.seat_teams), ("roles", game.seat_roles)):
            if found := find(rules.players, rules.options):
                yield f"  {word}, by seat: {', '.join(map(str, found))}"


def _options(game_id: str) -> list[tuple[str, Any, str]]:
    if family := family_of(game_id):
        options = family.default_options(name_in_family(game_id))
        return [(name, default, "") for name, default in options.items()]
    defaults = load_game(game_id).options_type()
    known = fields(defaults) if is_dataclass(defaults) else ()
    notes = {it.name: (it.metadata.get("about"), describe_bounds(it)) for it in known}
    return [(it, getattr(defaults, it), "; ".join(filter(None, notes[it]))) for it in notes]


def _shown(value: object) -> str:
    return json.format(json.encode(value), indent=0).decode()
