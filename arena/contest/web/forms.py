"""The pages on which an entrant signs in, uploads and follows a bot."""

from fastapi import APIRouter, HTTPException, Request, Response
from fastapi.responses import RedirectResponse
from starlette.datastructures import UploadFile

from arena.contest.deadline import read_deadline
from arena.contest.people.registration import Registration
from arena.contest.web import uploads
from arena.contest.web.access import Member, OwnSubmission, Visitor, form_on, start_session
from arena.contest.web.json_routes import PAGE_SIZE, Before, visible_submissions
from arena.contest.web.services import Served

router = APIRouter()


@router.get("/sign-in")
@router.get("/submissions.html")
def submissions(
    request: Request, visitor: Visitor, services: Served, before: Before = None
) -> Response:
    if visitor is None:
        return services.page(request, "sign_in.html")
    listed = visible_submissions(services, visitor, before)
    return services.page(
        request,
        "submissions.html",
        user=visitor,
        refusal=uploads.refusal_for(services, visitor),
        deadline=read_deadline(services.contest.db),
        submissions=listed,
        members=[it for it in services.users.all() if it.team == visitor.entrant],
        may_invite=bool(Registration(services.contest.db).invitation()),
        has_more=len(listed) == PAGE_SIZE,
        **services.standing,
    )


@router.get("/submissions/{number}.html")
def submission(
    request: Request, submission: OwnSubmission, member: Member, services: Served
) -> Response:
    may_return = submission.can_return and not uploads.refusal_for(services, member)
    context = {"submission": submission, "may_return": may_return, **services.standing}
    return services.page(request, "submission.html", 200, **context)


@router.post("/upload", dependencies=form_on("submissions.html"))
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


@router.post("/sign-in", dependencies=form_on("sign-in"))
def sign_in(request: Request, fields: uploads.Fields, services: Served) -> Response:
    response = RedirectResponse("submissions.html", 303)
    start_session(request, services, response, fields["token"])
    services.outcomes.forget(request)
    return response


@router.post("/sign-out", dependencies=form_on("submissions.html"))
def sign_out(request: Request, visitor: Visitor, services: Served) -> Response:
    if visitor:
        services.users.sign_out(request.cookies.get(services.cookie, ""))
    services.outcomes.forget(request)
    response = services.done(request, "sign-in", "You are signed out.")
    response.delete_cookie(services.cookie)
    return response
