"""Who is asking, and what they may have."""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import Annotated

from fastapi import Depends, HTTPException, Path, Request, Response
from fastapi.concurrency import run_in_threadpool

from arena.contest.people.users import SESSION_SECONDS, User
from arena.contest.submissions.table import Submission
from arena.contest.web.services import Served, Services
from arena.system.hosts import host_in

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


async def _own_form(request: Request) -> None:
    if not _is_from_our_page(request):
        raise HTTPException(403, "this form was not sent from one of the contest's own pages")


OWN_FORM = [Depends(_own_form)]


def start_session(request: Request, services: Services, response: Response, secret: str) -> None:
    secure = _is_https(request)
    response.set_cookie(
        services.cookie, secret, SESSION_SECONDS, secure=secure, httponly=True, samesite="strict"
    )


def _is_https(request: Request) -> bool:
    return "https" in (request.scope["scheme"], request.headers.get("origin", "").partition(":")[0])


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
