"""Where OpenSpiel gives a wrong result, gives a secret away, or does not say what matters."""

from dataclasses import replace
from random import Random

import pytest

from arena.games import Chance
from arena.games.guards.errors import GameError
from arena.games.openspiel.repairs import REPAIRED
from arena.games.rules import default_rules
from tests.games.openspiel.test_game import rules_of
from tests.support import builtin, by_bot


def unchecked(name, players=2, **options):
    """Skips the child process that tries unusual options."""
    return replace(default_rules(f"openspiel:{name}"), players=players, options=options)


def quoridor(players, size, **options):
    return replace(
        unchecked("quoridor", players),
        options={"players": players, "board_size": size, "wall_count": 0, REPAIRED: True} | options,
    )


def rank_or_file(label, seat):
    """How far a square lies from where the seat's pawn begins, on a board of seven."""
    file, rank = ord(label[0]) - ord("a"), int(label[1]) - 1
    return [6 - rank, rank, file, 6 - file][seat]


@pytest.mark.parametrize(("players", "walker"), [(n, it) for n in (2, 3, 4) for it in range(n)])
def test_the_seat_that_walks_to_its_goal_wins_at_quoridor(players, walker):
    state = quoridor(players, 7).start(b"")
    while (seat := state.seat) is not None:
        pick = max if seat == walker else min
        state.apply(pick(state.legal(), key=lambda it: rank_or_file(it, seat)))
    assert state.places() == [1 if it == walker else 2 for it in range(players)]


@pytest.mark.slow
def test_only_quoridor_at_more_than_two_seats_stores_that_it_is_repaired():
    assert REPAIRED not in rules_of("quoridor").options
    rules = rules_of("quoridor", "players = 3")
    assert rules.options[REPAIRED] and rules.game.settle(3, rules.options) == rules.options


def test_a_quoridor_pawn_without_a_move_breaks_the_game_before_openspiel_misplaces_it():
    rules, causes = quoridor(4, 3, wall_count=2), set()
    for seed in range(100):
        state, rng = rules.start(b""), Random(seed)
        try:
            while state.seat is not None:
                state.apply(rng.choice(state.legal()))
        except GameError as error:
            causes.add(error.cause)
    assert causes == {"broke in apply(): OpenSpiel cannot pass for a pawn that has no move"}


def test_a_deal_of_dou_dizhu_in_which_nobody_bids_can_be_shown():
    rules = default_rules("openspiel:dou_dizhu")
    state = rules.start(b"")
    for _ in range(3):
        state.apply("Pass")
    assert rules.game.reveal(state) == {"state": "All three have passed."}


def view_after(name, *labels):
    rules = default_rules(f"openspiel:{name}")
    state = rules.start_with(Chance(b""))
    for label in labels:
        state.apply(state.legal()[0] if label is None else label)
    return rules.game.view(state, state.seat, 0), state.legal()


@pytest.mark.parametrize(
    ("name", "one", "other"),
    [
        ("kriegspiel", ["a2a3"], ["g1f3"]),
        ("dark_chess", ["a3"], ["Nf3"]),
        ("rbc", [None, "a2a3"], [None, "g1f3"]),
        (
            "kriegspiel",
            ["g1f3", "g8f6", "b1c3", "f6g8", "c3b1"],
            ["g1f3", "g8f6", "b1c3", "f6g8", "a1b1"],
        ),
        ("dark_chess", ["Nf3", "Nf6", "Nc3", "Ng8", "Nb1"], ["Nf3", "Nf6", "Nc3", "Ng8", "Rb1"]),
    ],
)
def test_no_counter_tells_a_seat_which_hidden_move_its_rival_made(name, one, other):
    assert view_after(name, *one) == view_after(name, *other)


def test_the_rest_of_a_masked_view_is_openspiels():
    view, _ = view_after("dark_chess", "Nf3")
    rules = default_rules("openspiel:dark_chess")
    (state := rules.start(b"")).apply("Nf3")
    own = state.own.inner.observation_tensor(state.seat)
    assert sum(ours != theirs for ours, theirs in zip(view.numbers, own, strict=True)) == 2
    assert view.text.endswith(" b kq - 0 1")


@pytest.mark.parametrize(
    ("name", "options", "objective"),
    [
        *((it, {}, "place") for it in ("chess", "tic_tac_toe", "backgammon", "maedn", "go_fish")),
        *((it, {}, "score") for it in ("kuhn_poker", "hearts", "skat", "matrix_pd", "hanabi")),
        ("backgammon", {"scoring_type": "full_scoring"}, "score"),
        ("goofspiel", {}, "place"),
        ("goofspiel", {"returns_type": "total_points"}, "score"),
    ],
)
def test_scores_decide_where_returns_are_more_than_win_draw_and_loss(name, options, objective):
    assert unchecked(name, **options).usual_objective == objective


@pytest.mark.slow
def test_go_fish_that_nobody_ends_is_a_draw_at_its_declared_length(desk):
    bots = [desk.bot(name) for name in "abc"]
    keys = {"options": {"ranks": 7}, "concurrency": 1, "deals": 2}
    ranking = desk.play(bots, game="openspiel:go_fish", players=3, **keys)
    assert (ranking["games"], ranking["missing"]) == (6, 0)
    drawn = [it for it in desk.export("run", "--steps") if it.get("cut_off")]
    assert {(len(it["steps"]), *it["places"]) for it in drawn} == {(840, 1, 1, 1)}
    assert "had not ended after 840 steps" in desk.read("replay", "run", drawn[0]["id"])
    desk.read("verify", "run")


@pytest.mark.slow
def test_a_run_of_small_quoridor_goes_on_without_its_broken_deals(desk):
    bots = [builtin("random", name) for name in "abcd"]
    keys = {"game": "openspiel:quoridor", "players": 4, "deals": 30, "seed": 2, "concurrency": 3}
    keys["options"] = {"board_size": 3, "wall_count": 2}
    ranking = desk.play(bots, **keys)
    left_out = desk.stderr.count("a deal is left out, as the rules broke")
    assert left_out and (ranking["games"], ranking["missing"]) == (4 * (30 - left_out), 0)
    assert not any(row["faults"] for row in by_bot(ranking).values())
    assert desk.play(bots, **keys)["games"] == ranking["games"]
    assert "as the rules broke: deal" not in desk.stderr
    desk.read("verify", "run")
