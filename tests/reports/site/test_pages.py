import posixpath
from html.parser import HTMLParser

import pytest

from arena.games.interface.drawing import Drawing, Picture, Shape
from arena.games.registry import load_game
from arena.tournament.admin import disqualify
from tests.reports.site.runs import HOSTILE_NAMES, frames_in, site_of, store_run
from tests.support import JOKERS


class Page(HTMLParser):
    def __init__(self, text):
        super().__init__()
        self.tags, self.links, self.texts = [], [], []
        self.feed(text)

    def handle_starttag(self, tag, attributes):
        self.tags.append(tag)
        self.links += [value for key, value in attributes if key in ("href", "src")]

    def handle_data(self, text):
        self.texts.append(text)


def pages_of(site):
    return {path: Page(text) for path, text in site.items() if path.endswith(".html")}


@pytest.fixture(scope="module")
def site(tmp_path_factory):
    folder = store_run(tmp_path_factory.mktemp("run"), HOSTILE_NAMES, players=4, deals=1)
    disqualify(folder, "=1+1", "<script>alert(2)</script>")
    return site_of(folder)


def test_a_name_stays_text_on_every_page(site):
    for path, page in pages_of(site).items():
        assert page.tags.count("script") == (3 if path.startswith("replays/") else 0)
        assert "img" not in page.tags
        if not path.startswith("bots/"):
            assert set(HOSTILE_NAMES) <= set(page.texts)


def test_every_link_leads_to_a_file_of_the_site_and_every_file_is_linked(site):
    targets = {
        posixpath.normpath(posixpath.join(posixpath.dirname(path), link.partition("#")[0]))
        for path, page in pages_of(site).items()
        for link in page.links
        if not link.startswith("data:")
    }
    assert targets == site.keys()


def test_the_page_states_which_replays_it_holds(site):
    assert "200 replays or 10 MB" in site["index.html"]


def test_names_that_are_spelled_alike_get_a_page_each(tmp_path):
    site = site_of(store_run(tmp_path, ["a b", "a-b", "../a/b", "兎", "亀"], skip=lambda _: True))
    assert sum(posixpath.dirname(path) == "bots" for path in site) == 5


def test_the_text_of_a_drawing_cannot_end_its_script(tmp_path, monkeypatch):
    shape = Shape("", ("</script><!--",))
    stylesheet = load_game(JOKERS).drawing.stylesheet
    drawing = Drawing(lambda view: Picture(shape, [shape, shape]), stylesheet)
    monkeypatch.setattr(load_game(JOKERS), "drawing", drawing)
    site = site_of(store_run(tmp_path, ["a", "b"], deals=1))
    page = next(text for path, text in site.items() if path.startswith("replays/"))
    assert "</script><!--" in frames_in(page)["shapes"]


@pytest.mark.parametrize("anonymous", [False, True])
def test_a_run_without_games_says_so(tmp_path, anonymous):
    site = site_of(store_run(tmp_path, ["a", "b"], skip=lambda _: True), anonymous)
    assert "No games have been played" in site["index.html"]
    assert "Unfinished: 4 games still to play" in site["index.html"]


def test_a_run_whose_bots_are_all_disqualified_still_has_its_pages(tmp_path):
    store_run(tmp_path, ["a", "b"], deals=1)
    for bot in "ab":
        disqualify(tmp_path, bot, "late")
    site = site_of(tmp_path)
    assert site["index.html"].count("Disqualified") == 2
    assert sum("Disqualified" in site[it] for it in site if it.startswith("bots/")) == 2
