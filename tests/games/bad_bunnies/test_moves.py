import pytest

from tests.games.bad_bunnies.positions import table


@pytest.mark.parametrize(
    ("hand", "top", "rival", "legal"),
    [
        ("1 4 9", None, "5", "1, 4 higher, 4 lower, 9 higher, 9 lower"),
        (
            "1 4 7 9 12",
            "9 higher",
            "5",
            "1, 7 higher, 7 lower, 9 double, 12 higher, 12 lower, pass",
        ),
        ("1 4 7 9 12", "9 double", "5", "7 higher, 7 lower, 9 double, pass"),
        ("1 4", "1", "5", "1 double, 4 higher, 4 lower, pass"),
        ("1 4 7", "1 double", "5", "1 double, 7 higher, 7 lower, pass"),
        ("7", "9 lower", "", "pass"),
        ("7", "1", "", "7 higher, 7 lower, pass"),
        ("7", "9 lower", "5", "7 higher, 7 lower, pass"),
    ],
)
def test_the_worked_cases_have_their_legal_labels(hand, top, rival, legal):
    assert ", ".join(table(hand, rival, top=top).legal()) == legal


def test_a_lower_call_allows_only_lower_values():
    assert table("8 10", "5", top="9 lower").legal() == ["8 higher", "8 lower", "pass"]


def test_a_seven_on_a_seven_is_no_double():
    assert table("6 7", "5", top="7 higher").legal() == ["7 higher", "7 lower", "pass"]


def test_a_call_that_only_a_double_or_a_joker_can_answer_is_legal():
    assert table("2 13", "5").legal() == ["2 higher", "2 lower", "13 higher", "13 lower"]
    answers = table("1 7 12 13", "5", top="13 higher").legal()
    assert answers == ["1", "7 higher", "7 lower", "13 double", "pass"]


def test_copies_of_a_value_give_each_label_once():
    assert table("4 4 4", "5").legal() == ["4 higher", "4 lower"]
