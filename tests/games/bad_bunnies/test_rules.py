from collections import Counter

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from arena.games.bad_bunnies.rules import HandsChosen, Options, Phase, RoundStarted
from tests.games.bad_bunnies.positions import GAME, table
from tests.games.playing import Stacked, play, random_steps, start

ONE_OF_EACH = (1,) * 13


def test_seat_zero_opens_the_first_round_and_cannot_pass():
    state = start(GAME, 4)
    assert state.seat == 0
    assert "pass" not in state.legal()


def test_the_scorer_opens_the_next_round():
    state = play(table("4 5", "6 8"), "4 higher", "6 higher", "pass", "keep", "keep")
    assert (state.round, state.seat, state.scores()) == (1, 1, (0, 2))
    assert "pass" not in state.legal()


def test_a_seven_breaks_a_double():
    state = play(table("7 9", "3 9", top="9 double"), "7 lower")
    assert state.legal() == ["3 higher", "3 lower", "pass"]


@pytest.mark.parametrize(
    ("top", "legal"),
    [("9 lower", ["3 higher", "3 lower", "9 double", "pass"]), ("9 double", ["9 double", "pass"])],
)
def test_a_call_or_a_double_stands_after_a_pass(top, legal):
    assert play(table("9", "3 9 12", "5", top=top), "pass").legal() == legal


def test_a_seat_that_passed_keeps_its_cards_and_is_skipped():
    state = play(table("10 11", "10 13", "12 13", top="9 higher"), "pass", "10 higher", "12 higher")
    assert (state.seat, state.hand(0)) == (1, [10, 11])


def test_a_seat_without_cards_stays_in_the_round_and_is_skipped():
    state = play(table("4", "5 6 8"), "4 higher", "5 higher")
    assert (state.phase, state.seat) == (Phase.PLAY, 1)
    assert "6 higher" in state.legal()


def test_the_top_card_scores_even_if_its_player_then_passes():
    state = play(table("4", "5 6"), "4 higher", "5 higher", "pass")
    assert state.scores() == (0, 2)


def test_the_round_ends_when_only_one_seat_has_not_passed():
    state = play(table("4 9", "5 9", "6 9"), "4 higher", "5 higher", "pass")
    assert state.scores() == (0, 0, 0)
    assert play(state, "pass").scores() == (0, 2, 0)


def test_the_round_ends_when_no_seat_that_is_in_holds_a_card():
    state = play(table("4", "9", "5"), "4 higher", "pass", "5 higher")
    assert state.scores() == (0, 0, 2)


@pytest.mark.parametrize("joker", ["1", "7"])
def test_no_joker_to_finish_counts_only_the_seats_still_in(joker):
    state = play(table("4", "5 6", joker), "4 higher", "pass")
    assert list(state.legal()) == ["pass"]


def test_a_joker_that_is_not_the_last_card_may_be_played_against_empty_hands():
    assert "7 lower" in table("7 7", "", top="9 lower").legal()


def test_a_last_card_that_is_no_joker_may_finish():
    assert play(table("4", "", top="9 lower"), "4 lower").scores() == (2, 0)


def test_a_joker_may_finish_on_a_seven():
    assert play(table("1", "", top="7 lower"), "1").scores() == (2, 0)


def test_a_last_joker_stands_if_a_rival_could_answer_and_passes():
    assert play(table("7", "5", top="9 lower"), "7 lower", "pass").scores() == (2, 0)


@pytest.mark.parametrize(("target", "over"), [(1, True), (2, True), (3, False)])
def test_the_game_ends_at_the_target_score_or_past_it(target, over):
    state = play(table("4 5", "6 8", target_score=target), "4 higher", "6 higher", "pass")
    assert (state.seat is None) == over


def test_equal_points_share_a_place():
    state = table("4", "5", "6", "8")
    state.points = [10, 60, 10, 3]
    assert list(state.places()) == [2, 1, 2, 4]


def test_only_seats_with_cards_choose_to_keep_or_ditch():
    state = play(table("4", "5 6", "8 9"), "4 higher", "pass", "pass")
    assert (state.seat, list(state.legal())) == (1, ["keep", "ditch"])
    assert HandsChosen(kept=(2,), ditched=(1,)) in play(state, "ditch", "keep").events


def test_no_seat_learns_a_choice_before_it_has_made_its_own():
    kept, ditched = (play(table("4 5", "6"), "4 higher", "pass", it) for it in ("keep", "ditch"))
    assert GAME.view(kept, 1, 0) == GAME.view(ditched, 1, 0)


@pytest.mark.parametrize("hand_size", [1, 7, 30])
def test_every_round_starts_with_full_hands(hand_size):
    state = start(GAME, 3, hand_size=hand_size)
    list(random_steps(state))
    rounds = [event for event in state.events if isinstance(event, RoundStarted)]
    assert {len(hand) for started in rounds for hand in started.hands} == {hand_size}


def second_round(order, *choices):
    """After seat 0, dealt 1 2 3, has played its 1 and seat 1, dealt 7 8 9, has passed."""
    chance = Stacked({"round 0": range(13), "round 1": [value - 1 for value in order]})
    state = GAME.start(2, Options(hand_size=3, card_counts=ONE_OF_EACH), chance)
    assert [state.hand(0), state.hand(1)] == [[1, 2, 3], [7, 8, 9]]
    play(state, "1", "pass", *choices)
    return [state.hand(0), state.hand(1)]


def test_each_seat_draws_from_its_own_lane_whatever_the_other_keeps():
    order = [13, 12, 11, 10, 9, 8, 1, 4, 5, 6, 7, 2, 3]
    assert second_round(order, "keep", "ditch") == [[2, 3, 13], [1, 4, 5]]
    assert second_round(order, "ditch", "ditch") == [[11, 12, 13], [1, 4, 5]]


def test_a_lane_skips_kept_cards_and_holds_ditched_and_played_ones():
    order = [7, 2, 8, 1, 13, 12, 11, 10, 9, 6, 5, 4, 3]
    assert second_round(order, "ditch", "keep") == [[1, 2, 13], [7, 8, 9]]


def test_a_seat_whose_lane_runs_dry_draws_last_from_the_undrawn_cards():
    chance = Stacked({"round 0": range(13), "round 1": [6, 7, 8, 9, 10, 0, 1, 2, 3, 4, 5, 11, 12]})
    state = GAME.start(2, Options(hand_size=5, card_counts=ONE_OF_EACH), chance)
    play(state, "1", "7 lower", "pass", "ditch", "keep")
    # Seat 0's lane has only the 7 and the 1 to give. Seat 1 takes the 2 from its own lane first.
    assert [state.hand(0), state.hand(1)] == [[1, 3, 4, 5, 7], [2, 8, 9, 10, 11]]


def test_playing_a_value_spends_the_lowest_id_held():
    state = table("4 4 4", "5")
    ids = list(state.held[0])
    assert play(state, "4 lower").held[0] == ids[1:]


@pytest.mark.parametrize("players", [2, 3, 6])
def test_every_seat_draws_each_value_equally_often(players):
    """With six 7s kept, skipping by value would starve the first lane of 7s."""
    state = table(*["7"] * (players - 1), "7 7 7 7 7 7")
    kept = [list(held) for held in state.held]
    drawn = [Counter() for _ in kept]
    for state.round in range(2500):
        state.held = [list(held) for held in kept]
        state.start_round()
        for seat, counts in enumerate(drawn):
            counts.update(state.pack[it] for it in state.held[seat] if it not in kept[seat])
    stock = Counter(state.pack) - Counter({7: players + 5})
    for counts in drawn:
        expected = {value: counts.total() * stock[value] / stock.total() for value in stock}
        chi_square = sum((counts[value] - it) ** 2 / it for value, it in expected.items())
        assert chi_square < 32.9  # exceeded once in 1,000 times at 12 degrees of freedom


@settings(derandomize=True, database=None, deadline=None, max_examples=40)
@given(st.sampled_from(GAME.seats), st.integers(1, 4), st.integers(2, 5), st.integers(0, 999))
def test_no_card_is_in_two_places_and_each_card_played_is_a_point(players, size, copies, seed):
    state = start(GAME, players, seed, hand_size=size, card_counts=(copies,) * 13, target_score=15)
    played = 0
    for label in random_steps(state, seed):
        played += label[0].isdigit()
        ids = [card_id for held in state.held for card_id in held]
        values = Counter([*(state.pack[card_id] for card_id in ids), *state.pile])
        assert len(set(ids)) == len(ids)
        assert values.total() == players * size
        assert max(values.values()) <= copies
    assert sum(state.scores()) == played
