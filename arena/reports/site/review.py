"""A review as a small site: its findings, and the replays in which they are marked."""

from collections.abc import Iterator

from arena.reports.review import finding_in_words, result_in_words, review_grids, review_notes
from arena.reports.site.entries import named_entries
from arena.reports.site.frames import frames_of
from arena.reports.site.pages import assets_for, site_templates
from arena.reports.site.replays import ReplayPage, notes_of, seats_of
from arena.reports.site.scores import counted_scores, learned_objective
from arena.reports.site.standing import Graph, standing_points
from arena.results.ranking import rank
from arena.schedules.seating import record_id
from arena.store.reader import Run
from arena.tools.review.decisions import final_value
from arena.tools.review.review import Review


def render_review(run: Run, review: Review, *, notes: bool) -> Iterator[tuple[str, str]]:
    """Unlike a report, it also replays deals that may be played again."""
    rules, entries = run.definition.rules(), named_entries(rank(run).standings)
    templates = site_templates(rules.game.title)
    objective = learned_objective(run)
    yield from assets_for(rules.game)
    template = templates.get_template("review_replay.html")
    for order, deal, rotation in list(run.game_keys()):
        if (name := record_id(deal, rotation)) not in review.standings:
            continue
        record = run.game(order)
        frames, shown = frames_of(rules, record), notes_of(record) if notes else {}
        moves = {number: it for number, it in enumerate(review.moves, 1) if it.game == name}
        end = (len(record.outcome.moves), final_value(rules, record, review.bot))
        points = standing_points(review.standings[name], list(moves.values()), end)
        graph = Graph(points, moves, review.simulation.scale)
        marks = {
            "seat": record.bots.index(review.bot),
            "unit": review.simulation.unit,
            "findings": {it.step: finding_in_words(it) for it in moves.values()},
            "standings": points,
            "scale": graph.scale,
        }
        counted = counted_scores(run, objective, order) if record.outcome.faults else {}
        page = ReplayPage(name, seats_of(record, entries, counted), frames, shown, marks)
        about = {"graph": graph, "game_result": result_in_words(review.games[name])}
        yield page.path, template.render(about, page=page, game=rules.game, root="../")
    yield (
        "index.html",
        templates.get_template("review.html").render(
            review=review,
            grids=review_grids(review),
            notes=review_notes(review),
            unmarked=[] if review.moves else list(review.standings),
            root="",
        ),
    )
