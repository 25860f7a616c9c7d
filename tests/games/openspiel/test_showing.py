"""What replays say of OpenSpiel's games, checked against OpenSpiel itself."""

import re
from random import Random

import pytest

from arena.games import Chance
from arena.games.openspiel.public_moves import ALWAYS, SOMETIMES
from arena.games.openspiel.seat_names import SEAT_NAMES
from arena.games.rules import default_rules

MARKED = {name for name, seats in SEAT_NAMES.items() if len(seats[0].split()[-1]) == 1}
SLOW_TO_MARK = {"cursor_go", "dots_and_boxes", "maedn"}
ALWAYS_TAKING = ("clobber", "othello")


def start(name, deal=b"deal", players=None):
    rules = default_rules(f"openspiel:{name}", players)
    return rules, rules.start_with(Chance(deal))


def after(state, label):
    twin = state.copy()
    twin.apply(label)
    return twin


def played(name, labels):
    rules, state = start(name)
    for label in labels.split():
        state.apply(label)
    return rules.game, state


def squares(rules, state):
    """For each seat, where the board shows the mark that it is named after."""
    lines = re.sub(r"\x1b\[\d+m", "", rules.game.reveal(state)["state"]).splitlines()
    board = "".join(it for it in lines if ":" not in it and "=" not in it and len(it) > 1)
    names = rules.game.seat_names(rules.players, rules.options)
    return [{at for at, it in enumerate(board) if it == name[-1]} for name in names]


@pytest.mark.parametrize("name", sorted(MARKED - SLOW_TO_MARK - {*ALWAYS_TAKING, "phantom_go"}))
def test_a_seat_moves_the_mark_that_it_is_named_after(name):
    (rules, state), moved, rng = start(name), set(), Random(0)
    for _ in range(8):
        if (seat := state.seat) is None:
            break
        before, shortest = squares(rules, state), min(map(len, state.legal()))
        state.apply(rng.choice([it for it in state.legal() if len(it) == shortest]))
        changed = [at for at, it in enumerate(squares(rules, state)) if it != before[at]]
        moved |= {(seat, *changed)} if len(changed) == 1 else set()
    assert moved == {(0, 0), (1, 1)}


@pytest.mark.parametrize("name", ALWAYS_TAKING)
def test_the_first_move_takes_a_mark_of_the_second_seat(name):
    rules, state = start(name)
    before = squares(rules, state)[1]
    state.apply(state.legal()[0])
    assert len(squares(rules, state)[1]) == len(before) - 1


@pytest.mark.parametrize("name", ["bridge", "euchre", "hearts", "spades"])
def test_the_first_seat_holds_the_hand_that_is_printed_in_the_north(name):
    rules, state = start(name, players=4)
    lines = rules.game.reveal(state)["state"].splitlines()
    north = [it.strip() for it in lines if it.startswith(" " * 8) and it.strip()][:4]
    own = rules.game.view(state, 0, 0).text
    assert rules.game.seat_names(4, rules.options)[0] == "North"
    assert len(north) == 4 and all(suit in own for suit in north)


@pytest.mark.parametrize("name", [*ALWAYS, *SOMETIMES])
def test_every_seat_can_tell_a_public_move_from_any_other(name):
    rng, compared = Random(1), 0
    for deal in b"ab" if name in ALWAYS else b"abcd":
        rules, state = start(name, bytes([deal]))
        for _ in range(3 if name.startswith("bridge") else 30):
            if state.seat is None:
                break
            legal = state.legal()
            if len(legal) > 1 and rules.game.is_move_public(state):
                one, other = (after(state, it) for it in rng.sample(legal, 2))
                compared += 1
                for seat in range(rules.players):
                    assert rules.game.view(one, seat, 0) != rules.game.view(other, seat, 0)
            state.apply(rng.choice(legal))
    assert compared


def test_a_game_that_is_not_listed_keeps_its_moves_secret():
    rules, state = start("phantom_ttt")
    assert not rules.game.is_move_public(state)


STALEMATE = "e3 a5 Qh5 Ra6 Qxa5 h5 h4 Rah6 Qxc7 f6 Qxd7+ Kf7 Qxb7 Qd3 Qxb8 Qh7 Qxc8 Kg6 Qe6"


@pytest.mark.parametrize(
    ("labels", "reason"),
    [
        ("f3 e5 g4 Qh4#", "Checkmate."),
        ("Nf3 Nf6 Ng1 Ng8 " * 2, "The same position has come up three times."),
        (STALEMATE, "Stalemate"),
    ],
)
def test_chess_says_why_it_has_ended(labels, reason):
    game, state = played("chess", labels)
    assert state.seat is None
    assert game.end_reason(state).startswith(reason)


def test_the_reasons_for_random_draws_at_chess_are_those_of_another_library():
    import chess

    said = set()
    for seed in range(8):
        (rules, state), board, rng = start("chess"), chess.Board(), Random(seed)
        while state.seat is not None:
            state.apply(label := rng.choice(state.legal()))
            board.push_san(label)
        word = rules.game.end_reason(state).split()[0].rstrip(".:")
        holds = {
            "Checkmate": board.is_checkmate(),
            "Stalemate": board.is_stalemate(),
            "Fifty": board.is_fifty_moves(),
            "Neither": board.is_insufficient_material(),
            "The": board.is_repetition(),
        }
        assert holds[word]
        said.add(word)
    assert said >= {"Fifty", "Neither"}
