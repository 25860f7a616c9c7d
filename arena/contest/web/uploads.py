"""Taking in a bot: refused before it is read where that is possible, and never held in memory."""

import asyncio
from collections import defaultdict
from collections.abc import AsyncIterator, Mapping
from contextlib import asynccontextmanager
from typing import IO, Annotated

from fastapi import Depends, HTTPException, Request
from fastapi.concurrency import run_in_threadpool
from starlette.types import Message

from arena.contest.people.users import User
from arena.contest.refusals import ClosedError, ForbiddenError, TooOftenError
from arena.contest.submissions.table import Submission
from arena.contest.web.access import check_still_member, occupying
from arena.contest.web.services import Services
from arena.sources.archives import ARCHIVE_SUFFIX
from arena.sources.lone_files import IN_WORDS, LONE_SUFFIXES

FORM_BYTES = 4096
"""A form may take this many bytes beside its file."""
_FIELD_BYTES = 32_768
_SILENCE_SECONDS = 30
_UPLOAD_SECONDS = 900


def bounded(request: Request, limit: int, too_large: str) -> Request:
    """Wraps a request so that reading its body fails past the limits on size and time."""
    if int(request.headers.get("content-length", 0)) > limit:
        raise HTTPException(413, too_large)
    room, clock = limit, asyncio.get_running_loop().time
    end = clock() + _UPLOAD_SECONDS

    async def receive() -> Message:
        nonlocal room
        try:
            async with asyncio.timeout_at(min(end, clock() + _SILENCE_SECONDS)):
                message = await request.receive()
        except TimeoutError:
            raise HTTPException(408, "the upload took too long") from None
        if (room := room - len(message.get("body", b""))) < 0:
            raise HTTPException(413, too_large)
        return message

    return Request(request.scope, receive)


async def _fields(request: Request) -> Mapping[str, str]:
    async with bounded(request, _FIELD_BYTES, "the form is too long").form(max_files=0) as form:
        request.state.fields = fields = {key: str(value) for key, value in form.items()}
        return defaultdict(str, fields)


Fields = Annotated[Mapping[str, str], Depends(_fields)]
"""A form without files. A field that was not sent is empty."""


def refusal_for(services: Services, user: User) -> str | None:
    """Returns the reason why this user could not submit now, if there is one."""
    try:
        _check_room(services, user)
    except (ClosedError, ForbiddenError, TooOftenError) as error:
        return str(error)
    return None


def _check_room(services: Services, user: User) -> None:
    if user.is_organiser:
        raise ForbiddenError("an organiser's token cannot submit")
    services.submissions.check_room(user.entrant, services.contest.upload_limits)


@asynccontextmanager
async def receiving(
    request: Request, services: Services, user: User, more: int = 0
) -> AsyncIterator[Request]:
    with occupying(services, user):
        await run_in_threadpool(_check_room, services, user)
        yield bounded(
            request, services.contest.upload_limits.upload_bytes + more, _too_large(services)
        )


def _too_large(services: Services) -> str:
    return f"the file {services.contest.upload_limits.too_large}"


def suffix_of(filename: str) -> str:
    """Returns the file's suffix, which is all that is kept of its name."""
    if filename.lower().endswith(LONE_SUFFIXES):
        return filename[filename.rindex(".") :].lower()
    if found := ARCHIVE_SUFFIX.search(filename):
        return found[0].lower()
    raise HTTPException(415, f"expected a zip or tar archive, or {IN_WORDS}")


async def accept(
    request: Request,
    services: Services,
    user: User,
    suffix: str,
    file: IO[bytes],
    *,
    once: bool = False,
) -> Submission:
    await check_still_member(request, services)
    upload_limits = services.contest.upload_limits
    if not (size := file.seek(0, 2)):
        raise HTTPException(400, "the file is empty")
    if size > upload_limits.upload_bytes:
        raise HTTPException(413, _too_large(services))
    submission = await run_in_threadpool(
        services.submissions.accept,
        user.entrant,
        suffix,
        file,
        upload_limits,
        sender=user.name,
        once=once,
    )
    services.supervisor.checker.called.set()
    return submission
