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
        ("[0 for _ in labels]", "illegal", "act returned 0, which is not one of"),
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


AUTO = 'serve(act, batch="auto")'
SEARCH = """
if {thinks}:
    began = time.perf_counter()
    while turn.move_time_left > 0.01:
        pass
    turn.note(time.perf_counter() - began)
"""


@pytest.mark.clock
@pytest.mark.parametrize(("thinks", "deals"), [("True", 2), ("turn.rng.random() < 0.02", 100)])
def test_a_search_gets_its_time_in_automatic_batches_and_never_faults(desk, thinks, deals):
    bots = [desk.bot("mine", SEARCH.format(thinks=thinks), serve=AUTO), builtin("greedy")]
    desk.play(bots, deals=deals, clock={"move_ms": 60, "reserve_ms": 200})
    steps = [step for game in desk.export("run", "--steps") for step in game["steps"]]
    seconds = [float(step["note"]) for step in steps if "note" in step]
    assert (desk.faults(), len(seconds) > 20) == ([], True)
    assert sum(it < 0.03 for it in seconds) <= (0 if thinks == "True" else 3)


@pytest.mark.clock
def test_a_cheap_bot_is_batched_unless_it_prints_and_plays_the_same_games(desk):
    counting = (
        "from arena.sdk import serve_batch\ndef all_of(turns):\n    {}\n    return map(act, turns)"
    )
    random = "return turn.rng.choice(turn.legal)"
    sizes = {}
    for out, body in {"quiet": "", "loud": "print('here'); "}.items():
        before = counting.format(f"{body}turns[0].note(len(turns))")
        bot = desk.bot("mine", random, before, 'serve_batch(all_of, batch="auto")')
        desk.play([bot, builtin("greedy")], deals=100, out=out, concurrency=3)
        steps = [step for game in desk.export(out, "--steps") for step in game["steps"]]
        sizes[out] = sorted(int(step["note"]) for step in steps if "note" in step)
    assert (sizes["quiet"][-1] > 8, sizes["loud"][-1]) == (True, 1)
    assert desk.export("quiet") == desk.export("loud")
