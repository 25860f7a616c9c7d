import re

import pytest
from playwright.sync_api import expect

from arena.contest.db import ContestDb
from tests.contest.server import Server, move_deadline, script
from tests.reports.site.test_browser import PHONE, browser, fits_the_screen  # noqa: F401
from tests.support import builtin

pytestmark = pytest.mark.browser
expect.set_options(timeout=90_000)


@pytest.fixture(scope="module")
def server(module_desk):
    with Server(module_desk, [builtin("greedy")], deals=4).start("--upload-mb", 1) as server:
        yield server


@pytest.fixture
def visitor(browser, server):  # noqa: F811
    """Fails its test on any message, error, dialog or request to elsewhere."""
    context, trouble = browser.new_context(), []
    for event in ("console", "weberror", "dialog"):
        context.on(event, lambda it: trouble.append(it))
    context.on("request", lambda it: it.url.startswith((server.url, "data:")) or trouble.append(it))
    yield context
    context.close()
    assert trouble == []


def signed_in(visitor, server, name):
    page = visitor.new_page()
    page.goto(server.url)
    page.get_by_role("link", name="Submit a bot").click()
    page.get_by_label("token").fill(server.token(name))
    page.get_by_role("button", name="Sign in").click()
    return page


def upload(page, source):
    page.set_input_files(
        "#bot", {"name": "my bot.py", "mimeType": "text/plain", "buffer": source.encode()}
    )
    page.get_by_role("button", name="Upload").click()


def test_an_uploaded_bot_reaches_the_board_without_a_reload_and_has_replays(visitor, server):
    board = visitor.new_page()
    board.goto(server.url)
    board.evaluate("window.neverReloaded = true")
    page = signed_in(visitor, server, "Ada")
    upload(page, script())
    expect(page.locator("[aria-current=step]")).to_have_text("playing")

    row = board.locator("#ranking tr", has_text="Ada")
    expect(row.get_by_role("cell", name="8", exact=True)).to_be_visible()
    expect(row).not_to_contain_text("provisional")
    assert board.evaluate("window.neverReloaded")
    board.locator("#replays .tiles a", has_text="Ada").first.click()
    expect(board.locator(".seat-picture .card").first).to_be_visible()
    board.keyboard.press("End")
    expect(board.locator("#result")).to_contain_text("Ada")

    page.get_by_role("link", name="Results and replays").click()
    expect(page.locator("#opponents")).to_contain_text("greedy")
    page.set_viewport_size(PHONE)
    for path in (
        "",
        "contest.html",
        "submissions.html",
        "submissions/1.html",
        "docs/protocol.html",
    ):
        page.goto(server.url + path)
        assert fits_the_screen(page), path


def test_the_owner_of_a_broken_bot_reads_why(visitor, server):
    page = signed_in(visitor, server, "Bo")
    upload(page, script("raise ValueError('<img src=x onerror=alert(1)>')"))
    expect(page.locator("h1")).to_contain_text("rejected")
    expect(page.locator("#check")).to_contain_text("ValueError: <img src=x onerror=alert(1)>")
    page.get_by_role("link", name="All submissions").click()
    upload(page, "#" * (2**20 + 1))
    assert "over 1 MB" in page.evaluate("document.querySelector('#bot').validationMessage")
    page.get_by_role("button", name="Sign out").click()
    expect(page.get_by_label("token")).to_be_visible()


def test_an_open_page_notices_the_end_of_its_session_and_the_deadline(browser, desk):  # noqa: F811
    with (
        Server(desk, [builtin("greedy")]).start("--deadline", "2999-01-01T12:00Z") as server,
        browser.new_context(timezone_id="Asia/Tokyo") as context,
    ):
        page = signed_in(context, server, "Ada")
        expect(page.locator("#upload")).to_contain_text("close at 1 Jan 2999, 21:00")
        move_deadline(ContestDb(server.folder), "now")
        expect(page.locator("#upload")).to_contain_text("Submissions closed")
        expect(page.locator("#bot")).to_have_count(0)
        server.users.issue(["Ada"], organiser=False)
        expect(page.get_by_label("token")).to_be_visible()


def test_a_team_joins_practises_and_is_seen_by_the_organiser_on_a_phone(visitor, server):
    def click(name, role="button"):
        assert fits_the_screen(page), page.url
        page.get_by_role(role, name=name, exact=True).first.click()

    server.token("Silent")
    page = signed_in(visitor, server, "organiser")
    page.set_viewport_size(PHONE)
    page.goto(f"{server.url}organiser.html")
    click("New code")
    code = page.locator("#secret").inner_text()

    visitor.clear_cookies()
    page.goto(f"{server.url}join.html")
    page.get_by_label("Your name").fill("A team with quite a long name <b>")
    page.get_by_label("invitation code").fill(code)
    click("Register")
    talk = "turn.note('my own note'); print('my own line')"
    for act in (talk, f"{talk}; return turn.legal[-1]"):
        page.goto(f"{server.url}submissions.html")
        upload(page, script(act))
        expect(page.get_by_role("link", name="Results and replays")).to_be_visible()
    page.goto(f"{server.url}progress.html")
    expect(page.locator("#comparison")).to_contain_text("95% interval")
    page.get_by_label("Games").select_option("2")
    click("Play")
    page.locator("#requests a").first.click()
    expect(page.locator("#output")).to_contain_text("my own line")
    assert "my own note" in page.content()
    assert fits_the_screen(page)

    page.goto(f"{server.url}submissions.html")
    click("Sign out")
    page = signed_in(visitor, server, "organiser")
    page.set_viewport_size(PHONE)
    page.goto(f"{server.url}organiser.html")
    click("Pause")
    expect(page.locator("#activity")).to_contain_text("paused")
    click("Resume")
    expect(page.locator("#entrants")).to_contain_text("long name <b>")
    page.get_by_label("Filter").select_option("sent nothing")
    click("Show")
    expect(page.locator("#entrants tbody tr")).to_have_text([re.compile("Silent")])
