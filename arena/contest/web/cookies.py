"""Cookies that no script can read, and that no other site can send."""

from fastapi import Request, Response

from arena.contest.people.users import SESSION_SECONDS


def set_cookie(request: Request, response: Response, name: str, value: str) -> None:
    schemes = (request.scope["scheme"], request.headers.get("origin", "").partition(":")[0])
    response.set_cookie(
        name, value, SESSION_SECONDS, secure="https" in schemes, httponly=True, samesite="strict"
    )
