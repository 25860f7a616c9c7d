"""The pages of a report in Chromium. `test_viewer.py` tries replays in Firefox too."""

import json

import pytest

from arena.games.registry import load_game
from arena.model.results import Failure, FaultKind
from arena.reports.site.folder import write_site
from arena.tournament.admin import disqualify
from tests.games.plugins import install, install_template
from tests.reports.site.browsers import ChromiumTab, chromium
from tests.reports.site.runs import HOSTILE_NAMES, publish, site_of, store_run
from tests.support import BUNNIES, JOKERS, builtin, needs_openspiel

pytestmark = pytest.mark.browser

PHONE = {"width": 360, "height": 740}


@pytest.fixture(scope="module")
def browser():
    with chromium() as browser:
        yield browser


@pytest.fixture
def page(browser):
    """Fails its test on any message, error, dialog or request for more than a file."""
    page = browser.new_page(offline=True)
    trouble = []
    for event in ("console", "pageerror", "dialog", "requestfailed"):
        page.on(event, lambda it: trouble.append(it))
    page.on("request", lambda it: it.url.startswith(("file:", "data:")) or trouble.append(it))
    yield page
    page.close()
    assert trouble == []


def open_a_replay(page, site):
    page.goto(min(site.glob("replays/*")).as_uri())


def fits_the_screen(page):
    page.wait_for_load_state()  # After a click, the style sheet may still be on its way.
    return page.evaluate("document.documentElement.scrollWidth <= innerWidth")


def test_a_drawn_game_has_no_winner(desk, page):
    install(desk, "nim", "Heap.scores = lambda self: [0, 0]")
    desk.play([builtin("random", "a"), builtin("random", "b")], game="nim", deals=3)
    desk.arena("report", "run", "--out", "site")
    page.goto((desk.path / "site/index.html").as_uri())
    assert page.inner_text("#ranking thead").lower().split()[-3:] == ["wins", "draws", "faults"]
    wins, draws, _ = page.locator("#ranking tbody tr").first.inner_text().split()[-3:]
    assert (float(wins.rstrip("%")), float(draws.rstrip("%"))) == (0, 100)
    open_a_replay(page, desk.path / "site")
    page.keyboard.press("End")
    assert page.inner_text("#decision") == "Game over. A draw."


def test_a_loss_links_to_its_replay(tmp_path, page):
    page.goto((publish(tmp_path, ["a", "b"]) / "index.html").as_uri())
    page.locator("#ranking .bot-name").last.click()
    loser = page.inner_text("h1")
    page.locator("#losses .button").first.click()
    page.wait_for_load_state()
    page.keyboard.press("End")
    assert page.locator("#result .bot-name").last.inner_text() == loser


def test_a_phone_shows_the_faults_in_the_ranking(tmp_path, page):
    site = publish(tmp_path, ["a", "b"], deals=1, failures={"b": Failure(FaultKind.CRASH, "")})
    page.set_viewport_size(PHONE)
    page.goto((site / "index.html").as_uri())
    assert ChromiumTab(page).texts("#ranking .faults") == ["2 faults"]


def test_a_fault_links_to_its_step(tmp_path, page):
    site = publish(tmp_path, ["a", "b"], deals=1, failures={"b": Failure(FaultKind.CRASH, "")})
    page.goto(next(site.glob("bots/b-*")).as_uri())
    page.locator("#faults .button").first.click()
    page.wait_for_load_state()
    assert page.is_visible(".seat-fault")
    assert "it crashed" in page.inner_text("#result")
    assert page.inner_text("#decision").startswith("b crashed, and forfeits.")
    assert page.inner_text("#others").startswith("b had")
    assert page.locator(".felt-seat:has(.seat-followed:visible) .bot-name").inner_text() == "b"
    page.keyboard.press("ArrowLeft")
    assert page.is_hidden(".seat-fault")


@pytest.mark.parametrize("game", [BUNNIES, JOKERS])
def test_hostile_names_stay_text_and_a_full_table_fits_a_phone(tmp_path, page, game):
    players = load_game(game).seats[-1]
    names = [*HOSTILE_NAMES, "W" * 64, "f", "g"][:players]
    site = publish(tmp_path, names, game=game, players=players, deals=1)
    page.set_viewport_size(PHONE)
    for path in [site / "index.html", *site.glob("bots/*"), min(site.glob("replays/*"))]:
        page.goto(path.as_uri())
        assert set(names) <= set(page.locator("bdi").all_text_contents())
        assert fits_the_screen(page), path.name
    for _ in range(players * 3):
        page.keyboard.press("ArrowRight")
        assert page.get_attribute("#decision bdi", "title") in names


def test_a_game_without_a_drawing_plays_to_its_end(tmp_path, page, monkeypatch):
    monkeypatch.setattr(load_game(JOKERS), "drawing", None)
    open_a_replay(page, publish(tmp_path, ["a", "b"], deals=1))
    start = page.inner_text("#centre")
    page.keyboard.press("End")
    assert "game card" in start != page.inner_text("#centre")
    assert page.is_visible("#result")


def test_step_and_view_survive_a_reload_and_going_back(tmp_path, page):
    open_a_replay(page, publish(tmp_path, ["a", "b"], deals=1))
    for key in ("ArrowRight", "ArrowRight", "v"):
        page.keyboard.press(key)
    shown = page.inner_text("main")
    page.reload()
    assert (page.inner_text("main"), page.input_value("#slider")) == (shown, "2")
    with page.expect_navigation():
        page.click(".site-name")
    page.go_back()
    assert (page.inner_text("main"), page.input_value("#slider")) == (shown, "2")


def test_a_replay_plays_until_it_is_paused(tmp_path, page):
    page.clock.install()
    open_a_replay(page, publish(tmp_path, ["a", "b"], deals=1))
    page.clock.pause_at(2**40)
    page.click("#play")
    page.clock.run_for(2000)
    page.keyboard.press("p")
    page.clock.run_for(5000)
    assert page.input_value("#slider") == "2"


def test_with_all_hands_open_every_draw_has_its_card_and_every_seat_its_name(tmp_path, page):
    open_a_replay(page, publish(tmp_path, ["ann", "bob"], deals=1))
    news = []
    while page.is_hidden("#result"):
        page.keyboard.press("ArrowRight")
        news.append(page.inner_text("#news"))
    assert any(" draws " in it for it in news)
    assert all(it.startswith(("ann", "bob")) and "a card" not in it for it in news)
    assert "minus one for each card" in page.inner_text("#result")


def test_long_names_stay_readable_on_a_phone_and_any_line_can_be_picked(tmp_path, page):
    names = [f"{'a_long_name_' * 3}v{at:03}" for at in range(16)]
    store_run(tmp_path / "run", names, deals=1)
    disqualify(tmp_path / "run", names[0], "it was copied from another entrant of the class")
    write_site(site_of(tmp_path / "run").items(), site := tmp_path / "site")
    page.set_viewport_size({"width": 390, "height": 844})
    page.goto((site / "index.html").as_uri())
    tab, lines = ChromiumTab(page), "it => (it.querySelector('bdi') ?? it).getClientRects().length"
    assert max(tab.each("#ranking .bot-name, .heat-map .bot-name, .tiles .scoreline", lines)) <= 3
    for row in page.locator(".heat-map tr:has(.ahead, .behind)").all():
        row.evaluate("it => it.scrollIntoView({block: 'center'})")
        assert any(tab.in_sight(".heat-map :is(thead, .numbers) th:last-child"))
    is_whole = "all => all.every(it => it.scrollWidth <= it.clientWidth)"
    assert page.eval_on_selector_all(".heat-map .bot-name", is_whole)
    page.locator(".legend label").nth(13).click()
    opacities = "all => all.map(it => getComputedStyle(it).opacity)"
    picked = page.eval_on_selector_all(".cramped .series", opacities)
    assert ({at % 15 for at, it in enumerate(picked) if it == "1"}, fits_the_screen(page)) == (
        {13},
        True,
    )
    open_a_replay(page, site)
    assert fits_the_screen(page)
    page.goto(max(site.glob("bots/*")).as_uri())
    assert max(tab.each("#opponents .bot-name", lines)) <= 2


@needs_openspiel
@pytest.mark.parametrize(
    ("game", "board", "piece"),
    [("chess", ".chess", ".square.white"), ("connect_four", ".four", ".hole.red")],
)
def test_chess_and_connect_four_have_boards_that_mark_the_last_move(
    tmp_path, page, game, board, piece
):
    open_a_replay(page, publish(tmp_path, ["a", "b"], game=f"openspiel:{game}", deals=1))
    page.set_viewport_size(PHONE)
    move = page.inner_text("#decision mark")
    page.keyboard.press("ArrowRight")
    assert page.locator(board).bounding_box()["width"] > 280 and fits_the_screen(page)
    assert (page.locator(".last").count(), page.locator(f"{piece}.last").count()) == (1, 1)
    assert page.inner_text("#news").endswith(f": {move}")


@needs_openspiel
def test_another_game_has_a_large_text_board(tmp_path, page):
    open_a_replay(page, publish(tmp_path, ["a", "b"], game="openspiel:breakthrough", deals=1))
    page.set_viewport_size(PHONE)
    assert page.locator("#centre .board").bounding_box()["width"] > 250 and fits_the_screen(page)


def test_a_review_marks_its_findings_beside_the_standing_and_the_notes(desk, page):
    bots = [desk.bot("mine", "turn.note('<b>why</b>'); return turn.legal[-1]"), builtin("greedy")]
    desk.play(bots, game=BUNNIES, deals=1, options={"target_score": 15})
    desk.arena(
        "review", "run", "mine", "--out", "site", "--notes", "--moves", 3, "--policy", "simple"
    )
    page.goto((desk.path / "site/index.html").as_uri())
    page.locator("tbody a").first.click()
    page.wait_for_load_state()
    assert "was better by" in page.inner_text("#decision .finding")
    assert page.inner_text("#decision .note") == "<b>why</b>"
    assert page.locator("#standing .scale span").all_inner_texts() == ["1", "0.5", "0"]
    page.keyboard.press("End")
    assert page.inner_text("#standing-now") in ("0.00", "1.00")
    page.locator("#standing .finding", has_text="1").click()
    before = float(page.inner_text("#standing-now"))
    assert "was better by" in page.inner_text("#decision .finding")
    page.keyboard.press("ArrowRight")
    assert float(page.inner_text("#standing-now")) < before


def test_simultaneous_orders_are_one_step_and_a_seat_sees_only_its_own(desk, page):
    install_template(desk, "miners", "grid")
    desk.play([builtin("greedy"), builtin("random")], game="miners", deals=1, options={"turns": 6})
    desk.arena("report", "run", "--out", "site")
    open_a_replay(page, desk.path / "site")
    games = map(json.loads, desk.arena("export", "run", "--steps").stdout.splitlines())
    (moves,) = (it["steps"] for it in games if it["id"] in page.url)

    def shown():
        return list(map(json.loads, page.locator("#decision mark").all_inner_texts()))

    for step in range(6):
        orders = [it["action"] for it in moves if it["step"] == step]
        assert (shown(), len(orders)) == (orders, 2)
        page.click("#viewpoints [value='1']")
        assert shown() == orders[1:]
        page.click("text=All hands open")
        page.click("#forward")
    assert page.is_visible("#result")
