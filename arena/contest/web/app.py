"""The routes put together, and their errors as JSON or as a page."""

from collections.abc import Collection

from fastapi import FastAPI, Request, Response
from fastapi.exceptions import RequestValidationError
from fastapi.responses import JSONResponse
from starlette.exceptions import HTTPException
from starlette.requests import ClientDisconnect

from arena.contest.refusals import ClosedError, ForbiddenError, TooOftenError, UnusableError
from arena.contest.supervisor import Supervisor
from arena.contest.web import forms, joining, json_routes, organiser, output, progress, public
from arena.contest.web.guard import Guard
from arena.contest.web.organiser import UnconfirmedError
from arena.contest.web.outcomes import Outcome
from arena.contest.web.services import Services
from arena.model.errors import ArenaError
from arena.system.log import LOG


def make_app(
    supervisor: Supervisor, names: Collection[str] | None, *, allow_http: bool = False
) -> FastAPI:
    # FastAPI's own documentation pages load scripts from elsewhere.
    app = FastAPI(openapi_url=None, redirect_slashes=False)
    services = app.state.services = Services(supervisor)
    for routes in (public, json_routes, forms, joining, progress, output, organiser):
        app.include_router(routes.router)
    app.add_middleware(
        Guard,
        names=names,
        allow_http=allow_http,
        drained_bytes=2 * services.contest.upload_limits.upload_bytes,
    )

    async def explain(request: Request, error: Exception) -> Response:
        refusal = _as_refusal(error)
        status, cause = refusal.status_code, refusal.detail
        is_browser = request.headers.get("accept", "").startswith("text/html")
        if request.scope["path"].startswith("/api/") and not (is_browser and status == 401):
            return JSONResponse({"error": cause}, status, refusal.headers)
        if is_browser and hasattr(request.state, "form_page"):
            return _form_again(request, services, error, refusal)
        template = "sign_in.html" if status == 401 else "refusal.html"
        response = services.page(request, template, status, code=status, cause=cause)
        response.headers.update(refusal.headers or {})
        return response

    for kind in (HTTPException, RequestValidationError, ClientDisconnect, ArenaError, OSError):
        app.add_exception_handler(kind, explain)
    return app


def _form_again(
    request: Request, services: Services, error: Exception, refusal: HTTPException
) -> Response:
    if refusal.status_code == 401:
        outcome = Outcome("nothing was done, as you are no longer signed in", is_refusal=True)
        return services.outcomes.tell(request, "sign-in", outcome)
    sent = getattr(request.state, "fields", {})
    question = error.question if isinstance(error, UnconfirmedError) else None
    outcome = Outcome(
        refusal.detail,
        is_refusal=question is None,
        question=question,
        form=request.query_params.get("form", ""),
        fields={name: value for name, value in sent.items() if name != "token"},
    )
    return services.outcomes.tell(request, request.state.form_page, outcome)


def _as_refusal(error: Exception) -> HTTPException:
    match error:
        case HTTPException():
            return error
        case UnusableError():
            return HTTPException(400, str(error))
        case ForbiddenError():
            return HTTPException(403, str(error))
        case ClosedError():
            return HTTPException(409, str(error))
        case TooOftenError():
            return HTTPException(429, str(error), {"Retry-After": str(error.seconds)})
        case RequestValidationError():
            return HTTPException(400, "expected an id, which is a whole number")
        case ClientDisconnect():
            return HTTPException(400, "the upload broke off")
    LOG.warning(f"a request failed: {error}")  # it may name a path, so only the organiser is told
    return HTTPException(503, "the server cannot use its disk just now, and has stored nothing")
