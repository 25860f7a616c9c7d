"""A review as a small site: its findings, and the replays in which they are marked."""

from collections.abc import Iterator
from typing import Any

from arena.reports.review import cost_cells, review_grids, review_notes
from arena.reports.site.entries import named_entries
from arena.reports.site.frames import frames_of
from arena.reports.site.pages import assets_for, site_templates
from arena.reports.site.replays import ReplayPage, notes_of, seats_of
from arena.results.ranking import rank
from arena.schedules.seating import record_id
from arena.store.reader import Run
from arena.tools.review.review import Review


def render_review(run: Run, review: Review, *, notes: bool) -> Iterator[tuple[str, str]]:
    """Unlike a report, it also replays deals that may be played again."""
    rules, entries = run.definition.rules(), named_entries(rank(run).standings)
    templates = site_templates(rules.game.title)
    yield from assets_for(rules.game)
    for order, deal, rotation in list(run.game_keys()):
        if (name := record_id(deal, rotation)) in review.standings:
            record = run.game(order)
            frames, shown = frames_of(rules, record), notes_of(record) if notes else {}
            marks = _marks(review, name, record.bots.index(review.bot))
            page = ReplayPage(name, seats_of(record, entries), frames, shown, marks)
            template = templates.get_template("review_replay.html")
            yield page.path, template.render(page=page, game=rules.game, root="../")
    about = {"grids": review_grids(review), "notes": review_notes(review)}
    yield "index.html", templates.get_template("review.html").render(about, review=review, root="")


def _marks(review: Review, game: str, seat: int) -> dict[str, Any]:
    findings = {
        move.step: "{} was better by {} ({})".format(move.best, *cost_cells(move))
        for move in review.moves
        if move.game == game
    }
    standings = sorted(review.standings[game].items())
    return {
        "seat": seat,
        "unit": review.simulation.unit,
        "findings": findings,
        "standings": standings,
    }
