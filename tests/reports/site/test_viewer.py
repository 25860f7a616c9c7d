"""The replay viewer, in Chromium and in Firefox."""

import re

import pytest

from arena.model.results import Failure, FaultKind
from arena.referee.replay import Replay
from arena.schedules.seating import record_id
from arena.store.reader import read_run
from tests.reports.site.browsers import PHONE, chromium_tab, firefox_tab
from tests.reports.site.runs import publish
from tests.support import BUNNIES, JOKERS, needs_openspiel

pytestmark = pytest.mark.browser

LONG_NAMES = [f"{'a_long_name_' * 4}{it}" for it in ("first", "second")]
NOTE = "A note that is as long as any may be. " * 5 + "It ends."
EUCHRE = {"game": "openspiel:euchre", "players": 4, "keys": {"teams": (0, 1, 0, 1)}}
COMPASS = ["North", "East", "South", "West"]


@pytest.fixture(scope="module", params=[chromium_tab, firefox_tab], ids=["chromium", "firefox"])
def tab(request, tmp_path_factory):
    with request.param(tmp_path_factory.mktemp("browser")) as tab:
        yield tab


def one_replay(folder, names, **keys):
    """Returns its page, with the rules and the stored game."""
    page = min(publish(folder, names, deals=1, **keys).glob("replays/*"))
    with read_run(folder / "run") as run:
        (record,) = (it for it in run.games() if record_id(it.deal, it.slot.rotation) == page.stem)
        return page, run.definition.rules(), record


def hands(tab):
    """The cards that each seat shows face up, as an export spells them."""
    faces = "seat => [...seat.querySelectorAll('.card:not(.back)')].map(it => it.ariaLabel)"
    return [list(map(spelled, hand)) for hand in tab.each(".seat-picture", faces)]


def spelled(label):
    rank, _, suit = label.partition(" of ")
    if suit:
        return rank + suit[0].upper()
    return "JK" if label == "joker" else label.removesuffix(", a joker")


@pytest.mark.parametrize(
    ("game", "options"), [(BUNNIES, {"target_score": 12}), (JOKERS, {"hand_size": 4})]
)
def test_a_replay_steps_to_its_stored_result(tmp_path, tab, game, options):
    page, rules, record = one_replay(tmp_path, ["a", "b"], game=game, options=options)
    tab.open(page)
    replay, outcome = Replay(rules, record), record.outcome
    for step in replay.steps():
        held = rules.game.reveal(replay.state)["hands"]
        assert hands(tab) == [list(map(str, hand)) for hand in held]
        assert tab.texts("#decision mark, #result") == [step.action]
        tab.press("ArrowRight")
    assert sorted(map(str.split, tab.texts("#result tbody tr")), key=lambda row: row[2]) == [
        [str(outcome.places[seat]), bot, str(seat), str(outcome.scores[seat])]
        for seat, bot in enumerate(record.bots)
    ]
    assert tab.texts(".tally > div") == [str(abs(score)) for score in outcome.scores]
    assert tab.text("#decision mark") == record.bots[outcome.places.index(1)]


def test_buttons_keys_and_the_slider_move_within_the_game_and_a_reload_stays(tmp_path, tab):
    page, _, record = one_replay(tmp_path, ["a", "b"])
    tab.open(page)
    last = len(record.outcome.actions)
    for act, what, position in [
        (tab.press, "ArrowLeft", 0),
        (tab.click, "#forward", 1),
        (tab.click, "#last", last),
        (tab.press, "ArrowRight", last),
        (tab.click, "#back", last - 1),
        (tab.click, "#first", 0),
        (tab.press, "End", last),
        (tab.press, "Home", 0),
    ]:
        act(what)
        assert tab.text("#position") == f"{position} / {last}"
    tab.click("#slider")
    middle = int(tab.text("#position").split()[0])
    assert abs(middle - last / 2) <= 1
    tab.press("ArrowLeft")
    tab.reload()
    assert tab.text("#position") == f"{middle - 1} / {last}"


def test_a_seats_view_shows_no_other_hand_and_no_other_choices(tmp_path, tab):
    tab.open(one_replay(tmp_path, ["a", "b", "c"], players=3)[0])
    first, second, _ = opened = hands(tab)
    tab.click("#viewpoints [value='1']")
    assert (hands(tab), tab.texts(".choice")) == ([[], second, []], [])
    tab.click("#viewpoints [value='3']")
    assert hands(tab) == opened
    tab.press("v")
    assert (hands(tab), len(tab.texts("mark.choice"))) == ([first, [], []], 1)


@needs_openspiel
@pytest.mark.parametrize("size", [PHONE, (1280, 950)])
def test_twelve_clicks_on_one_spot_are_twelve_steps(tmp_path, tab, size):
    tab.open(one_replay(tmp_path, LONG_NAMES, note=NOTE, **EUCHRE)[0], size)
    spot = tab.centre_of("#forward")
    for _ in range(12):
        tab.click_at(*spot)
    assert (tab.text("#position").split()[0], tab.centre_of("#forward")) == ("12", spot)


@needs_openspiel
def test_every_move_its_note_and_the_winner_are_in_sight_on_a_phone(tmp_path, tab):
    page, _, record = one_replay(tmp_path, LONG_NAMES, game="openspiel:goofspiel", note=NOTE)
    tab.open(page, PHONE)
    for _ in range(3):
        assert tab.texts("#decision .note") == [NOTE, NOTE]
        assert tab.in_sight("#decision :is(mark, .note bdi)") == [True] * 4
        tab.press("ArrowRight")
    tab.press("End")
    assert tab.texts("#decision mark") == [record.bots[record.outcome.places.index(1)]]
    assert tab.in_sight("#decision mark") == [True]
    tab.evaluate("() => new Promise(requestAnimationFrame).then(() => scrollTo(0, 9999))")
    assert tab.in_sight("#result tbody tr") == [True, True]


def test_only_the_choices_that_were_not_taken_scroll(tmp_path, tab):
    tab.open(one_replay(tmp_path, ["a", "b"], game=BUNNIES, options={"hand_size": 40})[0], PHONE)
    scrolls = "it => it.scrollHeight > it.clientHeight"
    assert tab.each("#commentary, #others p", scrolls) == [False, True]


@needs_openspiel
def test_teams_are_shown_as_teams_and_their_seats_by_the_compass(tmp_path, tab):
    page, rules, record = one_replay(tmp_path, ["a", "b"], **EUCHRE)
    tab.open(page, PHONE)
    assert tab.texts(".felt-seat header") == [
        f"{seat} {bot} {COMPASS[seat]} team {seat % 2}" for seat, bot in enumerate(record.bots)
    ]
    assert min(tab.each(".board", "it => parseFloat(getComputedStyle(it).fontSize)")) >= 12
    tab.press("End")
    winner = record.outcome.places.index(1)
    assert tab.text("#decision") == f"Game over. First place: {record.bots[winner]}"
    assert tab.texts("#result tbody tr") == [
        f"{place} {record.bots[it]} {it} · {COMPASS[it]} {it + 2} · {COMPASS[it + 2]} "
        f"{record.outcome.scores[it]:g}"
        for place, it in ((1, winner), (2, 1 - winner))
    ]
    *_, last = Replay(rules, record).steps()
    tab.click(f"#viewpoints [value='{(last.seat + 1) % 4}']")
    assert tab.text("#news") == f"{record.bots[last.seat]} ({COMPASS[last.seat]}): {last.action}"


def test_after_a_crash_every_move_of_the_seat_is_the_substitutes(tmp_path, tab):
    crash, options = {"cy": Failure(FaultKind.CRASH, "")}, {"hand_size": 5}
    page, _, record = one_replay(
        tmp_path, ["ann", "bob", "cy"], players=3, options=options, failures=crash
    )
    (fault,) = record.outcome.faults

    def told(view):
        tab.open(page, address=f"#step={fault.step + 1}&view={view}")
        lines = []
        for _ in range(6):
            lines += tab.texts("#news, #decision")
            tab.press("ArrowRight")
        return set(re.findall(r"(?:the \w+ \w+ )?\bcy\b", " ".join(lines)))

    assert told(3) == told(fault.seat) == {"the substitute for cy"}
    assert told((fault.seat + 1) % 3) == {"the seat of cy"}
    tab.press("End")
    assert "The substitute played on" in tab.text("#result")
    assert tab.text("#result code") == f"arena logs RUN cy --game {page.stem}"


@needs_openspiel
def test_the_end_comes_with_the_games_own_reason(tmp_path, tab):
    page, _, record = one_replay(tmp_path, ["a", "b"], game="openspiel:othello")
    tab.open(page, address="#step=999")
    board = tab.text("#centre .board").split()
    discs = f"Black has {board.count('x')} discs, and White has {board.count('o')}."
    assert tab.text("#decision .reason") == discs
    assert tab.text("#viewpoints [value='0']") == f"Black, x {record.bots[0]}"
