"""Sending a bot to a contest, and following it to its verdict. It needs no extra."""

import re
import shutil
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from pathlib import Path
from typing import IO, TypeVar
from urllib.parse import urlencode

import httpx
import msgspec

from arena.contest.submissions.limits import UploadLimits
from arena.contest.submissions.table import PENDING
from arena.model.errors import ArenaError, HarnessError, InputError
from arena.model.listener import Listener
from arena.model.text import one_line
from arena.model.verdict import Verdict
from arena.sources.bot_files import open_source
from arena.sources.lone_files import is_lone_file
from arena.sources.naming import locate_source
from arena.sources.secret_files import without_secrets
from arena.system.hosts import is_loopback
from arena.system.http_client import client_for, trusted_certificates
from arena.system.workspace import temporary_workspace

T = TypeVar("T")

TOKEN_VARIABLE = "ARENA_TOKEN"
_TIMEOUT_SECONDS = 90
_OUTAGE_SECONDS = 120
_LONGEST_ANSWER = 2**22
_PAGE = re.compile(r"(/(api/v1.*|(bots/|replays/|docs/|submissions/)?[^/]*\.html))?/*$")
"""The part of a path that lies within a contest's site."""


class _UnreachableError(HarnessError):
    """The server gave no answer. It may be restarting."""


@dataclass(frozen=True)
class SubmissionStatus:
    id: int
    entrant: str
    version: int
    state: str
    verdicts: list[Verdict]


@dataclass(frozen=True)
class _Account:
    limits: UploadLimits
    refusal: str | None


@dataclass(frozen=True)
class _Refusal:
    error: str


class Client:
    def __init__(
        self, url: str, token: str, listener: Listener, *, allow_http: bool = False
    ) -> None:
        address = _base_of(url)
        self.url = str(address)
        token = token.strip().strip("\"'")  # cmd.exe keeps the quotes
        self._listener = listener
        if not re.fullmatch(r"[!-~]+", token):
            raise InputError(f"set {TOKEN_VARIABLE} to the token that the organiser gave you")
        is_local = is_loopback(address.host)
        if address.scheme == "http" and not (is_local or allow_http):
            raise InputError(
                f"{self.url} is plain http, so anyone on the way could read your token; use https",
                allow_http="sends it anyway, on a network that you trust",
            )
        # It follows no redirect, since the token would go along.
        headers = {"Authorization": f"Bearer {token}"}
        self._http = client_for(
            self.url, trusted_certificates(), _TIMEOUT_SECONDS, headers, direct=is_local
        )

    def send(self, source: Path) -> SubmissionStatus:
        with _packed(source, self._listener) as file, file.open("rb") as content:
            # Asked first, since a refusal in mid-upload often shows only as a broken connection.
            account = self._call("me", _Account)
            if account.refusal:
                raise ArenaError(f"{self.url}: {one_line(account.refusal, 500)}")
            if file.stat().st_size > account.limits.upload_bytes:
                raise InputError(f"{source}: {account.limits.too_large}")
            query = urlencode({"filename": file.name}, errors="replace")
            return self._call(f"submissions?{query}", SubmissionStatus, content)

    def follow(self, progress: SubmissionStatus) -> SubmissionStatus:
        heard, pause = time.monotonic(), 0.2
        while progress.state in PENDING:
            time.sleep(pause := min(2.0, 1.1 * pause))
            try:
                latest = self._call(f"submissions/{progress.id}", SubmissionStatus)
            except _UnreachableError as error:
                if time.monotonic() - heard > _OUTAGE_SECONDS:
                    raise HarnessError(f"{error}. The contest has kept your submission.") from error
                continue
            if latest.state != progress.state and latest.state in PENDING:
                self._listener.note(latest.state.capitalize())
            progress, heard = latest, time.monotonic()
        return progress

    def _call(self, path: str, kind: type[T], body: IO[bytes] | None = None) -> T:
        url = f"{self.url}api/v1/{path}"
        try:
            with self._http.stream("POST" if body else "GET", url, content=body) as answer:
                content = next(answer.iter_bytes(_LONGEST_ANSWER), b"")
        except (httpx.HTTPError, httpx.InvalidURL) as error:
            cause = one_line(str(error), 200)
            if "CERTIFICATE_VERIFY_FAILED" in cause:
                raise HarnessError(
                    f"{self.url}: its certificate is not trusted: {cause}; "
                    "if its organiser has their own authority, name its file in SSL_CERT_FILE"
                ) from error
            raise _UnreachableError(f"{self.url}: cannot be reached: {cause}") from error
        if not answer.is_success:
            raise self._explained(answer, content)
        try:
            return msgspec.json.decode(content, type=kind)
        except msgspec.DecodeError:
            raise InputError(f"{self.url}: does not answer as an arena contest") from None

    def _explained(self, answer: httpx.Response, content: bytes) -> ArenaError:
        if answer.is_redirect:
            target = one_line(answer.headers.get("Location", "").partition("api/v1/")[0], 200)
            return InputError(
                f"{self.url}: redirects to {target}, and a token follows no redirect; "
                "if that is the contest, give that address"
            )
        try:
            cause = msgspec.json.decode(content, type=_Refusal).error
        except msgspec.DecodeError:
            cause = f"HTTP {answer.status_code} {answer.reason_phrase}"
        kind = _UnreachableError if answer.is_server_error else InputError
        return (ArenaError if answer.status_code in (409, 429) else kind)(
            f"{self.url}: {one_line(cause, 500)}"
        )


def _base_of(typed: str) -> httpx.URL:
    """Returns the contest's address, also when given the address of one of its pages."""
    with suppress(httpx.InvalidURL, UnicodeError):
        url = httpx.URL(typed.strip())
        has_host = url.host and "%" not in url.host
        has_port = url.port is None or 0 < url.port < 2**16
        if url.scheme in ("http", "https") and has_host and has_port and not url.userinfo:
            return url.copy_with(path=f"{_PAGE.sub('', url.path)}/", query=None, fragment=None)
    raise InputError("expected an address such as https://contest.example.org", about="server")


@contextmanager
def _packed(typed: Path, listener: Listener) -> Iterator[Path]:
    """Gives the file to upload. An archive is packed anew, as it may hold history and secrets."""
    with temporary_workspace("source") as scratch:
        source = locate_source(str(typed), scratch, listener).path
        if source.is_file() and is_lone_file(source):
            yield source
            return
        bundle = open_source(source, str(typed), scratch)
        if bundle.doubt:
            listener.warn(f"{typed}: {bundle.doubt}")
        without_secrets(bundle, listener).copy_to(scratch / "bot")
        yield Path(shutil.make_archive(str(scratch / "bot"), "gztar", scratch, "bot"))
