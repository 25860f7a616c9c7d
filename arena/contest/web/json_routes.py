"""The JSON routes that need a token."""

from dataclasses import asdict
from tempfile import SpooledTemporaryFile
from typing import Annotated, Any

from fastapi import APIRouter, HTTPException, Query, Request, Response
from fastapi.concurrency import run_in_threadpool
from fastapi.responses import FileResponse, PlainTextResponse
from starlette.types import Receive, Scope, Send

from arena.contest.deadline import timestamp
from arena.contest.people.users import User
from arena.contest.settings import Contest
from arena.contest.submissions.limits import KEPT_SOURCES
from arena.contest.submissions.table import Submission
from arena.contest.web import uploads
from arena.contest.web.access import LARGEST_ID, Member, OwnSubmission, occupying, read_in_turn
from arena.contest.web.services import Served, Services
from arena.model.names import file_name
from arena.model.text import printable
from arena.reports.logs import log_lines
from arena.system.workspace import temporary_workspace

PAGE_SIZE = 100
_CHUNK = 2**18

Before = Annotated[int | None, Query(ge=1, le=LARGEST_ID)]

router = APIRouter(prefix="/api/v1")


class _Download(Response):
    """Sends a source from a copy, so that a slow reader does not hold the database."""

    def __init__(self, services: Services, user: User, submission: Submission) -> None:
        super().__init__()
        self._services, self._user, self._submission = services, user, submission

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        submission, store = self._submission, self._services.submissions
        name = f"{file_name(submission.entrant)}-v{submission.version}{submission.suffix}"
        with occupying(self._services, self._user), temporary_workspace("source") as scratch:
            copy = await run_in_threadpool(store.save_source, submission, scratch)
            response = FileResponse(copy, media_type="application/octet-stream", filename=name)
            await response(scope, receive, send)


def visible_submissions(services: Services, user: User, before: int | None) -> list[Submission]:
    return services.submissions.latest(
        None if user.is_organiser else user.entrant, PAGE_SIZE, before
    )


def _as_data(services: Services, submission: Submission) -> dict[str, Any]:
    data = asdict(submission)
    row = services.standing["rows"].get(submission.entrant)
    is_on_the_board = submission.state == "playing" and row and row["version"] == submission.version
    if is_on_the_board and row["status"] == "disqualified":
        data |= {"state": "disqualified", "disqualified": row["reason"]}
    data["received"] = timestamp(submission.received)
    del data["suffix"]
    for verdict in data["verdicts"]:
        del verdict["game"]
    return data


@router.get("/me")
def me(member: Member, services: Served) -> dict[str, Any]:
    return {
        "name": member.name,
        "role": member.role,
        "team": member.team,
        "limits": asdict(services.contest.upload_limits),
        "refusal": uploads.refusal_for(services, member),
    }


@router.get("/submissions")
def submissions(member: Member, services: Served, before: Before = None) -> dict[str, Any]:
    visible = visible_submissions(services, member, before)
    return {"submissions": [_as_data(services, it) for it in visible]}


@router.post("/submissions", status_code=202)
async def submit(
    request: Request, member: Member, services: Served, filename: str = "bot.zip"
) -> dict[str, Any]:
    if request.headers.get("content-type", "").startswith("multipart/"):
        raise HTTPException(415, "send the file itself as the body, as curl --data-binary does")
    suffix = uploads.suffix_of(filename)
    async with uploads.receiving(request, services, member) as upload:
        with SpooledTemporaryFile(_CHUNK) as file:
            async for chunk in upload.stream():
                await run_in_threadpool(file.write, chunk)
            accepted = await uploads.accept(request, services, member, suffix, file)
            return _as_data(services, accepted)


@router.get("/submissions/{number}")
async def submission(submission: OwnSubmission, services: Served) -> dict[str, Any]:
    return _as_data(services, submission)


@router.get("/submissions/{number}/source")
async def source(submission: OwnSubmission, member: Member, services: Served) -> Response:
    if not submission.has_source:
        raise HTTPException(410, f"only an entrant's latest {KEPT_SOURCES} sources are kept")
    return _Download(services, member, submission)


@router.get("/submissions/{number}/log")
async def log(submission: OwnSubmission, member: Member, services: Served) -> Response:
    text = await read_in_turn(services, member, lambda: _log_of(services.contest, submission))
    if text is None:
        raise HTTPException(404, "only the version that is on the board has a log")
    return PlainTextResponse(text)


def _log_of(contest: Contest, submission: Submission) -> str | None:
    """Returns the log of the version on the board, without the deals that are still in play."""
    with contest.current_run() as run:
        bot = run.bots.get(submission.entrant)
        if bot is None or bot.version != submission.version:
            return None
        lines = log_lines(run, bot, before=run.first_open_game(bot.name))
        return contest.within_the_bot("".join(f"{printable(line)}\n" for line in lines))
