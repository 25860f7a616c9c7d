"""The process that keeps the board up to date. It reads no source, no token and no output."""

import json
import time
from collections.abc import Iterator
from dataclasses import asdict
from typing import Any

from arena.contest.board.downloads import documents_for, downloads
from arena.contest.board.pages import BoardUpdate, Page, Phase
from arena.contest.board.templating import assets, templates_for
from arena.contest.deadline import Deadline, read_deadline, timestamp
from arena.contest.helper import Send
from arena.contest.settings import Contest
from arena.reports.ranking import as_data
from arena.reports.site.content import Report, build_report
from arena.reports.site.pages import render_site
from arena.results.ranking import Ranking, rank
from arena.store.reader import Run

KEPT_REPLAY_BYTES = 64 * 2**20
"""A replay stays for a while after the board has stopped listing it, for those who have a link."""
_LOOK_SECONDS = 0.25


def publish(send: Send, contest: Contest) -> None:
    publisher = _Publisher(contest)
    while True:
        began = time.monotonic()
        if update := publisher.next_update():
            send(update)
        # However long an update takes, checks and visitors get as much of the core again.
        rested = time.monotonic() + max(time.monotonic() - began, 1 if update else 0)
        time.sleep(_LOOK_SECONDS)
        while time.monotonic() < rested:  # a long sleep would not hear an interrupt
            time.sleep(_LOOK_SECONDS)


class _Publisher:
    def __init__(self, contest: Contest) -> None:
        self._contest = contest
        self._templates = templates_for(contest)
        self._documents = documents_for(contest.settings.rules.game_id, contest.own_rules)
        self._unsent: list[tuple[str, str | bytes]] = [*assets(), *downloads()]
        self._unsent += [
            (it.path, self._render("document.html", root="../", document=it))
            for it in self._documents
        ]
        self._lasting = [path for path, _ in self._unsent]
        self._basis: object = None
        self._report: Report | None = None
        self._etags: dict[str, str] = {}
        self._replays: dict[str, int] = {}
        """The size of each replay that is kept. The one that was listed longest ago comes first."""

    def next_update(self) -> BoardUpdate | None:
        """Renders the board again. Returns None while nothing has changed."""
        deadline = read_deadline(self._contest.db)
        with self._contest.current_run() as run:
            basis = (deadline, deadline.passed, run.folder, run.revision)
            if basis == self._basis:
                return None
            ranking = rank(run)
            report = build_report(run, ranking=ranking, earlier=self._report)
            phase, facts = self._phase(run, ranking, deadline), self._facts(run, deadline)
        data = _public_ranking(ranking, report, phase)
        contents = [*self._unsent, *self._contents(report, data, {**facts, "phase": phase})]
        pages = {path: Page.of(path, content) for path, content in contents}
        changed = {path: it for path, it in pages.items() if self._etags.get(path) != it.etag}
        self._keep_replays(report, pages)
        self._basis, self._report, self._unsent = basis, report, []
        self._etags = {path: page.etag for path, page in pages.items()}
        rows = {row["bot"]: row for row in data["ranking"]}
        return BoardUpdate(phase, rows, {*self._lasting, *pages, *self._replays}, changed)

    def _phase(self, run: Run, ranking: Ranking, deadline: Deadline) -> Phase:
        if run.folder == self._contest.final_folder:
            return "final" if ranking.missing and not run.state.closed else "finished"
        return "closed" if deadline.passed else "open"

    def _facts(self, run: Run, deadline: Deadline) -> dict[str, Any]:
        definition, contest = run.definition, self._contest
        is_final = run.folder == contest.final_folder
        return {
            "game": definition.game,
            "title": contest.settings.rules.game.title,
            "players": definition.players,
            "objective": definition.objective,
            "deals": contest.settings.deals,
            "final_deals": definition.deals if is_final else contest.final_deals,
            "deadline": None if deadline.at is None else timestamp(deadline.at),
            "commitment": definition.commitment,
            "options": definition.options,
            "clock": asdict(definition.clock),
            "limits": asdict(definition.limits) | asdict(contest.upload_limits),
            "build": asdict(contest.settings.build),
        }

    def _contents(
        self, report: Report, ranking: dict[str, Any], facts: dict[str, Any]
    ) -> Iterator[tuple[str, str]]:
        yield "api/v1/ranking", json.dumps(ranking)
        yield "api/v1/contest", json.dumps(facts)
        yield (
            "contest.html",
            self._render("contest.html", root="", contest=facts, documents=self._documents),
        )
        yield from render_site(report, self._templates, leave_out=self._replays, contest=facts)

    def _render(self, template: str, **context: object) -> str:
        return self._templates.get_template(template).render(context)

    def _keep_replays(self, report: Report, pages: dict[str, Page]) -> None:
        for path in (replay.path for replay in report.replays):
            self._replays[path] = self._replays.pop(path, 0) or len(pages[path].body)
        while sum(self._replays.values()) > KEPT_REPLAY_BYTES:
            del self._replays[next(iter(self._replays))]


def _public_ranking(ranking: Ranking, report: Report, phase: Phase) -> dict[str, Any]:
    """Gives the ranking's JSON with fixed words for each ban, whose reason may quote a bot."""
    data = as_data(ranking)
    for row, entry in zip(data["ranking"], report.ranking, strict=True):
        row |= {"reason": entry.ban} if entry.ban else {}
        row |= {"provisional": entry.provisional or phase == "final", "page": entry.path}
    return {"phase": phase, **data}
