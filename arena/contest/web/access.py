"""Who is asking, and what they may have."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import Annotated, TypeVar
from urllib.parse import quote

from fastapi import Depends, HTTPException, Path, Request, Response, params
from fastapi.concurrency import run_in_threadpool

from arena.contest.people.users import User
from arena.contest.submissions.table import Submission
from arena.contest.web.cookies import set_cookie
from arena.contest.web.services import Served, Services
from arena.system.hosts import host_in

T = TypeVar("T")

MAX_BUSY = 3
LARGEST_ID = 2**53


def _is_from_our_page(request: Request) -> bool:
    """A page cannot forge these headers. Browsers send the first only to https and localhost."""
    scheme, _, host = request.headers.get("origin", "").partition("://")
    if host and not host_in(host):
        return False
    if site := request.headers.get("sec-fetch-site"):
        return site == "same-origin"
    return scheme in ("http", "https") and host == request.headers.get("host")


def form_on(page: str) -> list[params.Depends]:
    """Guards a form's route. If the form is refused, a browser gets this page again."""

    async def check(request: Request) -> None:
        if not _is_from_our_page(request):
            raise HTTPException(403, "this form was not sent from one of the contest's own pages")
        values = {key: quote(it, safe="") for key, it in request.path_params.items()}
        request.state.form_page = page.format(**values)

    return [Depends(check)]


def start_session(request: Request, services: Services, response: Response, token: str) -> None:
    if (secret := services.users.sign_in(token)) is None:
        cause = "that token is not valid; if yours is lost or revoked, ask the organiser"
        raise HTTPException(403, cause)
    set_cookie(request, response, services.cookie, secret)


def _visitor(request: Request, services: Served) -> User | None:
    scheme, _, token = request.headers.get("authorization", "").partition(" ")
    if scheme.lower() == "bearer":
        return services.users.with_token(token)
    secret = request.cookies.get(services.cookie)
    if secret and (request.method == "GET" or _is_from_our_page(request)):
        return services.users.in_session(secret)
    return None


Visitor = Annotated[User | None, Depends(_visitor)]


async def _member(visitor: Visitor) -> User:
    if visitor is None:
        cause = "this needs a valid token; if yours is lost or revoked, ask the organiser"
        raise HTTPException(401, cause, {"WWW-Authenticate": "Bearer"})
    return visitor


Member = Annotated[User, Depends(_member)]


async def _entrant(member: Member) -> User:
    if member.is_organiser:
        raise HTTPException(403, "an organiser has no bot")
    return member


async def _organiser(member: Member) -> User:
    if not member.is_organiser:
        raise HTTPException(403, "only an organiser may do that")
    return member


AnEntrant = Annotated[User, Depends(_entrant)]
AnOrganiser = Annotated[User, Depends(_organiser)]


async def check_still_member(request: Request, services: Services) -> None:
    """An upload can last for minutes, in which its token may be revoked."""
    await _member(await run_in_threadpool(_visitor, request, services))


Number = Annotated[int, Path(ge=1, le=LARGEST_ID)]


def _own_submission(number: Number, member: Member, services: Served) -> Submission:
    submission = services.submissions.find(number)
    if submission is None or not member.may_see(submission.entrant):
        raise HTTPException(404, "you have no such submission")
    return submission


OwnSubmission = Annotated[Submission, Depends(_own_submission)]


@contextmanager
def occupying(services: Services, user: User) -> Iterator[None]:
    """Counts a costly request against its user's limit. Only the event loop may call it."""
    if services.busy[user.entrant] >= MAX_BUSY:
        cause = f"you have {MAX_BUSY} transfers under way; let one of them end first"
        raise HTTPException(429, cause, {"Retry-After": "1"})
    services.busy[user.entrant] += 1
    try:
        yield
    finally:
        services.busy[user.entrant] -= 1


async def read_in_turn(services: Services, user: User, read: Callable[[], T]) -> T:
    """Reading a run is costly, so one request does it at a time, within its user's limit."""
    with occupying(services, user):
        async with services.log_reader:
            return await run_in_threadpool(read)
