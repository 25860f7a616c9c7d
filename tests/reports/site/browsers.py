"""Chromium and Firefox behind one face. Playwright cannot drive a stock Firefox."""

import shutil
from contextlib import contextmanager

QUIET = ["--disable-background-networking", "--disable-component-update", "--disable-sync"]
PHONE, DESKTOP = (390, 844), (1280, 800)


def find_program(*names):
    found = next(filter(None, map(shutil.which, names)), None)
    assert found, f"these tests need {names[0]} on PATH"
    return found


@contextmanager
def chromium():
    from playwright.sync_api import sync_playwright

    program = find_program("chromium", "chromium-browser")
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=program, args=QUIET)


class Tab:
    """A browser supplies `visit`, `reload`, `resize`, `evaluate`, `click_at` and `press`."""

    def open(self, path, size=DESKTOP, address=""):
        self.visit("about:blank")
        self.resize(*size)
        self.visit(path.as_uri() + address)
        assert self.evaluate("() => [innerWidth, innerHeight]") == list(size)

    def each(self, selector, function):
        return self.evaluate(f"it => [...document.querySelectorAll(it)].map({function})", selector)

    def texts(self, selector):
        """The text of those that are shown, with single spaces."""
        shown = self.each(selector, "it => it.checkVisibility() ? it.innerText : null")
        return [" ".join(it.split()) for it in shown if it is not None]

    def text(self, selector):
        return " ".join(self.texts(selector))

    def centre_of(self, selector):
        (box,) = self.each(selector, "it => it.getBoundingClientRect().toJSON()")
        return round(box["x"] + box["width"] / 2), round(box["y"] + box["height"] / 2)

    def click(self, selector):
        self.click_at(*self.centre_of(selector))

    def in_sight(self, selector):
        """For each, whether its first and last line are neither covered nor scrolled away."""
        return self.each(
            selector,
            """it => {
                const lines = [...it.getClientRects()], first = lines[0], last = lines.at(-1);
                return [[first, first.top + 4], [last, last.bottom - 4]].every(([line, y]) =>
                    it.contains(document.elementFromPoint(line.x + line.width / 2, y)));
            }""",
        )


class ChromiumTab(Tab):
    def __init__(self, page):
        self.visit, self.reload, self.evaluate = page.goto, page.reload, page.evaluate
        self.click_at, self.press = page.mouse.click, page.keyboard.press
        self._page = page

    def resize(self, width, height):
        self._page.set_viewport_size({"width": width, "height": height})


class FirefoxTab(Tab):
    def __init__(self, marionette):
        self.visit, self.reload = marionette.navigate, marionette.refresh
        self._marionette = marionette

    def resize(self, width, height):
        """A window cannot be as narrow as a phone, so the page gets only a part of it."""
        with self._marionette.using_context("chrome"):
            self._marionette.execute_script(
                """const [width, height] = arguments;
                gBrowser.selectedBrowser.style.cssText =
                    `width: ${width}px; height: ${height}px; place-self: start`;""",
                [width, height],
            )

    def evaluate(self, function, argument=None):
        return self._marionette.execute_script(f"return ({function})(arguments[0])", [argument])

    def click_at(self, x, y):
        mouse = self._marionette.actions.sequence("pointer", "mouse", {"pointerType": "mouse"})
        mouse.pointer_move(x, y, duration=0).pointer_down().pointer_up().perform()

    def press(self, key):
        from marionette_driver.keys import Keys

        named = {"ArrowLeft": Keys.LEFT, "ArrowRight": Keys.RIGHT}
        key = (named | {"Home": Keys.HOME, "End": Keys.END}).get(key, key)
        self._marionette.actions.sequence("key", "keys").key_down(key).key_up(key).perform()


@contextmanager
def chromium_tab(_folder):
    with chromium() as browser:
        yield ChromiumTab(browser.new_page(offline=True))


@contextmanager
def firefox_tab(folder):
    from marionette_driver.marionette import Marionette

    marionette = Marionette(
        bin=find_program("firefox-esr", "firefox"),
        app="fxdesktop",
        prefs={"network.dns.disabled": True},  # Firefox would call its makers' servers.
        port=0,
        headless=True,
        workspace=str(folder),
        gecko_log=str(folder / "firefox.log"),
    )
    try:
        marionette.start_session()
        marionette.set_window_rect(width=1366, height=1000)
        yield FirefoxTab(marionette)
    finally:
        marionette.cleanup()
