"""A folder for each entrant, with its own results, faults and output, and nobody else's."""

import csv
import io
import re
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator
from functools import partial
from itertools import count
from pathlib import Path

from arena.formats import format_of
from arena.model.names import file_name, folded
from arena.model.text import counted, printable
from arena.reports.grades import entrants_of
from arena.reports.logs import log_lines
from arena.reports.notes import adjustments
from arena.reports.numbers import score_text
from arena.reports.ranking import layout_of, spreadsheet_cell
from arena.reports.students import NOTHING, whose
from arena.results.ranking import Ranking, Standing, rank
from arena.schedules.seating import record_id
from arena.store.reader import Run
from arena.store.records import HandIn

_GAME_COLUMNS = ["game", "seat", "place", "score", "fault", "baselines"]


Files = dict[str, str]
"""Texts by their file's name."""


def write_feedback(run: Run, out: Path) -> dict[str, Path]:
    """Returns each entrant's folder."""
    folders = {}
    for submission, folder, files in feedback_for(run, rank(run)):
        write_files(out / folder, files)
        folders[submission.bot or whose(submission)] = out / folder
    return folders


def write_files(folder: Path, files: Files) -> None:
    folder.mkdir(parents=True, exist_ok=True)
    for name, text in files.items():
        (folder / name).write_text(text, encoding="utf-8", newline="")


def feedback_for(
    run: Run, ranking: Ranking, points: Callable[[HandIn], Iterable[str]] = lambda _: ()
) -> Iterator[tuple[HandIn, str, Files]]:
    """Yields the name of a folder and its files, for each entrant and each student without one."""
    games, taken = _games_by_bot(run, ranking), set()
    standings = {it.bot: it for it in entrants_of(ranking)}
    own = {it.bot: it for it in ranking.course.submissions}
    submissions = [own.get(bot, HandIn(bot)) for bot in standings]
    for it in (*submissions, *(it for it in ranking.course.submissions if it.bot is None)):
        label = re.sub(r'^\.|[/\\:*?"<>|]', "-", it.label) or file_name(it.bot or "")
        names = (label + (f"-{copy}" if copy > 1 else "") for copy in count(1))
        taken.add(folded(folder := next(name for name in names if folded(name) not in taken)))
        if it.bot is None:
            yield it, folder, {"results.txt": text_of([whose(it), "", f"{NOTHING.capitalize()}."])}
            continue
        remarks = [
            *["It was handed in late."] * bool(it.late),
            *map("Note: {}.".format, it.remarks),
        ]
        results = _result_lines(ranking, standings[it.bot], [*remarks, *points(it)])
        table = io.StringIO()
        csv.writer(table).writerows([_GAME_COLUMNS, *games[it.bot]])
        log = log_lines(run, run.bots[it.bot])
        files = {"results.txt": text_of(results), "log.txt": text_of(log)}
        yield it, folder, files | {"games.csv": table.getvalue()}


def text_of(lines: Iterable[str]) -> str:
    return "".join(f"{printable(line)}\n" for line in lines)


def _games_by_bot(run: Run, ranking: Ranking) -> dict[str, list[tuple[object, ...]]]:
    """Has a row for each game that counts, also where a bot filled the seats of a team."""
    games: defaultdict[str, list[tuple[object, ...]]] = defaultdict(list)
    counts = format_of(run).progress(run).counts
    for result, record in zip(run.results(), run.games(), strict=True):
        game = record_id(record.deal, record.slot.rotation)
        faults = {record.bots[fault.seat]: fault.failure.kind for fault in record.outcome.faults}
        baselines = spreadsheet_cell(
            " / ".join(it for it in result.bots if it in ranking.baselines)
        )
        for at, bot in enumerate(result.bots) if counts(result) else ():
            if at not in result.absent:
                seats = " ".join(str(seat) for seat, it in enumerate(record.bots) if it == bot)
                place, score = result.places[at], result.scores[at]
                fault = faults.get(bot, "")
                games[bot].append((game, seats, place, score, fault, baselines))
    return games


def _result_lines(ranking: Ranking, standing: Standing, more: list[str]) -> Iterator[str]:
    score, has_author = standing.score, standing.author not in ("", standing.bot)
    yield f"{standing.bot}, by {standing.author}" if has_author else standing.bot
    yield f"{ranking.game} at {ranking.players} seats{', unfinished' if ranking.missing else ''}"
    yield ""
    draws = [counted(score.draws, "draw")] if score.draws else []
    wins = counted(score.wins, "win")
    yield ", ".join([counted(score.games, "game"), wins, *draws, counted(score.faults, "fault")])
    if score.mean_score is not None:
        yield f"{'Adjusted' if score.score_adjusted else 'Mean'} score {score_text(score.mean)}"
        yield from adjustments(ranking) if score.score_adjusted else ()
    if score.median_ms is not None:
        yield f"Median move {score.median_ms:,.2f} ms, slowest {score.slowest_ms:,.2f} ms"
    if standing.ban:
        yield f"{standing.ban.status.title()}: {standing.ban.reason}"
    else:
        yield from layout_of(ranking).own_lines(standing)
    yield from ["", *more] if more else ()
    for warning in ranking.warnings:
        if warning.kind != "copies" and (standing.bot in warning.bots or not warning.bots):
            yield f"Warning: {warning.text(partial(_as_seen_by, standing.bot, ranking))}"
    yield from ("", "games.csv lists each game, and log.txt has the faults and the bot's output.")


def _as_seen_by(reader: str, ranking: Ranking, bot: str) -> str:
    return bot if bot == reader or bot in ranking.baselines else "another entrant"
