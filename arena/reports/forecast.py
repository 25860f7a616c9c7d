"""What `--dry-run` prints."""

from collections.abc import Iterator
from datetime import timedelta
from typing import Any

from arena.model.text import counted, one_line, span
from arena.reports.students import NOTHING, whose
from arena.sources.bundle import Bundle
from arena.sources.entrant import Broken
from arena.tournament.plan import Forecast


def forecast_data(forecast: Forecast) -> dict[str, Any]:
    schedule = forecast.format.schedule()
    course = forecast.field.course
    planned = _planned(forecast)
    submissions = [
        {"bot": it.bot, "students": [vars(one) for one in it.students], "late": it.late}
        | {"plan": planned[it.bot], "remarks": it.remarks}
        for it in course.submissions
    ]
    more = {"submissions": submissions, "unmatched": course.unmatched} if submissions else {}
    return more | {
        "game": forecast.rules.game_id,
        "schedule": schedule.kind,
        "bots": len(schedule.bots),
        "tables": schedule.table_count,
        "games": schedule.game_count,
        "worst_seconds": round(forecast.worst_seconds),
    }


def forecast_lines(forecast: Forecast) -> Iterator[str]:
    yield from _submission_lines(forecast)
    schedule = forecast.format.schedule()
    yield f"{forecast.rules.game.title}: {len(schedule.bots)} bots, {forecast.rules.players} seats"
    yield f"Schedule:    {schedule.kind}"
    yield f"Tables:      {schedule.table_count:,}, with {counted(schedule.deals, 'deal')} each"
    yield from (f"{heading + ':':<13}{fact}" for heading, fact in forecast.format.facts().items())
    each = span([schedule.games_of(bot) for bot in schedule.bots])
    yield f"Games:       {schedule.game_count:,}; {each} for each bot"
    seconds = round(forecast.worst_seconds)
    worst = timedelta(seconds=seconds) if seconds < 10**12 else f"{seconds:,} s"
    yield f"Worst case:  {worst} on {counted(forecast.workers, 'worker')}, plus builds and starts"
    yield (
        f"That is with all time used, in games of {forecast.decisions_per_game:,.0f} decisions, "
        "as in random play."
    )


def _planned(forecast: Forecast) -> dict[str | None, str]:
    """Returns what would become of each submission, by its bot's name."""
    planned: dict[str | None, str] = {None: NOTHING}
    for it in forecast.field.entrants:
        if isinstance(it.source, Broken):
            planned[it.name] = f"cannot be read: {it.source.reason}"
        elif isinstance(it.source, Bundle):
            command = one_line(" ".join(it.source.manifest.command), 80)
            size = counted(len(it.source.hashes), "file")
            planned[it.name] = f"runs `{command}`, from {one_line(it.source.entry, 120)} ({size})"
    return planned


def _submission_lines(forecast: Forecast) -> Iterator[str]:
    course, planned = forecast.field.course, _planned(forecast)
    for it in sorted(course.submissions, key=lambda it: whose(it).casefold()):
        yield f"{whose(it)}{', late' * bool(it.late)}: {planned[it.bot]}"
        yield from (f"    {remark}" for remark in it.remarks)
    yield from (f"{name}: is nobody's, so it is not entered" for name in course.unmatched)
    if course.submissions:
        yield ""
