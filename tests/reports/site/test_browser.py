import shutil

import pytest

from arena.games.registry import load_game
from arena.model.results import Failure, FaultKind
from arena.reports.site.folder import write_site
from tests.games.plugins import install
from tests.reports.site.runs import HOSTILE_NAMES, site_of, store_run
from tests.support import BUNNIES, JOKERS, builtin

pytestmark = pytest.mark.browser

PHONE = {"width": 360, "height": 740}
QUIET = ["--disable-background-networking", "--disable-component-update", "--disable-sync"]


@pytest.fixture(scope="module")
def browser():
    from playwright.sync_api import sync_playwright

    chromium = shutil.which("chromium") or shutil.which("chromium-browser")
    assert chromium, "these tests need Chromium on PATH"
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=chromium, args=QUIET)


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


def publish(folder, names, **keys):
    site = folder / "site"
    write_site(site_of(store_run(folder / "run", names, **keys)).items(), site)
    return site


def open_a_replay(page, site):
    page.goto(min(site.glob("replays/*")).as_uri())


def hands(page):
    """The cards that each seat shows face up, as an export spells them."""
    labels = page.eval_on_selector_all(
        ".seat-picture",
        "seats => seats.map(it => [...it.querySelectorAll('.card:not(.back)')]"
        ".map(card => card.ariaLabel))",
    )
    return [list(map(spelled, hand)) for hand in labels]


def spelled(label):
    rank, _, suit = label.partition(" of ")
    if suit:
        return rank.replace("10", "T") + suit[0].upper()
    return "JK" if label == "joker" else label.removesuffix(", a joker")


def fits_the_screen(page):
    return page.evaluate("document.documentElement.scrollWidth <= innerWidth")


@pytest.mark.parametrize(("game", "options"), [(BUNNIES, {"target_score": 15}), (JOKERS, {})])
def test_a_replay_steps_to_its_stored_result(desk, page, game, options):
    bots = [builtin("greedy"), builtin("random")]
    desk.play(bots, game=game, options=options, deals=1, clock={"move_ms": 10_000})
    desk.arena("report", "run", "--out", "site")
    page.goto((desk.path / "site/index.html").as_uri())
    page.locator("#ranking .bot-name").last.click()
    page.locator("#losses .button").first.click()
    page.wait_for_load_state()
    (stored,) = (it for it in desk.export("run", "--steps") if it["id"] in page.url)
    for step in stored["steps"]:
        assert hands(page) == step["hands"]
        assert page.inner_text("#decision mark") == step["action"]
        assert page.is_hidden("#result")
        page.keyboard.press("ArrowRight")
    rows = [row.split() for row in page.locator("#result tbody tr").all_inner_texts()]
    assert page.is_visible("#result")
    assert sorted(rows, key=lambda row: row[2]) == [
        [str(stored["places"][seat]), bot, str(seat), str(stored["scores"][seat])]
        for seat, bot in enumerate(stored["bots"])
    ]
    drawn = page.locator(".tally > div").all_inner_texts()
    assert drawn == [str(abs(score)) for score in stored["scores"]]
    assert page.inner_text("#decision mark") == stored["bots"][stored["places"].index(1)]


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


def test_buttons_keys_and_the_slider_move_within_the_game(tmp_path, page):
    open_a_replay(page, publish(tmp_path, ["a", "b"], deals=1))
    last = int(page.get_attribute("#slider", "max"))
    click, press = page.click, page.keyboard.press
    for act, what, position in [
        (press, "ArrowLeft", 0),
        (click, "#forward", 1),
        (click, "#last", last),
        (press, "ArrowRight", last),
        (click, "#back", last - 1),
        (click, "#first", 0),
        (press, "End", last),
        (press, "Home", 0),
        (lambda value: page.fill("#slider", value), "5", 5),
        (press, "ArrowLeft", 4),
    ]:
        act(what)
        assert page.inner_text("#position") == f"{position} / {last}"


def test_a_seats_view_shows_no_other_hand_and_no_other_choices(tmp_path, page):
    open_a_replay(page, publish(tmp_path, ["a", "b", "c"], players=3, deals=1))
    first, second, _ = opened = hands(page)
    page.click("text=Seat 1")
    assert hands(page) == [[], second, []]
    assert page.locator(".choice").count() == 0
    page.click("text=All hands open")
    assert hands(page) == opened
    page.keyboard.press("v")
    assert hands(page) == [first, [], []]
    assert page.locator("mark.choice").count() == 1


def test_a_fault_links_to_its_step(tmp_path, page):
    site = publish(tmp_path, ["a", "b"], deals=1, failures={"b": Failure(FaultKind.CRASH, "")})
    page.goto(next(site.glob("bots/b-*")).as_uri())
    page.locator("#faults .button").first.click()
    page.wait_for_load_state()
    assert page.is_visible(".seat-fault")
    assert "it crashed" in page.inner_text("#result")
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
        assert page.text_content("#decision bdi") in names


def test_a_game_without_a_drawing_plays_to_its_end(tmp_path, page, monkeypatch):
    monkeypatch.setattr(load_game(JOKERS), "drawing", None)
    open_a_replay(page, publish(tmp_path, ["a", "b"], deals=1))
    start = page.inner_text("#centre")
    page.keyboard.press("End")
    assert "game card" in start != page.inner_text("#centre")
    assert page.is_visible("#result")
