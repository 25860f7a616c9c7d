"""The pages on which an entrant signs in, uploads and follows a bot."""

from typing import Any

from fastapi import APIRouter, Depends, HTTPException, Request, Response
from fastapi.concurrency import run_in_threadpool
from fastapi.responses import RedirectResponse
from starlette.datastructures import UploadFile

from arena.contest.deadline import read_deadline
from arena.contest.users import SESSION_SECONDS
from arena.contest.web import uploads
from arena.contest.web.access import Member, OwnSubmission, Visitor, is_https, own_form
from arena.contest.web.api import PAGE_SIZE, Before, visible_submissions
from arena.contest.web.services import Served, Services

_OWN_FORM = [Depends(own_form)]

router = APIRouter()


@router.get("/sign-in")
@router.get("/submissions.html")
def submissions(
    request: Request, visitor: Visitor, services: Served, before: Before = None
) -> Response:
    if visitor is None:
        return services.page(request, "sign_in.html", refused=False)
    listed = visible_submissions(services, visitor, before)
    return services.page(
        request,
        "submissions.html",
        user=visitor,
        refusal=uploads.refusal_for(services, visitor),
        deadline=read_deadline(services.contest.db),
        submissions=listed,
        has_more=len(listed) == PAGE_SIZE,
        **_standing(services),
    )


@router.get("/submissions/{number}.html")
def submission(request: Request, submission: OwnSubmission, services: Served) -> Response:
    return services.page(request, "submission.html", submission=submission, **_standing(services))


def _standing(services: Services) -> dict[str, Any]:
    update = services.supervisor.board.latest
    return {"rows": update.rows if update else {}, "phase": update.phase if update else "open"}


@router.post("/upload", dependencies=_OWN_FORM)
async def upload(request: Request, member: Member, services: Served) -> Response:
    async with (
        uploads.receiving(request, services, member, uploads.FORM_BYTES) as upload,
        upload.form(max_files=1, max_fields=0) as form,
    ):
        if not isinstance(file := form.get("bot"), UploadFile):
            raise HTTPException(400, "choose a file")
        suffix = uploads.suffix_of(file.filename or "")
        submission = await uploads.accept(request, services, member, suffix, file.file, once=True)
    return RedirectResponse(f"submissions/{submission.id}.html", 303)


@router.post("/sign-in", dependencies=_OWN_FORM)
async def sign_in(request: Request, services: Served) -> Response:
    async with uploads.bounded(request, uploads.FORM_BYTES, "that is no token").form(
        max_files=0
    ) as form:
        secret = await run_in_threadpool(services.users.sign_in, str(form.get("token", "")))
    if secret is None:
        return services.page(request, "sign_in.html", 403, refused=True)
    response = RedirectResponse("submissions.html", 303)
    response.set_cookie(
        services.cookie,
        secret,
        SESSION_SECONDS,
        secure=is_https(request),
        httponly=True,
        samesite="strict",
    )
    return response


@router.post("/sign-out", dependencies=_OWN_FORM)
def sign_out(request: Request, visitor: Visitor, services: Served) -> Response:
    if visitor:
        services.users.sign_out(request.cookies.get(services.cookie, ""))
    response = RedirectResponse("submissions.html", 303)
    response.delete_cookie(services.cookie)
    return response
