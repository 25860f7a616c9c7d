"""`arena submit --server` against what is not a working contest."""

import gzip
import os
import tarfile
from http.server import BaseHTTPRequestHandler, HTTPServer
from io import BytesIO
from threading import Thread

import pytest
from click.testing import CliRunner

from arena.cli.main import arena
from arena.contest.client import Client
from arena.model.errors import InputError
from arena.model.listener import Listener
from tests.courses import zipped

ACCOUNT = (200, '{"limits": {"upload_mb": 1}, "refusal": null}')


def progress(state):
    return 200, f'{{"id": 1, "entrant": "a", "version": 1, "state": "{state}", "verdicts": []}}'


@pytest.fixture
def submit(tmp_path):
    """Submits a folder to a server that gives these answers in turn."""
    answers, bodies = [], []

    class Handler(BaseHTTPRequestHandler):
        def do_GET(self):
            bodies.append(self.rfile.read(int(self.headers.get("Content-Length", 0))))
            status, text = answers.pop(0)
            self.send_response(status)
            self.send_header("Location", "/moved/api/v1/me")
            self.end_headers()
            self.wfile.write(text.encode())

        do_POST = do_GET  # noqa: N815

        def log_message(self, *_):
            pass

    def invoke(*given, source="", url=None, proxies=(), more=()):
        answers.extend(given)
        own = f"http://127.0.0.1:{server.server_port}"
        env = {name: None for name in os.environ if name.lower().endswith("_proxy")}
        env |= dict.fromkeys(proxies, own) | {"ARENA_TOKEN": "t\r\n"}
        words = ["submit", str(tmp_path / source), "--server", url or own, *more]
        return CliRunner().invoke(arena, words, env=env), bodies

    (tmp_path / "bot.py").write_text("")
    with HTTPServer(("127.0.0.1", 0), Handler) as server:
        Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        yield invoke
        server.shutdown()


@pytest.mark.parametrize("status", [301, 302, 307, 308])
def test_the_token_follows_no_redirect(submit, status):
    result, requests = submit((status, ""), ACCOUNT)
    assert (result.exit_code, len(requests)) == (2, 1)
    assert "redirects to /moved/" in result.stderr


def test_a_folder_goes_without_its_history_and_is_followed_through_an_outage(submit, tmp_path):
    (tmp_path / ".git").mkdir()
    (tmp_path / ".git/HEAD").write_text("")
    result, bodies = submit(ACCOUNT, progress("queued"), (502, "Bad Gateway"), progress("playing"))
    assert (result.exit_code, "version 1, is playing" in result.stdout) == (0, True)
    with tarfile.open(fileobj=BytesIO(bodies[1])) as archive:
        assert archive.getnames() == ["bot", "bot/bot.py"]


@pytest.mark.parametrize(
    ("answers", "code", "cause"),
    [
        ([(200, "<html>")], 2, "does not answer as an arena contest"),
        ([(401, '{"error": "no\\u001b[2J"}')], 2, r"no\x1b[2J"),
        ([(200, '{"limits": {}, "refusal": "closed"}')], 1, "closed"),
        ([(200, '{"limits": {"upload_mb": 0}, "refusal": null}')], 2, "larger than the contest's"),
        ([ACCOUNT, progress("rejected")], 1, "is rejected"),
        ([ACCOUNT, progress("disqualified")], 1, "is disqualified"),
    ],
)
def test_a_refusal_is_passed_on_as_text(submit, answers, code, cause):
    result, _ = submit(*answers)
    assert (result.exit_code, cause in result.stderr) == (code, True), result.stderr


@pytest.mark.parametrize("form", ["folder", "zip"])
def test_files_of_secrets_are_not_uploaded_and_that_is_said(submit, tmp_path, form):
    secret = [".env", "config/.env.local", "PROD.ENV", ".netrc", ".ssh/key", ".npmrc"]
    files = dict.fromkeys(secret, "made-up") | {"bot.py": "", "env.py": "", ".gitignore": ""}
    if form == "zip":
        (tmp_path / "bot.zip").write_bytes(zipped(files | {".git/config": "made-up"}))
    for name in files if form == "folder" else ():
        (tmp_path / name).parent.mkdir(exist_ok=True)
        (tmp_path / name).write_text(files[name])
    result, bodies = submit(ACCOUNT, progress("playing"), source="bot.zip" * (form == "zip"))
    assert b"made-up" not in gzip.decompress(bodies[1])
    with tarfile.open(fileobj=BytesIO(bodies[1])) as archive:
        assert archive.getnames() == ["bot", "bot/.gitignore", "bot/bot.py", "bot/env.py"]
    assert all(name in result.stderr for name in secret)


def test_a_token_goes_over_plain_http_to_another_machine_only_with_the_flag(submit):
    """The listener is the proxy, so nothing leaves this machine."""
    result, requests = submit(url="http://contest.invalid", proxies=["http_proxy"])
    assert (result.exit_code, requests) == (2, [])
    assert "use https; --allow-http sends it anyway" in result.stderr
    flags = {"url": "http://contest.invalid", "proxies": ["http_proxy"], "more": ["--allow-http"]}
    result, requests = submit(ACCOUNT, progress("playing"), **flags)
    assert (result.exit_code, len(requests), "warning" in result.stderr) == (0, 2, False)


@pytest.mark.parametrize("url", ["https://example.org", "http://[::1]:8000", "http://localhost"])
def test_https_and_loopback_need_no_flag(url):
    assert Client(url, "token", Listener()).url == f"{url}/"


@pytest.mark.parametrize(
    "page", ["", "/", "/index.html#ranking", "/bots/a.html", "/api/v1/ranking"]
)
def test_the_address_of_any_page_will_do(page):
    assert Client(f"https://example.org/c{page}", "t", Listener()).url == "https://example.org/c/"


@pytest.mark.parametrize(
    "url", ["example.org", "file:///x", "http://", "http://a:b", "http://u:p@h", "http://a b"]
)
def test_what_is_no_address_is_refused(url):
    with pytest.raises(InputError, match="server: expected"):
        Client(url, "token", Listener())


@pytest.mark.parametrize(
    "url",
    ["example.org", "https://", "https://a b", "https://me@a", "https://a:99999", "https://[a"],
)
def test_what_is_no_address_of_a_contest_is_refused(url):
    with pytest.raises(InputError, match="expected an address"):
        Client(url, "token", Listener())
