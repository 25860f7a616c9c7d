"""A game as a row of the store."""

from collections.abc import Collection, Iterator, Sequence
from hashlib import blake2b
from math import log
from statistics import fmean
from typing import Any, NamedTuple

import msgspec

from arena.model.results import Action, Fault, GameRecord, Outcome, Printed, Slot, Table, places_by

COLUMNS = (
    "id, number, table_key, rotation, deal, bots, scores, places, absent, forfeited, decisions, "
    "actions, move_times, faults, opening"
)
FREE_LABEL = 64
"""The label of a batch's output is long, so its characters beyond these count as output too."""
NOTED_COLUMNS = f"{COLUMNS}, (SELECT notes FROM notes WHERE game = id)"
SUMMARY_COLUMNS = (
    "id, deal, decisions, number, rotation, actions, opening, "
    "bots, scores, places, absent, forfeited"
)

# A move's time takes one byte, on a scale that starts at 10 µs and grows by a tenth.
TIME_SCALE = [1e-5 * 1.1**code for code in range(256)]
_SEPARATOR = "\x1f"  # below every character of a name, so that keys sort as tables do

_names = msgspec.json.Decoder(tuple[str, ...]).decode
_numbers = msgspec.json.Decoder(tuple[int, ...]).decode
_scores = msgspec.json.Decoder(tuple[int | float, ...]).decode
_actions = msgspec.msgpack.Decoder(list[Action]).decode
_codes = msgspec.msgpack.Decoder(list[bytes]).decode


class GameSummary(NamedTuple):
    """The part of a game that rankings need. The seats of one bot's team count as one seat."""

    order: int
    """The game's number in the order of storing."""
    deal: bytes
    decisions: int
    number: int
    """The number of the game's deal, among those of its table."""
    rotation: int
    packed_actions: bytes
    opening: int
    bots: tuple[str, ...]
    scores: tuple[float, ...]
    places: tuple[int, ...]
    absent: tuple[int, ...]
    forfeited: tuple[int, ...]

    @property
    def actions(self) -> tuple[Action, ...]:
        return tuple(_actions(self.packed_actions))

    @property
    def is_cut_short(self) -> bool:
        """Whether forfeits left one bot or none, so that the game ended early."""
        return bool(self.forfeited) and len(self.bots) - len(self.forfeited) - len(self.absent) < 2

    def places_without(self, banned: Collection[str]) -> dict[str, int]:
        """Returns the places of the bots that are rated, in seat order. The substitute never is."""
        return {
            bot: self.places[seat]
            for seat, bot in enumerate(self.bots)
            if seat not in self.absent and bot not in banned
        }


class TimedGame(NamedTuple):
    summary: GameSummary
    time_codes: list[tuple[str, bytes]]
    """Each seat's bot, with its move times, as positions in `TIME_SCALE`."""
    is_retired: bool


def table_key(table: Table) -> str:
    return _SEPARATOR.join(table)


def table_from(key: str) -> Table:
    return tuple(key.split(_SEPARATOR))


def slot_key(slot: Slot) -> tuple[int, str, int]:
    return slot.number, table_key(slot.table), slot.rotation


def to_json(value: object) -> str:
    return msgspec.json.encode(value).decode()


def row_of(order: int, record: GameRecord) -> tuple[Any, ...]:
    outcome = record.outcome
    forfeited = [fault.seat for fault in outcome.faults]
    return (
        order,
        *slot_key(record.slot),
        record.deal,
        *map(to_json, (record.bots, outcome.scores, outcome.places, outcome.absent, forfeited)),
        sum(map(len, outcome.move_times)),
        msgspec.msgpack.encode(outcome.actions),
        msgspec.msgpack.encode([_time_codes(times) for times in outcome.move_times]),
        to_json(outcome.faults),
        outcome.opening,
    )


def _time_codes(times: Sequence[float]) -> bytes:
    return bytes([min(255, round(log(max(1.0, time * 1e5), 1.1))) for time in times])


def seal_of(key: bytes, row: Sequence[Any]) -> bytes:
    """Hashes a row with the run's key, so that any change made without that key shows."""
    sealed = row if row[-1] else row[:-1]  # Format 1 had no column for the opening.
    return blake2b(msgspec.msgpack.encode(sealed), key=key, digest_size=12, person=b"seal").digest()


def summary_from(row: Sequence[Any]) -> GameSummary:
    bots, scores, *by_seat = row[7:]
    game = GameSummary._make((*row[:7], _names(bots), _scores(scores), *map(_numbers, by_seat)))
    return game if len(set(game.bots)) == len(game.bots) else _by_team(game)


def _by_team(game: GameSummary) -> GameSummary:
    """A team has the place that its seats share, and the mean of their scores."""
    bots = tuple(dict.fromkeys(game.bots))
    teams = [[seat for seat, name in enumerate(game.bots) if name == bot] for bot in bots]
    return game._replace(
        bots=bots,
        scores=tuple(fmean(game.scores[seat] for seat in seats) for seats in teams),
        places=tuple(places_by([-game.places[seats[0]] for seats in teams])),
        absent=tuple(at for at, seats in enumerate(teams) if seats[0] in game.absent),
        forfeited=tuple(at for at, seats in enumerate(teams) if {*seats} & {*game.forfeited}),
    )


def timed_from(row: Sequence[Any]) -> TimedGame:
    times = list(time_codes_from(row[-5], row[1]))
    return TimedGame(summary_from(row[2:]), times, bool(row[0]))


def time_codes_from(bots: str, times: bytes) -> Iterator[tuple[str, bytes]]:
    """Pairs each bot of a game with its move times, as positions in `TIME_SCALE`."""
    return zip(_names(bots), _codes(times), strict=False)


def forfeiters_from(bots: str, forfeited: str) -> set[str]:
    seats = _numbers(forfeited)
    return {bot for seat, bot in enumerate(_names(bots)) if seat in seats}


def slot_from(row: Sequence[Any]) -> Slot:
    return Slot(row[1], table_from(str(row[2])), row[3])


def notes_from(packed: bytes | None) -> tuple[dict[int, str], ...]:
    return msgspec.msgpack.decode(packed, type=tuple[dict[int, str], ...]) if packed else ()


def noted_record_from(row: Sequence[Any]) -> GameRecord:
    return record_from(row[:-1], row[-1])


def record_from(row: Sequence[Any], notes: bytes | None = None) -> GameRecord:
    deal, bots, scores, places, absent, _, _, actions, times, faults, opening = row[4:]
    outcome = Outcome(
        scores=_scores(scores),
        places=_numbers(places),
        actions=_actions(actions),
        move_times=tuple([TIME_SCALE[code] for code in seat] for seat in _codes(times)),
        faults=msgspec.json.decode(faults, type=tuple[Fault, ...]),
        absent=_numbers(absent),
        opening=opening,
        notes=notes_from(notes),
    )
    return GameRecord(slot_from(row), deal, _names(bots), outcome)


def size_of_output(part: Printed) -> int:
    return len(part.text) + max(0, len(part.moments) - FREE_LABEL)
