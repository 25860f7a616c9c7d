"""Which games a report replays, and what their pages show."""

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from itertools import chain, zip_longest
from statistics import fmean
from typing import Any

import msgspec

from arena.games.rules import Rules
from arena.model.results import GameRecord, places_by
from arena.reports.site.entries import RankingEntry
from arena.reports.site.frames import frames_of
from arena.reports.site.notable_games import Findings, Notable
from arena.reports.site.wording import failure_in_words

MAX_REPLAYS = 200
MAX_MEGABYTES = 10
MAX_STEPS = 5000


@dataclass(frozen=True)
class Seat:
    number: int
    bot: RankingEntry
    score: float
    place: int
    absent: bool
    fault: str | None
    fault_step: int | None
    counted: float | None = None
    """What the ranking counts for its bot, in a game with a forfeit."""


@dataclass(frozen=True)
class Side:
    """A bot's result in a game. It has one seat, or all those of a team."""

    bot: RankingEntry
    seats: list[int]
    number: int
    """The seat that forfeited, or else the first."""
    place: int
    score: float
    """As the ranking counts it."""
    game_score: float
    absent: bool
    fault: str | None
    fault_step: int | None


@dataclass(frozen=True)
class ReplayPage:
    name: str
    """The game's id, or in an anonymous report a serial number."""
    seats: list[Seat]
    frames: dict[str, Any]
    notes: dict[str, str] = field(default_factory=dict)
    """Each is under the key STEP:SEAT."""
    review: dict[str, Any] | None = None
    """The findings and the standings of a review, as `replay.js` reads them."""

    @property
    def path(self) -> str:
        return f"replays/{self.name}.html"

    @property
    def sides(self) -> list[Side]:
        return sides_of(self.seats)

    def side_at(self, seat: int) -> Side:
        return next(side for side in self.sides if seat in side.seats)

    def has_substitute(self, side: Side) -> bool:
        """Whether the game went on after a forfeit, so that the substitute made moves."""
        later = chain.from_iterable(self.frames["steps"][side.fault_step :]) if side.fault else ()
        return any(move["seat"] in side.seats and move["by"] != "bot" for move in later)


def sides_of(seats: Sequence[Seat]) -> list[Side]:
    """As in the ranking, a team takes up one place and has the mean of its seats' scores."""
    teams: dict[str, list[Seat]] = {}
    for seat in seats:
        teams.setdefault(seat.bot.name, []).append(seat)
    places = places_by([-team[0].place for team in teams.values()])
    return list(map(_side, teams.values(), places))


def _side(team: Sequence[Seat], place: int) -> Side:
    seat, score = next((it for it in team if it.fault), team[0]), fmean(it.score for it in team)
    return Side(
        bot=seat.bot,
        seats=[it.number for it in team],
        number=seat.number,
        place=place,
        score=score if seat.counted is None else seat.counted,
        game_score=score,
        absent=seat.absent,
        fault=seat.fault,
        fault_step=seat.fault_step,
    )


def seats_of(
    record: GameRecord,
    entries: Mapping[str, RankingEntry],
    counted: Mapping[str, float] | None = None,
) -> list[Seat]:
    outcome = record.outcome
    faults = {fault.seat: fault for fault in outcome.faults}
    return [
        Seat(
            number=seat,
            bot=entries[bot],
            score=outcome.scores[seat],
            place=outcome.places[seat],
            absent=seat in outcome.absent,
            fault=failure_in_words(faults[seat].failure) if seat in faults else None,
            fault_step=faults[seat].step if seat in faults else None,
            counted=counted.get(bot) if counted else None,
        )
        for seat, bot in enumerate(record.bots)
    ]


def notes_of(record: GameRecord, only: str | None = None) -> dict[str, str]:
    """Returns the notes of every bot, or of one."""
    return {
        f"{step}:{seat}": note
        for seat, notes in enumerate(record.outcome.notes)
        for step, note in notes.items()
        if only in (None, record.bots[seat])
    }


def choose_replays(
    rules: Rules,
    load: Callable[[int], GameRecord],
    seat: Callable[[int, GameRecord], list[Seat]],
    wanted: Iterable[Notable],
    anonymous: bool,
    filmed: Mapping[str, dict[str, Any]],
    notes: bool,
) -> dict[str, ReplayPage]:
    """Takes the wanted games until a limit is reached, and returns their pages by game id."""
    pages: dict[str, ReplayPage] = {}
    room = MAX_MEGABYTES * 10**6
    for game in wanted:
        if game.id in pages or len((record := load(game.order)).outcome.actions) > MAX_STEPS:
            continue
        frames = filmed.get(game.id) or frames_of(rules, record)
        shown = notes_of(record) if notes else {}
        room -= len(msgspec.json.encode([frames, shown]))
        if room < 0:
            break
        name = str(len(pages) + 1) if anonymous else game.id
        pages[game.id] = ReplayPage(name, seat(game.order, record), frames, shown)
        if len(pages) == MAX_REPLAYS:
            break
    return pages


def notable_in_turn(bots: Iterable[str], findings: Mapping[str, Findings]) -> Iterator[Notable]:
    return _in_turn([_candidates(findings[bot]) for bot in bots])


def _candidates(findings: Findings) -> list[Notable]:
    return [game for game in _in_turn([findings.losses, findings.faults]) if game.played_out]


def _in_turn(queues: Sequence[Sequence[Notable]]) -> Iterator[Notable]:
    return filter(None, chain.from_iterable(zip_longest(*queues)))
