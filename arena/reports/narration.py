"""A game's own words for its events, with names for the seats and with all hands open."""

import re
from collections.abc import Sequence

from arena.games.rules import Rules

_SEAT = re.compile(r"\b[Ss]eat (\d{1,3})\b")


def with_names(line: str, names: Sequence[str]) -> str:
    return _SEAT.sub(lambda it: names[int(it[1])] if int(it[1]) < len(names) else it[0], line)


def seating(rules: Rules, names: Sequence[str]) -> str:
    """Says who sits where, and what the game calls that seat."""
    own = rules.game.seat_names(rules.players, rules.options)
    seats = (
        f"seat {at} {name}" + (f" ({own[at]})" if own else "") for at, name in enumerate(names)
    )
    return ", ".join(seats)


def open_events(by_seat: Sequence[Sequence[str]]) -> list[str]:
    """Merges what each seat was told. Where that differs, the seat that acts knows most."""
    if len(set(map(len, by_seat))) > 1:
        return [line for line in by_seat[0] if all(line in lines for lines in by_seat)]
    events = []
    for versions in zip(*by_seat, strict=True):
        actor = _SEAT.match(versions[0])
        if len(set(versions)) == 1:
            events.append(versions[0])
        elif actor and int(actor[1]) < len(versions):
            events.append(versions[int(actor[1])])
    return events
