from collections import Counter
from math import inf
from random import Random

import pytest

from arena.games.bad_bunnies import rules as bunnies
from arena.games.good_joker_bad_joker import rules as jokers
from arena.games.registry import load_game
from arena.games.rules import default_rules
from arena.tools.review.decisions import Decision
from arena.tools.review.estimates import screen, sure_cost
from arena.tools.review.policy import Policy
from arena.tools.review.samples import Samples
from tests.support import BUNNIES, JOKERS


def positions(game_id, every):
    """Yields states of a random game, each with a twin that the seat could not tell from it."""
    game, rng = load_game(game_id), Random(1)
    state = default_rules(game_id, 3).start(b"deal")
    while state.seat is not None:
        if rng.random() < 1 / every:
            yield state, game.imagine(game.view(state, state.seat, len(state.events)), rng)
        state.apply(rng.choice(state.legal()))


@pytest.mark.parametrize("game_id", [BUNNIES, JOKERS])
def test_cards_that_the_seat_could_not_see_change_no_estimate(game_id):
    game, policy, compared = load_game(game_id), Policy(default_rules(game_id, 3)), 0
    for state, twin in positions(game_id, every=8):
        seat, legal = state.seat, tuple(state.legal())
        if len(legal) > 1:
            views = [game.packed_view(it, seat, len(it.events)) for it in (state, twin)]
            decisions = [Decision("game", 0, seat, it, legal, legal[0]) for it in views]
            first, second = screen(policy, decisions, 4, inf)[0]
            assert first == second
            compared += game.reveal(twin) != game.reveal(state)
    assert compared > 1


@pytest.mark.parametrize("game_id", [BUNNIES, JOKERS])
def test_the_recalled_events_keep_what_the_seat_knew_and_no_secret(game_id):
    game, differing = load_game(game_id), 0
    recall = game.simulation.recall
    for state, twin in positions(game_id, every=3):
        twin.events = recall(twin, state.events, Random(0))
        assert game.view(twin, state.seat, 0) == game.view(state, state.seat, 0)
        # Two pasts that differ only in their secrets are recalled alike.
        assert recall(twin, twin.events, Random(1)) == recall(twin, state.events, Random(1))
        differing += twin.events != state.events
    assert differing > 5


def hands_after(events):
    hands = []
    for event in events:
        match event:
            case bunnies.RoundStarted(hands=dealt) | jokers.Dealt(hands=dealt):
                hands = list(map(list, dealt))
            case bunnies.Played(seat, play):
                hands[seat].remove(play.card)
            case jokers.Drew(seat, card):
                hands[seat].append(card)
            case jokers.Laid(seat, card):
                hands[seat].remove(card)
            case jokers.BadJoker(seat, True):
                hands[seat].remove(52)
            case jokers.Threw(seat, cards):
                for card in cards:
                    hands[seat].remove(card)
    return list(map(Counter, hands))


@pytest.mark.parametrize("game_id", [BUNNIES, JOKERS])
def test_the_recalled_events_lead_to_the_sampled_hands(game_id):
    recall = load_game(game_id).simulation.recall
    for state, twin in positions(game_id, every=1):
        hands = twin.hands if game_id == JOKERS else map(twin.hand, range(3))
        assert hands_after(recall(twin, state.events, Random(0))) == list(map(Counter, hands))


def coin_flips(rng, edge=0.0):
    return Samples([[rng.random() < 0.5, rng.random() < 0.5 + edge] for _ in range(100)])


def test_among_many_moves_that_cost_nothing_one_is_seldom_called_sure():
    rng = Random(1)
    reviews = [[coin_flips(rng) for _ in range(15)] for _ in range(200)]
    wrong = {
        among: sum(any(sure_cost(it, among, (0, 1)) for it in review) for review in reviews)
        for among in (1, 15)
    }
    assert wrong[15] < 0.05 * len(reviews) < wrong[1]


def test_spoiled_samples_count_against_a_finding():
    samples = coin_flips(Random(1), edge=0.4)
    clean = sure_cost(samples, 1, (0, 1))
    samples.spoiled = 5
    wider = sure_cost(samples, 1, (0, 1))
    assert 0 < wider.low < clean.low < clean.cost < clean.high < wider.high
    samples.spoiled = 50
    assert sure_cost(samples, 1, (0, 1)) is None


def test_passing_into_a_certain_defeat_is_worth_nothing_however_small_the_pile():
    state, simulation = default_rules(BUNNIES).start(b"deal"), load_game(BUNNIES).simulation
    state.points = [59, 58]
    state.apply(state.legal()[0])
    assert simulation.play_on(state, "pass", 1, Random(0)) == 0
