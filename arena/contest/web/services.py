"""What the routes work with."""

import asyncio
from collections import Counter
from typing import Annotated, Any

from fastapi import Depends, Request, Response
from fastapi.responses import HTMLResponse

from arena.contest.board.templating import templates_for
from arena.contest.people.users import Users
from arena.contest.play.health import patience_for
from arena.contest.settings import Contest
from arena.contest.status import read_status
from arena.contest.submissions.table import SubmissionTable
from arena.contest.supervisor import Supervisor
from arena.contest.web.outcomes import Outcome, Outcomes, root_of
from arena.tournament.play import owner_of


class Services:
    def __init__(self, supervisor: Supervisor) -> None:
        contest = supervisor.contest
        self.supervisor = supervisor
        self.users = Users(contest.db)
        self.submissions = SubmissionTable(contest.db)
        self.cookie = f"arena-{owner_of(contest.folder)}"
        """The name of the session cookie. Contests on other ports of this host have other names."""
        self.outcomes = Outcomes(f"{self.cookie}-forms")
        self.busy: Counter[str] = Counter()
        """By name, the uploads, downloads and readings of logs that are under way."""
        self.log_reader = asyncio.Lock()

    @property
    def contest(self) -> Contest:
        return self.supervisor.contest

    @property
    def standing(self) -> dict[str, Any]:
        """What the pages need to know of the board."""
        update = self.supervisor.board.latest
        return {"rows": update.rows if update else {}, "phase": update.phase if update else "open"}

    def health(self) -> dict[str, Any]:
        board, paused = self.supervisor.board, read_status(self.contest.db).paused
        stalled = board.stall.seconds > patience_for(self.contest.settings.rules) and not paused
        failing = sorted({*self.supervisor.failing, *["games"] * stalled})
        return {
            "status": "failing" if failing else "paused" if paused else "ok",
            "failing": failing,
            "waiting": self.submissions.waiting(),
            "stalled": stalled,
            "games_played": board.latest.activity.played if board.latest else 0,
            "games_waiting": board.latest.activity.waiting if board.latest else 0,
        }

    def page(
        self, request: Request, template: str, status: int = 200, **context: object
    ) -> HTMLResponse:
        context |= {"root": root_of(request), "outcome": self.outcomes.shown_by(request)}
        page = templates_for(self.contest).get_template(template)
        return HTMLResponse(page.render(context), status)

    def done(self, request: Request, page: str, text: str, secret: str = "") -> Response:
        """Answers a form that has worked."""
        return self.outcomes.tell(request, page, Outcome(text, secret))


async def services_of(request: Request) -> Services:
    services: Services = request.app.state.services
    return services


Served = Annotated[Services, Depends(services_of)]
