"""Bots that wait on a provider, which here is a stand-in on loopback."""

import json
import signal
import sqlite3
from contextlib import closing

import psutil
import pytest

from arena.model.keys import chance_seed, derive_number
from arena.schedules.seating import record_id
from arena.store.reader import read_run
from benchmarks.provider import serving
from tests.games.plugins import install_template
from tests.support import BUNNIES, builtin, by_bot, needs_linux, needs_sandbox, wait_for
from tests.transports.bots import shell_bot

pytestmark = needs_linux
slow = pytest.mark.slow
KEY = "sk-0123456789abcdef"
PLAY = ("tournament", "t.toml", "--out", "run")
ASKING = """
import json, urllib.request
from arena.sdk import Unavailable, read_params
params = read_params()
def ask(turn):
    body = {"model": params["model"], "messages": [{"content": turn.text}]}
    headers = {"Authorization": os.environ.get("API_KEY", "")}
    request = urllib.request.Request(params["url"], json.dumps(body).encode(), headers)
    try:
        reply = json.load(urllib.request.urlopen(request))
    except urllib.error.HTTPError as error:
        raise Unavailable(f"HTTP {error.code} for {headers}")
    turn.usage(input_tokens=100, output_tokens=10, cost=0.01)
    return reply["choices"][0]["message"]["content"].rpartition("** ")[2]
"""


@pytest.fixture
def provider(desk):
    desk.env["API_KEY"] = KEY
    with serving((0.03, 0.06)) as provider:
        yield provider


def agent(desk, provider, name, in_flight=4, act="", **keys):
    bot = desk.bot(name, f"{act}\nreturn ask(turn)", ASKING)
    bot |= {"params": {"model": name, "url": provider.url}, "network": True, "secrets": ["API_KEY"]}
    return bot | ({"in_flight": in_flight} if in_flight else {}) | keys


def requests_kept(ranking):
    return sum(it["input_tokens"] or 0 for it in by_bot(ranking).values()) // 100


@pytest.mark.slow
def test_an_agent_has_its_turns_in_flight_and_its_usage_is_summed(desk, provider):
    provider.seconds = (0.1, 0.2)
    rows = by_bot(desk.play([agent(desk, provider, "a"), builtin("greedy")], deals=3))
    asked = provider.asked.total()
    assert (provider.most_in_flight, provider.keys, desk.faults()) == ({"a": 4}, {KEY}, [])
    assert (rows["a"]["input_tokens"], rows["a"]["output_tokens"]) == (100 * asked, 10 * asked)
    assert rows["a"]["cost"] == pytest.approx(asked / 100) and rows["greedy"]["cost"] is None
    assert f"{100 * asked:,}" in desk.read("ranking", "run")
    assert "input_tokens" in desk.read("ranking", "run", "--format", "csv")
    desk.read("report", "run", "--out", str(desk.path / "site"))
    assert f"{100 * asked:,} tokens in" in (desk.path / "site/index.html").read_text()
    desk.read("verify", "run")
    desk.assert_nothing_left()


@slow
@pytest.mark.parametrize(
    "keys", [{}, {"top": 1, "deals": 2}, {"players": 3}], ids=["round-robin", "race", "three"]
)
def test_a_typed_seed_gives_the_same_games_at_any_in_flight(desk, provider, keys):
    provider.seconds, games = (0, 0.01), []
    for in_flight in (None, 5):
        bots = [agent(desk, provider, it, in_flight) for it in "ab"]
        bots += [builtin("random"), shell_bot(desk, "lines")]
        desk.play(bots, out=f"run {in_flight}", **{"deals": 1, "concurrency": 3, **keys})
        games.append(desk.export(f"run {in_flight}", "--steps"))
    assert games[0] == games[1] and not any(it["faults"] for it in games[0])


@slow
def test_no_process_meets_a_deal_twice(desk, provider):
    noting = "turn.note(os.environ['ARENA_PROCESS'])"
    rival = desk.bot("rival", noting, serve="serve(act, batch='auto')")
    desk.play([agent(desk, provider, "a", 8, noting), rival], deals=4)
    met = {
        (step["note"], game["deal"], game["rotation"])
        for game in desk.export("run", "--steps")
        for step in game["steps"]
        if "note" in step
    }
    assert len({it[:2] for it in met}) == len(met) == 16 and len({it[0] for it in met}) == 4


@slow
def test_compare_takes_its_agents_access_from_the_file(desk, provider):
    desk.file([agent(desk, provider, "a"), builtin("greedy")])
    result = desk.arena("compare", "greedy", "a", "--tournament", "t.toml", "--margin", "0.3")
    assert "better" in result.stdout and provider.most_in_flight["a"] > 1


def stop_and_resume(desk, provider, bots, stop, **keys):
    """Returns the ranking, and the requests that were paid for twice."""
    desk.file(bots, **keys)
    for _ in range(2):
        enough = provider.asked.total() + 8
        with desk.start(*PLAY) as command:
            wait_for(lambda enough=enough: provider.asked.total() >= enough)
            stop(command)
            command.communicate()
    ranking = desk.play(bots, **keys)
    assert (ranking["missing"], ranking["voids"], desk.faults()) == (0, 0, [])
    desk.read("verify", "run")
    with closing(sqlite3.connect(desk.path / "run/run.sqlite")) as db:
        assert db.execute("SELECT * FROM run WHERE key GLOB 'move *'").fetchall() == []
    return ranking, provider.asked.total() - requests_kept(ranking)


@slow
@pytest.mark.parametrize(
    ("in_flight", "how"), [(3, signal.SIGKILL), (3, signal.SIGINT), (None, signal.SIGKILL)]
)
def test_after_a_kill_games_go_on_from_their_last_move(desk, provider, in_flight, how):
    provider.seconds = (0.1, 0.15)
    bots = [agent(desk, provider, "a", in_flight, "turn.note(len(turn.text))"), builtin("greedy")]
    keys = {"game": BUNNIES, "deals": 2, "options": {"target_score": 15}, "concurrency": 2}
    _, twice = stop_and_resume(desk, provider, bots, lambda it: it.send_signal(how), **keys)
    # A busy coordinator may also lose the answer before the one in flight.
    assert twice <= 2 * 2 * (in_flight or 2)
    provider.seconds, before = (0, 0), provider.asked.total()
    desk.play(bots, out="whole", **keys)
    assert before - twice == provider.asked.total() - before
    assert desk.export("run", "--steps") == desk.export("whole", "--steps")


@slow
def test_the_death_of_the_worker_voids_no_game(desk, provider):
    def kill_worker(command):
        for child in psutil.Process(command.pid).children():
            if "waiting" in child.cmdline()[-1]:
                child.kill()

    bots = [agent(desk, provider, "a"), builtin("greedy")]
    desk.file(bots, deals=4)
    with desk.start(*PLAY, "--format", "json") as command:
        wait_for(lambda: provider.asked.total() >= 12)
        kill_worker(command)
        ranking = json.loads(command.communicate()[0])
    assert (ranking["games"], ranking["voids"], desk.faults()) == (8, 0, [])
    assert provider.asked.total() - requests_kept(ranking) <= 8


@slow
@pytest.mark.parametrize("in_flight", [4, None])
def test_an_outage_blames_nobody_and_stops_the_run_ready_to_resume(desk, provider, in_flight):
    provider.down, provider.refused_share = {"down"}, 0.04
    bots = [agent(desk, provider, "down", in_flight), builtin("greedy")]
    desk.file(bots, limits={"outage_seconds": 2})
    said = desk.arena(*PLAY, code=1).stderr
    assert "down was unavailable for outage_seconds, 2 s (HTTP 503" in said and KEY not in said
    assert "The same command resumes" in said and "$API_KEY" in said and provider.refused < 30
    provider.down = set()
    limits = {"outage_seconds": 60, "log_kb": 999, "notes_mb": 99, "note_bytes": 999}
    ranking = desk.play(bots, limits=limits)
    assert (ranking["games"], ranking["voids"], desk.faults()) == (4, 0, [])
    desk.file(bots)
    assert "limits.log_kb was 999 and is now 256" in desk.refused(*PLAY)


@slow
def test_the_others_play_on_during_an_outage(desk, provider):
    provider.down = {"down"}
    desk.file([agent(desk, provider, it) for it in ("down", "up")] + [builtin("greedy")])
    with desk.start(*PLAY) as command:
        wait_for(lambda: desk.stored_games() >= 4)
        provider.down = set()
        assert "down is unavailable (HTTP 503" in command.communicate()[1]
    assert (command.returncode, desk.stored_games(), desk.faults()) == (0, 12, [])


@slow
@pytest.mark.parametrize("in_flight", [2, None])
def test_a_budget_lets_open_games_end_and_begins_no_more(desk, provider, in_flight):
    bots = [agent(desk, provider, "a", in_flight), builtin("greedy")]
    ranking = desk.play(bots, "--budget", "0.1", deals=40)
    assert "The budget is spent" in desk.stderr and 0 < ranking["games"] <= 10
    assert requests_kept(ranking) == provider.asked.total()
    assert desk.play(bots, "--budget", "0.1", deals=40)["games"] == ranking["games"]
    assert desk.play(bots, "--budget", "0.8", deals=40)["games"] > ranking["games"]


MISHAPS = {
    "raises": ("raise KeyError", "crash"),
    "dies": ("os._exit(3)", "crash"),
    "hangs": ("time.sleep(30)", "timeout"),
}


@slow
@pytest.mark.parametrize(
    ("culprit", "mishap"), [*(("agent", it) for it in MISHAPS), ("rival", "dies")]
)
def test_a_fault_costs_only_its_own_game_though_a_process_is_shared(
    desk, provider, mishap, culprit
):
    code, kind = MISHAPS[mishap]
    act = f"if turn._message.seed % 4 == 0: {code}"
    bots = [
        agent(desk, provider, "agent", 6, act * (culprit == "agent")),
        desk.bot("rival", act if culprit == "rival" else "pass", serve="serve(act, batch='auto')"),
    ]
    bots[culprit == "rival"]["clock"] = {"reserve_ms": 4000}
    desk.play(bots, deals=4, disqualify={"fault_share": 1})
    faulty = {
        (game["id"], culprit, kind)
        for game in run_games(desk)
        if game["seeds"][game["bots"].index(culprit)] % 4 == 0
    }
    found = {
        (game["id"], game["bots"][it["seat"]], it["kind"])
        for game in desk.export()
        for it in game["faults"]
    }
    assert found == faulty and 0 < len(faulty) < 8
    desk.read("verify", "run")
    desk.assert_nothing_left()


def run_games(desk):
    with read_run(desk.path / "run") as run:
        for it in run.games():
            rotation = it.slot.rotation
            seeds = [derive_number(chance_seed(it.deal), "bot", rotation, at) for at in (0, 1)]
            yield {"id": record_id(it.deal, rotation), "bots": it.bots, "seeds": seeds}


@slow
def test_an_async_bot_waits_for_many_turns_on_one_thread(desk):
    script = """
        import asyncio, threading
        from arena.sdk import serve
        waiting = set()
        class Bot:
            async def act(self, turn):
                waiting.add(self)
                await asyncio.sleep(0.1)
                turn.note(f"{threading.current_thread().name}: {len(waiting)}")
                waiting.remove(self)
                return turn.legal[0]
        serve(Bot)
    """
    desk.write("waiter.py", script)
    desk.play([{"path": "waiter.py", "in_flight": 8}, builtin("random")], deals=4)
    notes = {it.get("note") for game in desk.export("run", "--steps") for it in game["steps"]}
    threads, counts = zip(*(it.split(": ") for it in notes if it), strict=True)
    assert len(set(threads)) == 1 and max(counts) > "1"


@slow
@needs_sandbox
def test_a_secret_reaches_only_its_bot_and_is_never_stored_or_compared(desk, provider):
    telling = "print(key := os.environ['API_KEY']); turn.note('x' * 190 + key)"
    telling += "\nif turn.seat: raise ValueError('x' * 276 + key)"
    spy = desk.bot("spy", "assert 'API_KEY' not in os.environ")
    bots = [agent(desk, provider, "a", act=telling), spy]
    desk.play(bots, deals=1)
    assert [it["bot"] for it in desk.faults()] == ["a"] and "$API_KEY" in desk.faults()[0]["reason"]
    assert "$API_KEY" in desk.read("logs", "run", "a") and KEY[:6] not in desk.stderr
    assert not any(KEY[:6].encode() in it.read_bytes() for it in (desk.path / "run").iterdir())
    desk.env["API_KEY"] = "another key"
    assert desk.play(bots, deals=2)["games"] == 4
    del desk.env["API_KEY"]
    assert "a: the secret API_KEY is not set" in desk.refused(
        "tournament", "t.toml", "--out", "new"
    )
    assert not (desk.path / "new").exists()


@pytest.mark.parametrize("line", ["network = true", 'secrets = ["HOME"]', "in_flight = 2"])
@pytest.mark.slow
def test_no_bot_can_give_itself_access(desk, line):
    desk.write("mine/bot.toml", f'command = "python bot.py"\n{line}')
    assert line.split()[0] in desk.refused("check", "mine")


@slow
@needs_sandbox
def test_a_bot_without_the_network_is_told_so_and_cannot_be_unavailable(desk, provider):
    offline = agent(desk, provider, "offline", network=False)
    stalling = desk.bot("stalling", "raise Unavailable('later')", "from arena.sdk import *")
    desk.play([offline, stalling, builtin("random") | {"baseline": True}], deals=1)
    reasons = {it["bot"]: it["reason"] for it in desk.faults()}
    assert "needs network = true" in reasons["offline"] and not provider.asked
    assert "only a bot with network = true may say that" in reasons["stalling"]


@slow
def test_an_illegal_answer_is_retried_with_the_games_reason_and_is_exported(desk):
    install_template(desk, "miners", "grid")
    serve = "serve(act, open_actions=True)"
    learning = "turn.note(turn.text[-60:])\nreturn turn.example if turn.rejected else 'north'"
    stubborn = """
        class Bot:
            def act(self, turn):
                print(turn.retries)
                return {"go": "nowhere"}
            def game_over(self, result):
                print("told:", result.fault)
    """
    bots = [desk.bot("learning", learning, serve=serve)]
    bots += [desk.bot("stubborn", before=stubborn, serve=serve.replace("(act", "(Bot"))]
    desk.play(bots, game="miners", deals=1, retries=2, concurrency=1)
    fault = desk.faults()[0]
    assert [(it["bot"], it["action"]) for it in desk.faults()] == [
        ("stubborn", '{"go":"nowhere"}')
    ] * 2
    printed = desk.arena("logs", "run", "stubborn").stdout
    assert f"told: {fault['reason']}" in printed and "| 2\n" in printed and "| 0\n" in printed
    game = json.loads(desk.arena("export", "run", "--steps").stdout.splitlines()[0])
    desk.arena("verify", "run")
    assert (
        game["faults"] and '(Rejected: "north" ' in desk.arena("replay", "run", game["id"]).stdout
    )


@pytest.mark.kits
def test_the_kit_plays_several_models_and_counts_what_it_cannot_parse(desk, provider):
    desk.arena("new", "llm", "my-agent")
    provider.refused_share, desk.env["OPENAI_API_KEY"] = 0.04, KEY
    entry = {"path": "my-agent", "network": True, "secrets": ["OPENAI_API_KEY"], "in_flight": 4}
    params = {"base_url": provider.url, "input_price": 2, "output_price": 10}
    bots = [entry | {"name": it, "params": params | {"model": it}} for it in ("clear", "vague")]
    rows = by_bot(desk.play(bots, deals=1, retries=1, limits={"note_bytes": 4000}))
    asked = sum(count for (model, _), count in provider.asked.items() if model == "vague")
    assert (rows["vague"]["unparsed"], rows["clear"]["unparsed"], desk.faults()) == (asked, 0, [])
    assert rows["vague"]["cost"] == pytest.approx(asked * 0.0003)
    assert provider.keys == {f"Bearer {KEY}"}
    assert "Let me think.\n      | **Answer:**" in desk.read(
        "replay", "run", desk.export()[0]["id"]
    )
