"""Finding the game that a user means."""

from arena.model.errors import InputError
from arena.model.listener import Listener
from arena.model.results import GameRecord
from arena.schedules.seating import record_id, seat_game_id
from arena.store.reader import Run

_NOTABLE_DIGITS = 3
"""A shorter number is the start of some id in nearly every run."""


def find_game(run: Run, typed: str, listener: Listener) -> GameRecord:
    """Takes a position in the export, from 1, or the start of the export's id or of a bot's."""
    start, seats = typed.strip().lower(), range(run.definition.players)
    by_position, by_id, by_seat_id = [], [], []
    for position, (order, deal, rotation) in enumerate(run.game_keys(), 1):
        if str(position) == start.lstrip("0"):
            by_position.append(order)
        if (game_id := record_id(deal, rotation)).startswith(start):
            by_id.append((order, game_id))
        elif any(seat_game_id(deal, rotation, seat).startswith(start) for seat in seats):
            by_seat_id.append((order, game_id))
    found = by_id or by_seat_id
    if by_position and not (start.startswith("0") and found):
        if found and len(start) >= _NOTABLE_DIGITS:
            listener.warn(f"'{typed}' is taken as a game's number; it also fits {found[0][1]}")
        return run.game(by_position[0])
    if len(found) != 1:
        count = "several games start with" if found else "has no game"
        raise InputError(
            f"{run.folder}: {count} '{typed}'; give an id from `arena export` or "
            "`arena logs`, or a game's number, from 1"
        )
    if by_id and by_seat_id:
        listener.warn(f"'{typed}' is taken as the export's id; to a bot it was {by_seat_id[0][1]}")
    return run.game(found[0][0])
