"""The routes that anyone may read. Apart from the health route, they only hand out the board."""

from fastapi import APIRouter, HTTPException, Request, Response
from fastapi.responses import JSONResponse

from arena.contest.web.services import Served, services_of

router = APIRouter()


async def _from_the_board(request: Request) -> Response:
    board = (await services_of(request)).supervisor.board
    if board.latest is None:
        raise HTTPException(503, "the board is being drawn up", {"Retry-After": "5"})
    page = board.pages.get(request.scope["path"].removeprefix("/") or "index.html")
    if page is None:
        raise HTTPException(404, "there is no such page; the board may have moved on")
    headers = {"ETag": page.etag, "Cache-Control": "no-cache", "Vary": "Accept-Encoding"}
    if page.etag.removeprefix("W/") in request.headers.get("if-none-match", ""):
        return Response(status_code=304, headers=headers)
    if "gzip" in request.headers.get("accept-encoding", ""):
        headers["Content-Encoding"] = "gzip"
        return Response(page.gzipped, headers=headers, media_type=page.media_type)
    return Response(page.body, headers=headers, media_type=page.media_type)


for _path in (
    *("/api/v1/ranking", "/api/v1/contest", "/", "/index.html", "/contest.html"),
    *(f"/{folder}/{{name}}" for folder in ("bots", "replays", "assets", "docs", "kits", "install")),
    *("/open/{name:path}", "/playoff/{name:path}", "/seasons/{name:path}"),
):
    router.add_api_route(_path, _from_the_board, methods=["GET", "HEAD"])


@router.api_route("/api/v1/health", methods=["GET", "HEAD"])
def health(services: Served) -> Response:
    data = services.health()
    return JSONResponse(data, 503 if data["failing"] else 200)
