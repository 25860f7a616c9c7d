"""A stand-in for a package index that wants a password or a client certificate."""

import html
import re
import secrets
import ssl
from collections.abc import Iterator
from contextlib import closing, contextmanager
from hashlib import sha256
from threading import BoundedSemaphore
from urllib.parse import quote, unquote, urljoin

import httpx

from arena.builds.relays.serving import SECONDS, Request, serving
from arena.system.http_client import client_for

_LINKS = re.compile(r"""(?i)(\bhref=(["'])|"tarball":\s*")(.*?)((?(2)\2|"))""")
"""Pip's pages link to their files, and so does npm's JSON."""
_FILES = "/-/files/"
_METADATA = ".metadata"
_MAX_PAGE = 2**28
_PAGES_AT_ONCE = 4


@contextmanager
def index_relay(index: httpx.URL, certificates: ssl.SSLContext) -> Iterator[str]:
    """Gives its address. That has a secret path, to keep this machine's other users out."""
    with client_for(str(index), certificates, SECONDS) as client:
        relay = _Relay(index, client)
        with serving(relay.answer) as address:
            relay.origin = f"http://{address}"
            yield f"{relay.origin}{relay.root}/"


class _Relay:
    """It serves only what lies below the index, or what that links to.

    Elsewhere on the same server, there may be a page that shows the account's own keys.
    """

    def __init__(self, index: httpx.URL, client: httpx.Client) -> None:
        self.origin = ""
        self.root = f"/{secrets.token_hex(16)}"
        self._login = (index.username, index.password) if index.userinfo else None
        self._index = index.copy_with(username="", password="")
        self._client = client
        self._linked: dict[str, httpx.URL] = {}
        self._reading = BoundedSemaphore(_PAGES_AT_ONCE)

    def answer(self, request: Request) -> None:
        url = self._url_for(request.path.partition("?")[0])
        if url is None or request.command == "CONNECT":
            request.reply(404)
            return
        # Pip takes HTML too, and so its links come in only one form.
        accept = request.headers.get("Accept", "*/*")
        headers = {"Accept": "text/html" if "text/html" in accept else accept}
        headers["Accept-Encoding"] = "identity"
        asking = self._client.build_request(request.command, url, headers=headers)
        # On a redirect to another server, httpx drops the password.
        answer = self._client.send(asking, auth=self._login, stream=True, follow_redirects=True)
        with closing(answer):
            kind = answer.headers.get("Content-Type", "")
            is_page = _FILES not in request.path and re.search("html|json", kind)
            if is_page and answer.is_success and request.command == "GET":
                with self._reading:
                    page = self._relinked(answer)
                request.reply(200, {"Content-Type": kind, "Content-Length": str(len(page))}, [page])
            else:
                request.pass_back(answer)

    def _url_for(self, path: str) -> httpx.URL | None:
        root, rest = path[: len(self.root)], path[len(self.root) :]
        if not secrets.compare_digest(root.encode(), self.root.encode()) or rest[:1] != "/":
            return None
        if rest.startswith(_FILES):
            url = self._linked.get(rest.removeprefix(_FILES).partition("/")[0])
            wants_metadata = url and rest.endswith(_METADATA)
            return _with_path(url, _path_of(url) + _METADATA) if url and wants_metadata else url
        if ".." in unquote(rest) or "%" in unquote(rest):
            return None
        below = _path_of(self._index).rstrip("/") + rest
        return self._index if rest == "/" else _with_path(self._index, below)

    def _relinked(self, answer: httpx.Response) -> bytes:
        page = bytearray()
        for piece in answer.iter_bytes():
            page += piece
            if len(page) > _MAX_PAGE:
                raise ValueError("the page is too large")

        def relink(found: re.Match[str]) -> str:
            is_html = bool(found[2])
            link = html.unescape(found[3]) if is_html else found[3].replace("\\/", "/")
            link = self._through_us(httpx.URL(urljoin(str(answer.url), link)))
            return f"{found[1]}{html.escape(link) if is_html else link}{found[4]}"

        text = page.decode(errors="surrogateescape")
        return _LINKS.sub(relink, text).encode(errors="surrogateescape")

    def _through_us(self, url: httpx.URL) -> str:
        """A link to another server stays, as the password is not meant for that."""
        if (url.scheme, url.netloc) != (self._index.scheme, self._index.netloc):
            return str(url)
        key = sha256(url.raw_path).hexdigest()[:32]
        self._linked[key] = url.copy_with(username="", password="")
        name = quote(url.path.rpartition("/")[2])
        return f"{self.origin}{self.root}{_FILES}{key}/{name}#{url.fragment}".removesuffix("#")


def _path_of(url: httpx.URL) -> str:
    return url.raw_path.decode().partition("?")[0]


def _with_path(url: httpx.URL, path: str) -> httpx.URL:
    return url.copy_with(raw_path=path.encode() + (b"?" + url.query if url.query else b""))
