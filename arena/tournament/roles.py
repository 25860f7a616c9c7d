"""Entering each bot once for every role that it plays, where the file gives any bot `roles`."""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import replace

from arena.config.tournament_keys import BotEntry
from arena.model.errors import InputError, suggestion
from arena.model.names import MAX_NAME, folded
from arena.model.text import counted
from arena.sources.entrant import Entrant
from arena.tournament.settings import Settings


def table_roles(settings: Settings) -> tuple[str, ...]:
    """Returns the role of each bot at a table, or none if all the bots play every seat."""
    at = next((at for at, entry in enumerate(settings.bots) if entry.roles), None)
    if at is None:
        return ()
    rules = settings.rules
    if not (roles := rules.game.seat_roles(rules.players, rules.options)):
        raise settings.origin.error(("bots", at, "roles"), f"{rules.game.title} has no roles")
    return tuple(dict(zip(rules.team_of, roles, strict=True)).values())


def name_in_role(name: str, role: str) -> str:
    return f"{name[: MAX_NAME - len(role) - 3]} ({role})"


def enter_by_role(settings: Settings, entrants: Sequence[Entrant]) -> list[Entrant]:
    """The file's own bots come first in `entrants`, and the submissions play every role."""
    if not (roles := table_roles(settings)):
        return list(entrants)
    entered: dict[str, Entrant] = {}
    for at, entrant in enumerate(entrants):
        own = list(dict.fromkeys(_roles_of(settings, at, roles)))
        for role in own:
            name = name_in_role(entrant.name, role) if own[1:] else entrant.name
            if folded(name) in entered:
                raise settings.origin.error(("bots",), f"two bots would be called '{name}'")
            entry = entrant.fingerprint.entry | {"role": role}
            fingerprint = replace(entrant.fingerprint, entry=entry)
            entered[folded(name)] = replace(entrant, name=name, fingerprint=fingerprint)
    counts = Counter(it.fingerprint.role for it in entered.values())
    for role, needed in Counter(roles).items():
        if counts[role] < needed:
            cause = (
                f"has {counted(counts[role], 'bot')} for the role '{role}', which needs {needed}"
            )
            raise settings.origin.error(("bots",), cause)
    return list(entered.values())


def barred_seats(settings: Settings, entry: BotEntry) -> list[int]:
    """Returns the seats whose role a bot of the file does not play."""
    if not entry.roles:
        return []
    own = set(_roles_of(settings, settings.bots.index(entry), table_roles(settings)))
    rules = settings.rules
    by_seat = rules.game.seat_roles(rules.players, rules.options) or ()
    return [seat for seat, role in enumerate(by_seat) if role not in own]


def check_all_play_every_role(entries: Sequence[BotEntry]) -> None:
    """At a table that a command sets up, the bots go round all the seats."""
    if any(entry.roles for entry in entries):
        cause = "gives this bot roles, but here it would play them all; use `arena tournament`"
        raise InputError(cause, about="tournament")


def _roles_of(settings: Settings, at: int, roles: Sequence[str]) -> Iterator[str]:
    for typed in (at < len(settings.bots) and settings.bots[at].roles) or roles:
        if folded(typed) not in roles:
            cause = f"unknown role '{typed}'; {suggestion(typed, sorted(set(roles)))}"
            raise settings.origin.error(("bots", at, "roles"), cause)
        yield folded(typed)
