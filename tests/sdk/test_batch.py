import pytest

from arena.sdk import serve_batch
from tests.support import builtin, by_bot

WHOLE = """
from arena.sdk import serve_batch

def act_on_all(turns):
    print("turns", len(turns))
    labels = [turn.rng.choice(turn.legal) for turn in turns]
    return {answer}

def over(result):
    print("place", result.places[result.seat])
"""


def whole(desk, answer="labels", batch=4):
    serve = f"serve_batch(act_on_all, batch={batch}, game_over=over)"
    return desk.bot("mine", before=WHOLE.format(answer=answer), serve=serve)


@pytest.mark.slow
def test_a_bot_that_takes_whole_batches_plays_the_games_that_it_would_turn_by_turn(desk):
    rival = desk.bot("rival", serve="serve(act, batch=8)")
    desk.play([builtin("random", "mine"), rival], deals=6, out="single")
    desk.play([whole(desk), rival], deals=6)
    assert desk.export("run", "--steps") == desk.export("single", "--steps")
    printed = [line.split() for line in desk.printed("mine")]
    assert 1 < max(int(count) for word, count in printed if word == "turns") <= 4
    assert ["turns", "0"] not in printed
    places = [str(game["places"][game["bots"].index("mine")]) for game in desk.export()]
    assert sorted(place for word, place in printed if word == "place") == sorted(places)


@pytest.mark.slow
@pytest.mark.parametrize(
    ("answer", "kind", "cause"),
    [
        ("labels[1:]", "crash", "one label for each turn: 1, not 0"),
        ("labels + labels", "crash", "one label for each turn: 1, not 2"),
        ("labels[0]", "crash", "a list with one label for each turn, not '"),
        ("None", "crash", "a list with one label for each turn, not None"),
        ("[0 for _ in labels]", "illegal", "return one of turn.legal"),
    ],
)
def test_a_wrong_answer_to_a_batch_is_a_fault_that_says_so(desk, answer, kind, cause):
    ranking = desk.play([whole(desk, answer), builtin("random")])
    assert by_bot(ranking)["random"]["faults"] == 0
    faults = desk.faults()
    assert faults and all(it["kind"] == kind and cause in it["reason"] for it in faults)


def test_a_batch_is_for_a_function():
    with pytest.raises(TypeError, match="function from a list of turns"):
        serve_batch(dict)
