import asyncio
import gc
import os
import pickle
import signal
import tempfile
import threading
from concurrent.futures import ThreadPoolExecutor
from dataclasses import asdict
from pathlib import Path

import numpy as np
import psutil
import pytest

import arena
from tests.support import JOKERS, builtin, needs_linux, wait_for

PAIR = {"game": JOKERS, "deals": 2, "seed": 1, "bots": [builtin("random"), builtin("greedy")]}


@pytest.fixture(autouse=True)
def at_the_desk(desk, monkeypatch):
    monkeypatch.chdir(desk.path)
    monkeypatch.setenv("ARENA_CACHE", desk.env["ARENA_CACHE"])
    monkeypatch.setenv("TMPDIR", str(desk.temp))
    monkeypatch.setattr(tempfile, "tempdir", str(desk.temp))


def test_the_result_is_the_commands_json_also_inside_a_running_event_loop(desk, capsys):
    async def cell():
        return arena.run_tournament(desk.file(PAIR["bots"], clock=None).name, out="run")

    result, data = asyncio.run(cell()), desk.ranking()
    for key in ("game", "players", "games", "decisions", "seconds", "trueskill"):
        assert getattr(result, key) == data[key]
    for standing, row in zip(result, data["ranking"], strict=True):
        assert asdict(standing).items() <= (row | {"reason": None}).items()
    assert (
        asdict(result.head_to_head["greedy"]["random"]) == data["head_to_head"]["greedy"]["random"]
    )
    assert desk.read("ranking", "run").startswith(repr(result))
    assert result["Greedy"].bot == "greedy" and len(result) == 2
    with pytest.raises(KeyError, match="did you mean 'greedy'"):
        result["gredy"]
    assert pickle.loads(pickle.dumps(result)) == result
    assert capsys.readouterr().out == ""
    assert arena.run_tournament(PAIR, desk.path / "run").ranking == result.ranking
    with pytest.raises(arena.InputError, match="the tournament mapping differs from the run"):
        arena.run_tournament(PAIR | {"seed": 2}, "run")


@pytest.mark.slow
def test_a_mapping_takes_pythons_own_values_and_a_bot_can_be_replaced(desk):
    desk.bot("mine", before="print(os.environ['ARENA_PARAMS'])")

    def settings(**params):
        bots = ({"path": Path("mine"), "params": params}, builtin("random"))
        return PAIR | {"deals": np.int64(1), "concurrency": None, "bots": bots}

    arena.run_tournament(settings(a=np.float32(0.5), b=np.arange(2), c=np.True_, d=None), "run")
    assert set(desk.printed("mine")) == {'{"a":0.5,"b":[0,1],"c":true}'}
    arena.run_tournament(settings(a=1), "run", replace="mine")
    assert '{"a":1}' in desk.printed("mine")
    assert arena.run_tournament(settings(a=2), "run", fresh=True).games == 2


@pytest.mark.slow
def test_faults_and_warnings_are_logged_and_returned(desk, caplog):
    bots = [desk.bot("broken", before="sys.exit('100% broken')"), desk.bot("clumsy", "1 / 0")]
    result = arena.run_tournament(PAIR | {"deals": 1, "bots": [*bots, builtin("random")]})
    assert (result["broken"].status, result["clumsy"].status) == ("disqualified", "ok")
    assert result["broken"].reason in (text := "\n".join(result.warnings))
    assert "100% broken" in text and "ZeroDivisionError" in text
    assert caplog.messages == result.warnings


@pytest.mark.slow
def test_a_gauntlet_gives_shares_and_no_ranks():
    result = arena.run_tournament(
        PAIR | {"bots": [builtin("greedy"), builtin("random") | {"baseline": True}]}
    )
    assert [(it.bot, it.games, it.rank, it.rating) for it in result] == [("greedy", 4, None, None)]
    assert result.head_to_head["greedy"]["random"].games == 4 and "vs random" in repr(result)


@pytest.mark.slow
@needs_linux
def test_runs_in_threads_and_one_after_another_leave_nothing_behind(desk):
    def held():
        gc.collect()
        me, handlers = psutil.Process(), [signal.getsignal(it) for it in signal.Signals]
        state = (os.sched_getaffinity(0), dict(os.environ), os.listdir())  # noqa: PTH208
        return me.num_fds(), me.children(), threading.active_count(), handlers, state

    first = arena.run_tournament(PAIR)
    before = held()
    with ThreadPoolExecutor(2) as threads:
        results = list(threads.map(arena.run_tournament, [PAIR] * 4))
    assert all(result.ranking == first.ranking for result in results)
    wait_for(lambda: held() == before, seconds=10)
    desk.assert_nothing_left()


@pytest.mark.slow
@needs_linux
def test_an_interruption_stops_the_bots_and_leaves_a_run_to_resume(desk):
    def interrupt():
        wait_for(desk.stored_games)
        signal.pthread_kill(threading.main_thread().ident, signal.SIGINT)

    threading.Thread(target=interrupt).start()
    with pytest.raises(KeyboardInterrupt):
        arena.run_tournament(PAIR | {"deals": 20_000}, "run")
    desk.assert_nothing_left()
    assert 0 < desk.ranking()["missing"] < 40_000


def _holding_itself():
    params = {}
    params["again"] = params
    return params


@pytest.mark.parametrize(
    ("keys", "cause"),
    [
        ({"deal": 3}, "the tournament mapping: deal: unknown key; did you mean 'deals'"),
        ({"deals": 2.5}, "deals: expected a whole number"),
        ({"options": {1: 2}}, "options.1: a key must be text"),
        ({"options": {"decks": {1}}}, "options.decks: expected text, .*, got set"),
        ({"options": _holding_itself()}, "options: is nested deeper than the limit"),
        ({"seed": "\ud800"}, "seed: is not valid Unicode"),
        ({"seed": 10**5000}, "seed: has more than 100 digits"),
        ({"bots": [builtin("random") | {"params": {"x": np.nan}}]}, r"bots\[1\].params: x: "),
    ],
    ids=lambda it: it if isinstance(it, str) else "",
)
def test_a_mistake_in_a_mapping_is_an_input_error_that_names_the_key(keys, cause):
    with pytest.raises(arena.InputError, match=cause):
        arena.run_tournament(PAIR | keys)


def test_errors_have_the_type_of_the_commands_exit_code(desk, monkeypatch):
    with pytest.raises(arena.InputError, match=r"missing\.toml: no such file"):
        arena.run_tournament("missing.toml")
    with pytest.raises(arena.InputError, match="notes"):
        arena.run_tournament(PAIR, desk.write("notes", "") / "run")
    monkeypatch.setattr("arena.sandbox.availability.NATIVE", False)
    with pytest.raises(arena.HarnessError, match="there is no sandbox"):
        arena.run_tournament(PAIR | {"sandbox": "required"})
    assert all(hasattr(arena, name) for name in dir(arena)) and not hasattr(arena, "nothing")
