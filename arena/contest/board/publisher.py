"""The process that keeps the board up to date. It reads no source, no token and no output."""

import json
import time
from collections.abc import Iterator
from dataclasses import asdict, replace
from typing import Any

from arena.contest.board.archive import Archive, for_the_public
from arena.contest.board.counting import RunningCount
from arena.contest.board.downloads import documents_for, downloads
from arena.contest.board.home_kit import home_kit
from arena.contest.board.pages import Activity, BoardUpdate, Page, Phase
from arena.contest.board.templating import assets, templates_for
from arena.contest.deadline import Deadline, read_deadline, timestamp
from arena.contest.helper import Send
from arena.contest.people.registration import Registration
from arena.contest.settings import Contest
from arena.contest.status import read_status
from arena.contest.submissions.table import SubmissionTable
from arena.reports.ranking import as_data
from arena.reports.site.content import Counted, Report, build_report
from arena.reports.site.pages import render_site
from arena.results.ranking import Ranking
from arena.sandbox.interface import kind_of
from arena.store.reader import Run

KEPT_REPLAY_BYTES = 64 * 2**20
"""A replay stays for a while after the board has stopped listing it, for those who have a link."""
_LOOK_SECONDS = 0.25


def publish(send: Send, contest: Contest) -> None:
    """Returns when a new season has begun."""
    publisher = Publisher(contest)
    while read_status(contest.db).season == contest.season:
        began = time.monotonic()
        if update := publisher.next_update():
            send(update)
        # However long an update takes, checks and visitors get as much of the core again.
        rested = time.monotonic() + max(time.monotonic() - began, 1 if update else 0)
        time.sleep(_LOOK_SECONDS)
        while time.monotonic() < rested:  # a long sleep would not hear an interrupt
            time.sleep(_LOOK_SECONDS)


class Publisher:
    def __init__(self, contest: Contest) -> None:
        self._contest = contest
        self._templates = templates_for(contest)
        self._documents = documents_for(contest.settings.rules.game_id, contest.options.rules)
        self._home_kit = home_kit(contest.settings, share_game=contest.options.share_game)
        self._unsent: list[tuple[str, str | bytes]] = [*assets(), *downloads()]
        self._unsent += self._home_kit.files.items()
        self._unsent += [
            (it.path, self._render("document.html", root="../", document=it))
            for it in self._documents
        ]
        self._lasting = [path for path, _ in self._unsent]
        self._basis: object = None
        self._count = RunningCount()
        self._report: Report | None = None
        self._names: set[str] = set()
        self._archive = Archive(contest, self._count.of)
        self._etags: dict[str, str] = {}
        self._replays: dict[str, int] = {}
        """The size of each replay that is kept. The one that was listed longest ago comes first."""

    def next_update(self) -> BoardUpdate | None:
        """Renders the board again. Returns None while nothing has changed."""
        contest_db = self._contest.db
        deadline, paused = read_deadline(contest_db), read_status(contest_db).paused
        invitation = Registration(contest_db).invitation()
        passed = {it.entrant: it.version for it in SubmissionTable(contest_db).in_play()}
        with self._contest.current_run() as run:
            is_final = run.folder == self._contest.final_folder
            # The first board does not wait for the past seasons.
            self._unsent += self._archive.new_pages(open_phase=is_final, past=bool(self._report))
            basis = (deadline, deadline.passed, paused, invitation, passed, is_final, run.revision)
            if basis == self._basis and not self._unsent:
                return None
            if self._names - run.bots.keys():  # A kept replay may show a name that is erased.
                self._replays.clear()
            self._names = set(run.bots)
            counted = self._counted(run)
            ranking = counted.ranking
            report = build_report(run, counted=counted, earlier=self._report)
            phase, facts = self._phase(run, ranking, deadline), self._facts(run, deadline)
            facts |= {"paused": paused, "registration": bool(invitation and invitation.places)}
            is_behind = any(
                it not in run.bots or run.bots[it].version < passed[it] for it in passed
            )
            waiting = 0 if phase == "finished" else ranking.missing
            is_due = not paused and (waiting > 0 or (is_behind and not is_final))
            activity = Activity(ranking.games, waiting, is_due, (is_final, run.last_order))
        data = _public_ranking(ranking, report, phase)
        contents = [*self._unsent, *self._contents(report, data, {**facts, "phase": phase})]
        pages = {path: Page.of(path, content) for path, content in contents}
        changed = {path: it for path, it in pages.items() if self._etags.get(path) != it.etag}
        self._keep_replays(report, pages)
        self._basis, self._report, self._unsent = basis, report, []
        self._etags = {path: page.etag for path, page in pages.items()}
        rows = {row["bot"]: row for row in data["ranking"]}
        paths = {*self._lasting, *self._archive.paths, *pages, *self._replays}
        return BoardUpdate(phase, activity, rows, paths, changed)

    def _counted(self, run: Run) -> Counted:
        counted = for_the_public(self._count.of(run))
        if run.last_order:
            return counted
        # A run learns how its bots are confined only once they play.
        protection, kind = self._contest.protection, kind_of(self._contest.sandbox)
        ranking = replace(counted.ranking, sandbox=protection, sandbox_kind=kind)
        return counted._replace(ranking=ranking)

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
            "playoff": contest.settings.playoff.top,
            "players": definition.players,
            "teams": bool(definition.teams),
            "objective": definition.objective,
            "season": contest.season,
            "deals": contest.settings.deals,
            "ladder_games": contest.budget,
            "final_deals": definition.deals if is_final else contest.final_deals,
            "deadline": None if deadline.at is None else timestamp(deadline.at),
            "commitment": definition.commitment,
            "options": definition.options,
            "clock": asdict(definition.clock),
            "limits": asdict(definition.limits) | asdict(contest.upload_limits),
            "practice_games": contest.options.practice_games,
            "build": asdict(contest.settings.build),
        }

    def _contents(
        self, report: Report, ranking: dict[str, Any], facts: dict[str, Any]
    ) -> Iterator[tuple[str, str]]:
        yield "api/v1/ranking", json.dumps(ranking)
        yield "api/v1/contest", json.dumps(facts)
        offers = {"documents": self._documents, "home_kit": self._home_kit}
        words = report.overview.words
        page = self._render("contest.html", root="", contest=facts, words=words, **offers)
        yield "contest.html", page
        archived = {"past": self._archive.past, "playoff": self._archive.playoff}
        yield from render_site(report, self._templates, self._replays, contest=facts, **archived)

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
