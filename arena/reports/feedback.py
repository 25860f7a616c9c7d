"""A folder for each entrant, with its own results, faults and output, and nobody else's."""

import csv
from collections import defaultdict
from collections.abc import Iterable, Iterator
from functools import partial
from itertools import count
from pathlib import Path

from arena.model.errors import InputError
from arena.model.names import file_name, folded
from arena.model.text import counted, printable
from arena.reports.grades import entrants_of, grades_legend, meeting_text
from arena.reports.logs import log_lines
from arena.reports.numbers import score_text
from arena.reports.ranking import spreadsheet_cell
from arena.results.ranking import Ranking, Standing, rank
from arena.schedules.seating import record_id
from arena.store.reader import Run

_GAME_COLUMNS = ["game", "seat", "place", "score", "fault", "baselines"]


def write_feedback(run: Run, out: Path) -> dict[str, Path]:
    """Returns each entrant's folder."""
    # An older folder could go to the wrong entrant.
    if out.exists() and not (out.is_dir() and not any(out.iterdir())):
        raise InputError(f"{out}: exists already; name a new or empty folder")
    ranking = rank(run)
    games = _games_by_bot(run, ranking)
    folders: dict[str, Path] = {}
    for standing in entrants_of(ranking):
        taken = {folded(folder.name) for folder in folders.values()}
        names = (file_name(standing.bot) + (f"-{it}" if it > 1 else "") for it in count(1))
        folder = folders[standing.bot] = out / next(it for it in names if folded(it) not in taken)
        folder.mkdir(parents=True)
        _write_lines(folder / "results.txt", _result_lines(ranking, standing))
        _write_lines(folder / "log.txt", log_lines(run, run.bots[standing.bot]))
        with (folder / "games.csv").open("w", encoding="utf-8", newline="") as file:
            csv.writer(file).writerows([_GAME_COLUMNS, *games[standing.bot]])
    return folders


def _write_lines(path: Path, lines: Iterable[str]) -> None:
    path.write_text("".join(f"{printable(line)}\n" for line in lines), encoding="utf-8")


def _games_by_bot(run: Run, ranking: Ranking) -> dict[str, list[tuple[object, ...]]]:
    games: defaultdict[str, list[tuple[object, ...]]] = defaultdict(list)
    for record in run.games():
        outcome, game = record.outcome, record_id(record.deal, record.slot.rotation)
        kinds = {fault.seat: fault.failure.kind for fault in outcome.faults}
        baselines = spreadsheet_cell(
            " / ".join(it for it in record.bots if it in ranking.baselines)
        )
        for seat, bot in enumerate(record.bots):
            if seat not in outcome.absent and bot not in ranking.baselines:
                place, score = outcome.places[seat], outcome.scores[seat]
                games[bot].append((game, seat, place, score, kinds.get(seat, ""), baselines))
    return games


def _result_lines(ranking: Ranking, standing: Standing) -> Iterator[str]:
    score = standing.score
    yield f"{standing.bot}, by {standing.author}" if standing.author else standing.bot
    yield f"{ranking.game} at {ranking.players} seats{', unfinished' if ranking.missing else ''}"
    yield ""
    draws = [counted(score.draws, "draw")] if score.draws else []
    wins = counted(score.wins, "win")
    yield ", ".join([counted(score.games, "game"), wins, *draws, counted(score.faults, "fault")])
    if score.mean_score is not None:
        yield f"Mean score {score_text(score)}"
    if score.median_ms is not None:
        yield f"Median move {score.median_ms:,.2f} ms, slowest {score.slowest_ms:,.2f} ms"
    if standing.ban:
        yield f"Disqualified: {standing.ban.reason}"
    elif ranking.baselines:
        yield from ("", grades_legend(ranking))
        for baseline in ranking.baselines:
            yield f"  {baseline}: {meeting_text(ranking, standing.bot, baseline)}"
    else:
        plausible = f"{standing.rank_low} to {standing.rank_high} are plausible at 95%"
        yield f"Rank {standing.rank} of {len(ranking.standings)}; {plausible}"
        yield f"Rating {standing.rating:.2f} (mu {score.mu:.2f}, sigma {score.sigma:.2f})"
    for warning in ranking.warnings:
        if warning.kind != "copies" and (standing.bot in warning.bots or not warning.bots):
            yield f"Warning: {warning.text(partial(_as_seen_by, standing.bot, ranking))}"
    yield from ("", "games.csv lists each game, and log.txt has the faults and the bot's output.")


def _as_seen_by(reader: str, ranking: Ranking, bot: str) -> str:
    return bot if bot == reader or bot in ranking.baselines else "another entrant"
