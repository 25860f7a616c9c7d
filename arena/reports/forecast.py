"""What `--dry-run` prints."""

from collections.abc import Iterator
from datetime import timedelta
from typing import Any

from arena.model.text import counted, race_goal
from arena.schedules.balanced import Balanced
from arena.tournament.plan import Forecast


def forecast_data(forecast: Forecast) -> dict[str, Any]:
    schedule = forecast.schedule
    return {
        "game": forecast.rules.game_id,
        "schedule": schedule.kind,
        "bots": len(schedule.bots),
        "tables": schedule.table_count,
        "games": schedule.game_count,
        "worst_seconds": round(forecast.worst_seconds),
    }


def forecast_lines(forecast: Forecast) -> Iterator[str]:
    schedule = forecast.schedule
    yield f"{forecast.rules.game.title}: {len(schedule.bots)} bots, {schedule.players} seats"
    yield f"Schedule:    {schedule.kind}"
    if forecast.top:
        yield f"Race:        for {race_goal(forecast.top)}; the figures hold if no bot is dropped"
    yield f"Tables:      {schedule.table_count:,}, with {counted(schedule.deals, 'deal')} each"
    if isinstance(schedule, Balanced):
        yield f"Pairs:       each meets at {_span(schedule.meetings())} of them"
    each = _span([schedule.games_of(bot) for bot in schedule.bots])
    yield f"Games:       {schedule.game_count:,}; {each} for each bot"
    seconds = round(forecast.worst_seconds)
    worst = timedelta(seconds=seconds) if seconds < 10**12 else f"{seconds:,} s"
    yield f"Worst case:  {worst} on {counted(forecast.workers, 'worker')}, plus builds and starts"
    yield (
        f"That is with all time used, in games of {forecast.decisions_per_game:,.0f} decisions, "
        "as in random play."
    )


def _span(numbers: list[int]) -> str:
    low, high = min(numbers), max(numbers)
    return f"{low:,}" if low == high else f"{low:,} to {high:,}"
