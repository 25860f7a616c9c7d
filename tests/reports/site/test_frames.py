import pytest

from arena.games.registry import load_game
from arena.referee.replay import Replay
from arena.reports.site.frames import frames_of
from arena.store.reader import read_run
from tests.reports.site.runs import report_of, store_run
from tests.support import BUNNIES, JOKERS, needs_openspiel

TABLES = [(game, players) for game in (BUNNIES, JOKERS) for players in load_game(game).seats]
SHORT = {BUNNIES: {"target_score": 12}, JOKERS: {"hand_size": 4}}


def one_game(folder, game, players):
    names = list("abcdefg"[:players])
    store_run(
        folder, names, game=game, players=players, deals=1, options=SHORT[game],
        skip=lambda slot: slot.rotation > 0,
    )  # fmt: skip
    with read_run(folder) as run:
        return run.definition.rules(), next(run.games())


def revealed(rules, record):
    replay = Replay(rules, record)
    return [
        *(rules.game.reveal(replay.state) for _ in replay.steps()),
        rules.game.reveal(replay.state),
    ]


def text_of(shapes, at):
    shape = shapes[at]
    return shape if isinstance(shape, str) else "".join(text_of(shapes, it) for it in shape[2:])


def cards_in(shapes, at):
    """As an export spells them, with None for a card that lies face down."""
    if isinstance(shapes[at], str):
        return []
    style, _, *parts = shapes[at]
    styles = shapes[style].split()
    if "card" not in styles:
        return [card for part in parts for card in cards_in(shapes, part)]
    face = text_of(shapes, at)
    if suits := {"clubs", "diamonds", "hearts", "spades"}.intersection(styles):
        face = face.replace("10", "T") + suits.pop()[0].upper()
    return [face or None]


@pytest.mark.parametrize(("game", "players"), TABLES)
def test_a_seat_sees_its_own_cards_and_the_open_view_sees_all(tmp_path, game, players):
    rules, record = one_game(tmp_path, game, players)
    frames = frames_of(rules, record)
    assert len(frames["views"]) == players + 1
    for viewer, view in enumerate(frames["views"]):
        for (_, _, *seats), state in zip(view, revealed(rules, record), strict=True):
            assert [cards_in(frames["shapes"], it) for it in seats] == [
                hand if viewer in (seat, players) else [None] * len(hand)
                for seat, hand in enumerate(state["hands"])
            ]


def test_the_centre_shows_the_game_card(tmp_path):
    rules, record = one_game(tmp_path, JOKERS, 2)
    frames = frames_of(rules, record)
    shown = [cards_in(frames["shapes"], frame[1])[1] for frame in frames["views"][-1]]
    assert shown == [state["game_card"] for state in revealed(rules, record)]


def test_a_seat_does_not_hear_a_choice_that_is_still_secret(tmp_path):
    frames = frames_of(*one_game(tmp_path, BUNNIES, 3))
    shapes, steps = frames["shapes"], [move for [move] in frames["steps"]]
    at = next(at for at, step in enumerate(steps) if shapes[step["legal"][0]] == "keep")
    *private, public = (shapes[view[at + 1][0]] for view in frames["views"])
    assert (private.pop(steps[at]["seat"]), private) == (public, ["", ""])
    assert public in {f"seat {steps[at]['seat']}: {choice}" for choice in ("keep", "ditch")}


def test_a_game_without_a_drawing_is_shown_in_words(tmp_path, monkeypatch):
    monkeypatch.setattr(load_game(JOKERS), "drawing", None)
    rules, record = one_game(tmp_path, JOKERS, 2)
    frames = frames_of(rules, record)
    own, other = revealed(rules, record)[0]["hands"]
    seen, _, opened = (
        " ".join(text_of(frames["shapes"], it) for it in view[0]) for view in frames["views"]
    )
    assert all(card in seen for card in own)
    assert not any(card in seen for card in set(other) - set(own))
    assert all(f'"{card}"' in opened for card in own + other)


@needs_openspiel
def test_a_board_loses_the_codes_that_colour_it_for_a_terminal(tmp_path):
    store_run(tmp_path, ["a", "b"], game="openspiel:twixt", deals=1)
    frames = report_of(tmp_path).replays[0].frames
    for view in frames["views"]:
        board = text_of(frames["shapes"], view[0][1])
        assert "a  b  c  d  e" in board and "\x1b" not in board
