"""Playing until a deadline, with every table on an equal number of deals."""

import re
from time import monotonic

from arena.model.errors import InputError
from arena.schedules.schedule import LONGEST_PASS, Schedule
from arena.tournament.coordinator import Coordinator

_UNITS = {"d": 86_400, "h": 3600, "m": 60, "s": 1}
_PART = r"(\d{1,9}(?:\.\d+)?)\s*(d(?:ays?)?|h(?:ours?)?|m(?:in(?:ute)?s?)?|s(?:ec(?:ond)?s?)?)\s*"
_RATING_SECONDS = 0.0003
"""Kept back for each seat of each game, for the ranking at the end."""


def parse_duration(typed: str) -> float:
    text = typed.strip().lower()
    seconds = sum(float(number) * _UNITS[unit[0]] for number, unit in re.findall(_PART, text))
    if not re.fullmatch(f"({_PART})+", text) or seconds <= 0:
        raise InputError(
            f"expected a duration such as 90s, 45m, 8h or 1h30m, got '{typed}'", about="time"
        )
    return seconds


def play_until(deadline: float, coordinator: Coordinator, schedule: Schedule) -> int:
    """Returns the number of deals that every table has finished."""
    done, size = 0, 1
    seconds_per_deal = 0.0
    while done < schedule.deals:
        rated = (done + size) * schedule.games_per_deal * schedule.players
        stop = deadline - 0.5 - rated * _RATING_SECONDS
        left = stop - monotonic()
        if seconds_per_deal:
            if left < 1.1 * seconds_per_deal:
                break
            size = max(1, min(size, int(0.6 * left / seconds_per_deal)))
        numbers = range(done, min(done + size, schedule.deals))
        began, played = monotonic(), coordinator.played
        if not coordinator.play([numbers], stop):
            break
        done = numbers.stop
        if coordinator.played > played:  # deals from an earlier sitting say nothing of the pace
            seconds_per_deal = (monotonic() - began) / len(numbers)
            size = min(4 * size, LONGEST_PASS)
    return done
