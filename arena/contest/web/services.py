"""What the routes work with."""

import asyncio
from collections import Counter
from typing import Annotated

from fastapi import Depends, Request
from fastapi.responses import HTMLResponse

from arena.contest.board.templating import templates_for
from arena.contest.settings import Contest
from arena.contest.submissions import Submissions
from arena.contest.supervisor import Supervisor
from arena.contest.users import Users
from arena.tournament.play import owner_of


class Services:
    def __init__(self, contest: Contest, supervisor: Supervisor) -> None:
        self.contest = contest
        self.supervisor = supervisor
        self.users = Users(contest.db)
        self.submissions = Submissions(contest.db)
        self.cookie = f"arena-{owner_of(contest.folder)}"
        """The name of the session cookie. Contests on other ports of this host have other names."""
        self.busy: Counter[str] = Counter()
        """By name, the uploads, downloads and readings of logs that are under way."""
        self.log_reader = asyncio.Lock()
        self._templates = templates_for(contest)

    def page(
        self, request: Request, template: str, status: int = 200, **context: object
    ) -> HTMLResponse:
        # Links are relative, so that a proxy may put the contest under any path.
        root = "../" * (request.scope["raw_path"].count(b"/") - 1)
        return HTMLResponse(
            self._templates.get_template(template).render(context, root=root), status
        )


async def services_of(request: Request) -> Services:
    services: Services = request.app.state.services
    return services


Served = Annotated[Services, Depends(services_of)]
