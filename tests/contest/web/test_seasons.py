"""An organiser takes a contest through two seasons in a browser."""

import os
import re
import shutil
from contextlib import nullcontext
from pathlib import Path

import pytest
from playwright.sync_api import expect, sync_playwright

from tests.contest.server import Server, script
from tests.contest.web.nginx import NAME, free_port, nginx_before
from tests.reports.site.browsers import QUIET
from tests.reports.site.test_browser import fits_the_screen
from tests.support import builtin, by_bot, wait_for

pytestmark = pytest.mark.browser
expect.set_options(timeout=90_000)

TEAM = "The Society for the Advancement of Unreasonably Long Bot Names"
LEAVER = "Wolfeschlegelsteinhausenbergerdorffwelchevoralternwarengewissen"
FIRST_DEADLINE = "2999-01-01T12:00:00Z"


@pytest.fixture(scope="module")
def browser():
    with sync_playwright() as playwright:
        on_loopback = ["--no-proxy-server", f"--host-resolver-rules=MAP {NAME} 127.0.0.1"]
        yield playwright.chromium.launch(
            executable_path=shutil.which("chromium"), args=QUIET + on_loopback
        )


class Visitor:
    """With ARENA_TEST_PICTURES, a picture of each page that is checked goes to that folder."""

    def __init__(self, browser, url, width):
        size = {"width": width, "height": 800}
        self.context = browser.new_context(
            viewport=size, timezone_id="Europe/Berlin", ignore_https_errors=True, base_url=url
        )
        self.page, self.errors = self.context.new_page(), []
        self.page.on("pageerror", lambda it: self.errors.append(it))
        self.outcome = self.page.locator("#outcome")

    def looks_right(self, name):
        assert fits_the_screen(self.page) and not self.errors, name
        if folder := os.environ.get("ARENA_TEST_PICTURES"):
            path = Path(folder, f"{name}-{self.page.viewport_size['width']}.png")
            self.page.screenshot(path=path, full_page=True)

    def send(self, form, button, **fields):
        for name, value in fields.items():
            self.page.locator(f"{form} [name={name}]").fill(value)
        with self.page.expect_navigation():
            self.page.locator(form).get_by_role("button", name=button).first.click()

    def agree(self, to):
        expect(self.outcome).to_contain_text(to)
        self.send("#outcome", "Yes")

    def follow(self, link):
        self.page.get_by_role("link", name=link).first.click()


def register(team, code):
    team.page.goto("join.html")
    team.send("#join", "Register", name=TEAM, code="join_wrong")
    team.page.reload()
    expect(team.outcome).to_contain_text("not the contest's invitation code")
    expect(team.page.locator("#name")).to_have_value(TEAM)
    team.looks_right("refused")
    team.send("#join", "Register", code=code)
    token = team.page.locator("#secret").inner_text()
    team.page.reload()
    expect(team.page.locator("#secret")).to_have_text(token)
    team.page.go_back()
    expect(team.page.locator("main")).to_contain_text("You are signed in as")
    team.page.go_forward()
    for name in ("A member who was added by mistake", LEAVER.replace("W", "V")):
        team.send("#member", "Add", name=name)
    team.looks_right("team")
    team.send("#team", "Remove")
    expect(team.page.locator(".people")).not_to_contain_text("by mistake")
    source = script("print('a line'); return turn.legal[-1]").encode()
    team.page.set_input_files("#bot", {"name": "b.py", "mimeType": "text/plain", "buffer": source})
    team.send("#upload", "Upload")


def move_the_deadline(organiser):
    organiser.send("#deadline", "Move", time="2998-03-25T02:30")
    expect(organiser.outcome).to_contain_text("when the clocks change")
    expect(organiser.outcome).to_be_in_viewport()
    expect(organiser.page.locator("[name=time]")).to_have_value("2998-03-25T02:30")
    organiser.send("#deadline", "Move", time="2998-07-01T17:30")
    expect(organiser.outcome).to_contain_text("1 Jul 2998, 17:30")
    organiser.looks_right("organiser")


def ratings(server):
    return {name: row["rating"] for name, row in by_bot(server.ranking()).items()}


@pytest.mark.parametrize(("width", "has_proxy"), [(390, False), (1280, True)])
def test_two_seasons(browser, desk, width, has_proxy):
    port = free_port()
    flags = ["--port", port, "--allow-host", NAME, "--deadline", FIRST_DEADLINE]
    proxy = nginx_before(port, desk.path / "nginx") if has_proxy else nullcontext()
    with Server(desk, [builtin("greedy")], deals=6).start(*flags) as server, proxy as url:
        organiser, team = (Visitor(browser, url or server.url, width) for _ in range(2))
        organiser.page.goto("sign-in")
        organiser.send("form", "Sign in", token=server.token("organiser"))
        organiser.follow("Entrants and commands")
        organiser.send("#registration", "New code")
        code = organiser.page.locator("#secret").inner_text()
        organiser.page.reload()
        register(team, code)
        server.send(LEAVER, script())
        server.settled(**{TEAM: 1, LEAVER: 1})
        team.follow("Faults and output")
        team.looks_right("output")
        team.page.goto(by_bot(server.ranking())[TEAM]["page"])
        team.looks_right("bot")
        team.page.locator("#losses").get_by_role("link", name="Output").first.click()
        expect(team.page.locator("#output")).to_contain_text("a line")

        move_the_deadline(organiser)
        server.stop()
        server.start(*flags)
        assert server.get("api/v1/contest").json()["deadline"] == "2998-07-01T15:30:00Z"

        team.page.goto("submissions.html")
        organiser.send("#deadline", "Close now")
        assert server.ranking()["phase"] == "open"
        organiser.agree("The final begins")
        expect(team.page.locator("#upload")).to_contain_text("Submissions closed")
        server.board_where(lambda it: it["phase"] == "finished")

        organiser.send("#ban", "Disqualify", entrant="greedy", reason=f"it helped {LEAVER}")
        organiser.agree("can change its winner")
        team.page.goto("index.html")
        expect(team.page.locator("main")).to_contain_text("Disqualified since: greedy")
        team.looks_right("amended")

        before = ratings(server)
        organiser.send("#erasure", "Erase", entrant=LEAVER)
        organiser.looks_right("question")
        organiser.page.get_by_label("A public reason").fill("it helped a rival")
        organiser.agree("cannot be undone")
        server.board_where(lambda it: LEAVER not in by_bot(it))
        before["erased 1"] = before.pop(LEAVER)
        assert ratings(server) == pytest.approx(before)

        organiser.send("#season", "Start season 2")
        organiser.agree("Registration stays closed")
        organiser.page.go_back()
        organiser.agree("Start season 2?")
        expect(organiser.outcome).to_contain_text("Start season 3?")
        organiser.follow("Cancel")
        organiser.send("#ban", "Undo", entrant="greedy")
        wait_for(lambda: server.get("seasons/1/final/index.html").is_success)
        server.settled(**{TEAM: 1, "greedy": 1})
        organiser.send("#deadline", "Close now")
        organiser.agree("The final begins")
        server.board_where(lambda it: it["phase"] == "finished")

        team.page.goto("progress.html")
        expect(team.page.locator("#versions small", has_text="in season")).to_have_count(2)
        team.looks_right("progress")
        team.follow("Board")
        team.looks_right("board")
        team.follow("season 1, final")
        expect(team.page.locator("main")).to_contain_text("it helped a rival")
        team.looks_right("past")
        team.page.locator("#replays .tiles a").first.click()
        expect(team.page).to_have_url(re.compile("seasons/1/final/replays/"))
        team.follow("Board")
        expect(team.page.locator("h1")).to_contain_text("season 2")
        pages = server.crawl()
        assert {path for path, it in pages.items() if not it.is_success} == set()
        assert not any(LEAVER in it.text for it in pages.values())
        for visitor in (organiser, team):
            visitor.context.close()
