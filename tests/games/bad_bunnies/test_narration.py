from arena.games.bad_bunnies.rules import Options
from tests.games.bad_bunnies.positions import GAME
from tests.games.playing import Stacked, play


def test_every_kind_of_event_is_told_and_then_where_the_seat_stands():
    chance = Stacked({"round 0": range(13), "round 1": range(13)})
    state = GAME.start(2, Options(hand_size=2, card_counts=(1,) * 13), chance)
    play(state, "1", "pass", "keep", "keep", "2 higher", "8 lower", "pass")
    assert GAME.narrate(GAME.view(state, 1, 0)) == [
        "round 1 starts",
        "the hand is 7 8",
        "seat 0 plays 1",
        "seat 1 passes",
        "seat 0 scores 1 point",
        "seat 0 keeps, seat 1 keeps",
        "round 2 starts",
        "the hand is 7 8",
        "seat 0 plays 2 higher",
        "seat 1 plays 8 lower",
        "seat 0 passes",
        "seat 1 scores 2 points",
        "hand 7; cards 1 1; scores 1 2",
    ]
