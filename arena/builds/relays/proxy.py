"""A proxy that passes requests on to one which wants a password."""

import re
import secrets
import selectors
import socket
from base64 import b64encode
from collections.abc import Iterator
from contextlib import contextmanager
from functools import partial

import httpx

from arena.builds.relays.serving import SECONDS, Request, serving
from arena.system.http_client import trusted_certificates

_PASSED_ON = ("accept", "accept-encoding", "authorization", "user-agent")
_TARGET = re.compile(r"[\w.:\[\]-]+:\d{1,5}", re.ASCII)


@contextmanager
def proxy_relay(proxy: httpx.URL) -> Iterator[str]:
    """Gives its address. That has a password of its own, to keep this machine's other users out."""
    password = secrets.token_hex(16)
    client = httpx.Client(
        proxy=proxy, verify=trusted_certificates(), timeout=SECONDS, trust_env=False
    )
    with client, serving(partial(_answer, proxy, client, _basic("arena", password))) as address:
        yield f"http://arena:{password}@{address}"


def _basic(user: str, password: str) -> str:
    return f"Basic {b64encode(f'{user}:{password}'.encode()).decode()}"


def _answer(proxy: httpx.URL, client: httpx.Client, wanted: str, request: Request) -> None:
    given = request.headers.get("Proxy-Authorization", "")
    if not secrets.compare_digest(given.encode(), wanted.encode()):
        request.reply(407, {"Proxy-Authenticate": 'Basic realm="arena"', "Content-Length": "0"})
    elif request.command == "CONNECT":
        _tunnel(proxy, request)
    elif request.path.startswith("http://"):
        headers = {it: request.headers[it] for it in _PASSED_ON if it in request.headers}
        headers.setdefault("accept-encoding", "identity")
        with client.stream(request.command, request.path, headers=headers) as answer:
            request.pass_back(answer)
    else:
        request.reply(400)


def _tunnel(proxy: httpx.URL, request: Request) -> None:
    if not _TARGET.fullmatch(target := request.path):
        request.reply(400)
        return
    login = _basic(proxy.username, proxy.password)
    head = f"CONNECT {target} HTTP/1.1\r\nHost: {target}\r\nProxy-Authorization: {login}\r\n\r\n"
    with _connect(proxy) as far, far.makefile("rb", buffering=0) as answer:
        far.sendall(head.encode())
        status = int(answer.readline(1024)[9:12])
        while answer.readline(2**16).strip():  # The proxy's headers are not for the build.
            pass
        request.reply(status)
        if status == 200:
            _join(request.connection, far)


def _connect(proxy: httpx.URL) -> socket.socket:
    has_tls = proxy.scheme == "https"
    far = socket.create_connection((proxy.host, proxy.port or (443 if has_tls else 80)), SECONDS)
    return trusted_certificates().wrap_socket(far, server_hostname=proxy.host) if has_tls else far


def _join(near: socket.socket, far: socket.socket) -> None:
    """Copies both ways, until either end closes or both are silent."""
    with selectors.DefaultSelector() as selector:
        selector.register(near, selectors.EVENT_READ, (near, far))
        selector.register(far, selectors.EVENT_READ, (far, near))
        while ready := selector.select(SECONDS):
            for source, target in (key.data for key, _ in ready):
                if not (data := source.recv(2**16)):
                    return
                target.sendall(data)
