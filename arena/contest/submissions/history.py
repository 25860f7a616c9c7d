"""The results of an entrant's versions. Those of a replaced one are kept as it left the ladder."""

from dataclasses import dataclass, replace

import msgspec

from arena.contest.db import ContestDb
from arena.contest.status import read_status
from arena.results.versions import (
    SideBySide,
    Summary,
    VersionDeals,
    results_of_version,
    side_by_side,
)
from arena.store.reader import Run, read_run
from arena.store.records import StoredBot
from arena.store.rows import to_json


@dataclass(frozen=True)
class EntrantProgress:
    summaries: dict[int, dict[int, Summary]]
    """They are keyed by version, and then by season, the latest first."""
    season: int
    compared: tuple[int, int] | None = None
    """The version in play, and the last one before it that played in this season."""
    comparison: SideBySide | None = None
    by_score: bool = False


def keep_results(contest_db: ContestDb, run: Run, bot: StoredBot, season: int) -> None:
    """Only the latest version with results keeps its deals, for the next one's comparison."""
    summary, evidence = results_of_version(run, bot.name)
    values = {"name": bot.name, "version": bot.version, "season": season}
    values |= {
        "summary": to_json(summary),
        "evidence": to_json(evidence) if evidence.deals else None,
    }
    own = "FROM submissions WHERE entrant = :name"
    with contest_db.changing() as db:
        if evidence.deals:
            query = f"UPDATE results SET evidence = NULL WHERE submission IN (SELECT id {own})"
            db.execute(query, values)
        query = "REPLACE INTO results SELECT id, :season, :summary, :evidence"
        db.execute(f"{query} {own} AND version = :version", values)
        if bot.ban and not bot.ban.is_by_hand:
            query = """UPDATE submissions SET disqualified = coalesce(disqualified, ?)
                WHERE entrant = ? AND version = ?"""
            db.execute(query, [f"it {bot.ban.reason}", bot.name, bot.version])


def progress_of(contest_db: ContestDb, entrant: str) -> EntrantProgress:
    query = """SELECT version, season, summary, evidence FROM results
        JOIN submissions ON id = submission WHERE entrant = ? ORDER BY version"""
    with contest_db.reading() as db:
        rows = db.execute(query, [entrant]).fetchall()
    season = read_status(contest_db).season
    kept = [(it, when, msgspec.json.decode(text, type=Summary)) for it, when, text, _ in rows]
    # A version that was in play as its season ended has its results in that season's run.
    for past, folder in contest_db.past_seasons().items():
        with read_run(folder, inspect=False) as run:
            if bot := run.bots.get(entrant):
                kept.append((bot.version, past, results_of_version(run, entrant)[0]))
    if contest_db.folder not in contest_db.runs():
        return EntrantProgress(_by_version(kept), season)
    with read_run(contest_db.folder, inspect=False) as run:
        by_score = run.definition.objective == "score"
        if (bot := run.bots.get(entrant)) is None:
            return EntrantProgress(_by_version(kept), season, by_score=by_score)
        summary, new = results_of_version(run, entrant)
    summaries = _by_version([*kept, (bot.version, season, summary)])
    progress = EntrantProgress(summaries, season, by_score=by_score)
    for version, played_in, _, packed in rows:
        if packed and played_in == season and version < bot.version:
            old = msgspec.json.decode(packed, type=VersionDeals)
            comparison = side_by_side(new, old, by_score=by_score)
            return replace(progress, compared=(bot.version, version), comparison=comparison)
    return progress


def _by_version(results: list[tuple[int, int, Summary]]) -> dict[int, dict[int, Summary]]:
    summaries: dict[int, dict[int, Summary]] = {}
    for version, season, summary in sorted(results, key=lambda it: -it[1]):
        summaries.setdefault(version, {})[season] = summary
    return summaries
