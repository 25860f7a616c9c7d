"""What came of a form. Every form leads on to a page that tells it, so a reload sends nothing."""

import secrets
from collections.abc import Mapping
from dataclasses import dataclass, field
from threading import Lock
from urllib.parse import quote

from cachetools import TTLCache
from fastapi import Request, Response
from fastapi.responses import RedirectResponse

from arena.contest.organising.questions import Question
from arena.contest.web.cookies import set_cookie

KEPT_SECONDS = 1800
_MOST_KEPT = 2000


@dataclass(frozen=True)
class Outcome:
    text: str = ""
    secret: str = ""
    """A new token or code. It is never written to the disk."""
    is_refusal: bool = False
    question: Question | None = None
    form: str = ""
    """The id of the form that is to be shown again, with these fields."""
    fields: Mapping[str, str] = field(default_factory=dict)

    def typed(self, form: str, name: str, default: object = "") -> object:
        return self.fields.get(name, default) if form == self.form else default


class Outcomes:
    """Each is found by a number in the address together with a cookie, so no log gives it away."""

    def __init__(self, cookie: str) -> None:
        self._cookie = cookie
        self._lock = Lock()
        self._kept: TTLCache[tuple[str, str], Outcome] = TTLCache(_MOST_KEPT, KEPT_SECONDS)

    def tell(self, request: Request, page: str, outcome: Outcome) -> Response:
        """`page` is a path from the contest's root."""
        browser = request.cookies.get(self._cookie, "")[:64] or secrets.token_hex(20)
        with self._lock:
            self._kept[browser, number := secrets.token_hex(12)] = outcome
        anchor = f"#{quote(outcome.form)}" if outcome.is_refusal and outcome.form else ""
        response = RedirectResponse(f"{root_of(request)}{page}?outcome={number}{anchor}", 303)
        set_cookie(request, response, self._cookie, browser)
        return response

    def shown_by(self, request: Request) -> Outcome:
        key = (request.cookies.get(self._cookie, ""), request.query_params.get("outcome", ""))
        with self._lock:
            return self._kept.get(key) or Outcome()

    def forget(self, request: Request) -> None:
        """After signing out, Back must not show a token to the next person at this browser."""
        browser = request.cookies.get(self._cookie)
        with self._lock:
            for key in [it for it in self._kept if it[0] == browser]:
                self._kept.pop(key, None)


def root_of(request: Request) -> str:
    """Links are relative, so that a proxy may put the contest under any path."""
    depth: int = request.scope["raw_path"].count(b"/") - 1
    return "../" * depth
