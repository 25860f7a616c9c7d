"""What a running contest answers, and to whom."""

import io
import re
import select
import socket
import zipfile
from urllib.parse import quote, urlsplit

import pytest
from fastapi import routing

from arena.contest.settings import contest_from
from arena.contest.supervisor import Supervisor
from arena.contest.web.app import make_app
from arena.store.reader import read_run
from arena.tools.kits import LANGUAGES
from arena.tournament.settings import read_tournament
from tests.contest.server import SAME_ORIGIN, Server, built_by, script
from tests.support import JOKERS, wait_for

pytestmark = pytest.mark.slow

HOSTILE = "<script>alert(1)</script>"
SOURCE, OUTPUT, BUILD, NOTE = "private-source", "private-output", "private-build", "private-note"


@pytest.fixture(scope="module")
def server(module_desk):
    """Submission 1 plays, and 2 is rejected. Both are of one entrant."""
    with Server(module_desk, seed="typed-seed") as server:
        module_desk.write("ours.md", f"# Our rules\r\n{HOSTILE} [odd](javascript:alert(1))")
        limits = ("--upload-mb", 1, "--uploads-per-hour", 2)
        server.start(*limits, "--allow-host", "contest.example.org", "--rules", "ours.md")
        act = "print('private' + '-output'); turn.note('private' + '-note')"
        server.send(HOSTILE, script(act, before=f"# {SOURCE}"))
        server.verdict(server.send(HOSTILE, built_by(f"raise SystemExit('{BUILD} {HOSTILE}')")))
        server.settled(**{HOSTILE: 1})
        server.form("practice", HOSTILE, rival="random", games=2)
        wait_for(lambda: server.get("practice/2.html", HOSTILE).is_success)
        yield server
        server.stop()
        assert not any(token in server.log for token in server.tokens.values())


def cookie_of(server, name):
    answer = server.ask("POST", "sign-in", headers=SAME_ORIGIN, data={"token": server.token(name)})
    return {"Cookie": answer.headers["set-cookie"].partition(";")[0]}


def every_request(server):
    """Each route of the app, with each value that its parameter can take here."""
    file = read_tournament(server.desk.path / "t.toml")
    app = make_app(Supervisor(contest_from(file, server.folder)), ())
    pages = server.crawl()
    for route in routing.iter_route_contexts(app.routes):
        path = route.path.removeprefix("/")
        paths = {path.replace("{number}", it) for it in "12"}
        folder, _, rest = path.partition("{name")
        if rest:
            # Earlier runs get their pages only once there is a final or a second season.
            is_archive = rest == ":path}"
            paths = {it for it in pages if it.startswith(folder)}
            assert paths or is_archive, f"no page for {path}"
            paths |= {f"{folder}..%2F{it}.sqlite" for it in ("run", "contest")}
        if path == "output.html":
            paths.add(f"{path}?entrant={quote(HOSTILE)}&game={server.desk.export()[0]['id']}")
        if path in ("progress.html", "output.html"):
            paths.add(f"{path}?entrant={quote(HOSTILE)}")
        assert not any("{" in it for it in paths), f"no value for {path}"
        yield from ((method, it) for method in route.methods - {"HEAD"} for it in sorted(paths))


def secrets_in(server, requests, headers):
    with read_run(server.folder) as run:
        secrets = [run.definition.seed, *(game.deal.hex() for game in run.games())]
    secrets += [
        SOURCE,
        OUTPUT,
        BUILD,
        NOTE,
        str(server.desk.path),
        "SQLite",
        *server.tokens.values(),
    ]
    found = set()
    for method, path in sorted(requests, key=lambda it: it[1] == "sign-out"):
        answer = server.ask(method, path, headers=headers | SAME_ORIGIN)
        assert answer.status_code < 500, path
        found |= {it for it in secrets if it in f"{answer.headers.multi_items()}{answer.text}"}
    return found


def test_no_route_tells_a_stranger_a_rival_or_a_revoked_token_anything_private(server):
    requests = [it for it in every_request(server) if it[1] != "token"]  # It ends the way in.

    def ways_in(name):
        return [{"Authorization": f"Bearer {server.token(name)}"}, cookie_of(server, name)]

    for name in (HOSTILE, "organiser"):
        for headers in ways_in(name):
            assert secrets_in(server, requests, headers) == {SOURCE, OUTPUT, BUILD, NOTE}
    revoked = ways_in(HOSTILE)
    server.users.revoke([HOSTILE])
    for headers in [{}, *ways_in("rival"), *revoked]:
        assert secrets_in(server, requests, headers) == set()
    del server.tokens[HOSTILE]


def test_every_link_works_and_a_name_stays_text(server):
    pages = server.crawl()
    assert {path: it.status_code for path, it in pages.items() if not it.is_success} == {}
    own = ("submissions.html", "submissions/2.html", "progress.html", "practice/1.html")
    own += ("output.html",)
    private = [server.get(it, HOSTILE) for it in own] + [server.get("organiser.html", "organiser")]
    for answer in [*pages.values(), *private]:
        assert HOSTILE not in answer.text
        assert "script-src 'self';" in answer.headers["content-security-policy"]
    assert all("&lt;script&gt;" in it.text for it in (pages[""], *private))


def test_the_contest_page_offers_the_rules_and_every_kit(server):
    page = server.get("contest.html").text
    assert f'href="docs/{JOKERS}.html"' in page
    assert "<table>" in server.get(f"docs/{JOKERS}.html").text
    assert 'href="docs/rules.html">Our rules<' in page
    own = server.get("docs/rules.html").text
    assert "&lt;script&gt;" in own and HOSTILE not in own and 'href="javascript' not in own
    for language in LANGUAGES:
        assert f'href="kits/{language}.zip"' in page
        with zipfile.ZipFile(io.BytesIO(server.get(f"kits/{language}.zip").content)) as kit:
            assert f"{language}-bot/bot.toml" in kit.namelist()


def test_the_board_gives_the_ranking_of_the_command_line_on_a_secret_seed(server):
    served, printed = server.ranking(), server.desk.ranking()
    assert served["games"] == printed["games"] == 4
    for ours, theirs in zip(served["ranking"], printed["ranking"], strict=True):
        assert ours == {**theirs, "page": ours["page"]}
    with read_run(server.folder) as run:
        assert run.definition.seed != "typed-seed"
        assert served["commitment"] == run.definition.commitment is not None
    assert "its seed is not used" in server.log


def test_an_unchanged_page_is_not_sent_again(server):
    etag = server.get("api/v1/ranking").headers["etag"]
    assert server.get("api/v1/ranking", headers={"If-None-Match": etag}).status_code == 304
    plain = server.get("", headers={"If-None-Match": etag, "Accept-Encoding": "identity"})
    assert (plain.status_code, plain.text) == (200, server.get("").text)


def test_a_rejection_gives_its_reasons_and_leaves_the_last_good_version(server):
    (verdict,) = server.submission(2)["verdicts"]
    assert (verdict["step"], verdict["status"], BUILD in verdict["detail"]) == (
        "build",
        "failed",
        True,
    )
    listed = server.get("api/v1/submissions", HOSTILE).json()["submissions"]
    assert [(it["version"], it["state"]) for it in listed] == [(2, "rejected"), (1, "playing")]
    assert server.get("api/v1/submissions", "rival").json() == {"submissions": []}
    health = server.get("api/v1/health").json()
    assert health.items() >= {"status": "ok", "waiting": 0, "games_played": 4}.items()
    assert (health["failing"], health["games_waiting"]) == ([], 0)


def test_only_an_organiser_gives_commands_and_only_from_the_contest_s_pages(server):
    pause = {"action": "pause"}
    assert [server.form("commands", it, **pause).status_code for it in (None, "rival")] == [
        401,
        403,
    ]
    assert server.get("organiser.html", "rival").status_code == 403
    foreign = cookie_of(server, "organiser") | {"Sec-Fetch-Site": "cross-site"}
    assert server.ask("POST", "commands", headers=foreign, data=pause).status_code == 403
    assert server.form("join", None, name="Cy", code="join_0").status_code == 409
    assert server.get("api/v1/health").json()["status"] == "ok"


@pytest.mark.parametrize(
    ("host", "status"),
    [
        ("localhost:1", 200),
        ("[::1]", 200),
        ("Contest.Example.org", 200),
        ("example.org", 421),
        ("localhost.example.org", 421),
        ("[", 421),
    ],
)
def test_on_loopback_it_answers_only_to_its_own_names(server, host, status):
    assert server.get("api/v1/ranking", headers={"Host": host}).status_code == status


@pytest.mark.parametrize(
    "headers",
    [
        {},
        {"Origin": "null"},
        {"Origin": "http://127.0.0.1:1"},
        {"Sec-Fetch-Site": "cross-site"},
        {"Sec-Fetch-Site": "same-site"},
    ],
)
def test_a_form_from_another_site_does_nothing(server, headers):
    headers = headers | cookie_of(server, "rival")
    sent = [
        server.ask("POST", "upload", headers=headers, files={"bot": ("bot.py", "1")}),
        server.ask("POST", "sign-in", headers=headers, data={"token": server.token("rival")}),
        server.ask("POST", "sign-out", headers=headers),
        server.post(None, "1", headers=headers),
    ]
    assert [it.status_code for it in sent] == [403, 403, 403, 401]


def test_a_cookie_is_no_token_is_kept_from_scripts_and_ends_with_signing_out(server):
    origin, token = (
        {"Origin": server.url.replace("http", "https").rstrip("/")},
        server.token("rival"),
    )
    cookie = server.ask("POST", "sign-in", headers=origin, data={"token": token}).headers[
        "set-cookie"
    ]
    assert token not in cookie
    assert {"httponly", "samesite=strict", "secure"} <= set(cookie.lower().split("; "))
    headers = {"Cookie": cookie.partition(";")[0]}
    assert server.get("api/v1/me", headers=headers).json()["name"] == "rival"
    server.ask("POST", "sign-out", headers=headers | origin)
    assert server.get("api/v1/me", headers=headers).status_code == 401


def begin_upload(server, who, length, path="api/v1/submissions"):
    connection = socket.create_connection(("127.0.0.1", urlsplit(server.url).port), timeout=20)
    lines = [f"POST /{path} HTTP/1.1", "Host: localhost", "Sec-Fetch-Site: same-origin", length]
    lines += [f"Authorization: Bearer {server.token(who)}"] if who else []
    connection.sendall("\r\n".join([*lines, "", ""]).encode())
    return connection


@pytest.mark.parametrize("path", ["api/v1/submissions", "upload"])
@pytest.mark.parametrize(
    ("who", "size", "status"),
    [(None, 9, 401), ("organiser", 9, 403), ("rival", 2**30, 413), (HOSTILE, 9, 429)],
)
def test_an_upload_is_refused_before_a_byte_of_it_is_sent(server, who, size, status, path):
    with begin_upload(server, who, f"Content-Length: {size}", path) as connection:
        assert connection.recv(12) == b"HTTP/1.1 %d" % status


def test_an_upload_of_unknown_length_is_cut_off_at_the_limit(server):
    with begin_upload(server, "rival", "Transfer-Encoding: chunked") as connection:
        connection.sendall(b"%x\r\n%b\r\n" % (2**20 + 1, bytes(2**20 + 1)))
        assert connection.recv(12) == b"HTTP/1.1 413"


def test_stalled_uploads_hold_up_only_their_own_entrant_and_leave_nothing(server):
    stalled = [begin_upload(server, "slow", "Content-Length: 9") for _ in range(5)]
    # Asking before the other four are in could take the place of one of them.
    (refused,), _, _ = select.select(stalled, [], [], 120)
    assert refused.recv(12) == b"HTTP/1.1 429"
    assert server.post("slow", "").status_code == 429
    assert server.post("rival", "").json() == {"error": "the file is empty"}
    for connection in stalled:
        connection.close()
    wait_for(lambda: server.post("slow", "").status_code == 400)
    assert server.get("api/v1/submissions", "slow").json() == {"submissions": []}


@pytest.mark.parametrize(
    ("method", "path", "status"),
    [
        ("POST", "api/v1/submissions?filename=bot.rar", 415),
        ("GET", "api/v1/submissions/x", 400),
        ("GET", f"api/v1/submissions/{'9' * 30}", 400),
        ("GET", "api/v1/submissions?before=-1", 400),
        ("GET", "api/v1/submissions/99", 404),
        ("GET", "api/v1/nothing", 404),
        ("DELETE", "api/v1/ranking", 405),
    ],
)
def test_a_bad_request_is_told_why_in_json(server, method, path, status):
    answer = server.ask(method, path, "rival")
    assert (answer.status_code, list(answer.json())) == (status, ["error"])


def test_a_second_server_or_a_busy_port_gets_a_clear_error(server):
    port = urlsplit(server.url).port
    assert "another `arena serve`" in server.desk.refused("serve", "t.toml", "--out", "run")
    busy = server.desk.arena("serve", "t.toml", "--out", "other", "--port", port, code=1)
    assert f"port {port} is in use" in busy.stderr


def test_a_form_that_is_sent_twice_makes_one_version(server):
    def upload(source):
        headers, files = {"Sec-Fetch-Site": "same-origin"}, {"bot": ("bot.py", source)}
        return server.ask("POST", "upload", "Twice", headers, files=files).headers["location"]

    first = upload("raise SystemExit(1)")
    assert upload("raise SystemExit(1)") == first != upload("raise SystemExit(2)")


def test_a_private_link_gives_a_browser_the_form_and_a_script_json(server):
    for path in ("sign-in", "submissions/1.html", "api/v1/submissions/1/log"):
        page = server.get(path, headers={"Accept": "text/html,*/*"}).text
        assert f'action="{"../" * path.count("/")}sign-in"' in page
    assert "token" in server.get("api/v1/submissions/1/log").json()["error"]


def test_a_new_token_is_shown_only_to_the_browser_that_asked_until_it_signs_out(server):
    session = cookie_of(server, "Renewing") | SAME_ORIGIN
    answer = server.ask("POST", "token", headers=session)
    page, cookies = answer.headers["location"], dict(answer.cookies)
    both = {"Cookie": "; ".join(f"{name}={it}" for name, it in cookies.items())}
    (token,) = re.findall(r"arena_\w{40}", server.get(page, headers=both).text)
    assert token not in f"{page}{cookies}" and server.users.with_token(token).name == "Renewing"
    assert server.get("api/v1/me", "Renewing").status_code == 401
    assert token not in server.get(page).text + server.get(page, "organiser").text
    server.ask("POST", "sign-out", headers=both | SAME_ORIGIN)
    assert token not in server.get(page, headers=both).text


def test_a_crash_is_told_in_the_entrants_own_lines(server):
    crash = script("import json; json.loads('{')")
    details = [it["detail"] for it in server.verdict(server.send("Crashing", crash))["verdicts"]]
    files = re.findall(r'File "(.*?)"', "".join(details))
    assert files[:2] == ["bot.py", "json/__init__.py"]
