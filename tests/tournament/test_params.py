import json

import pytest

from arena.model.errors import InputError
from arena.sdk import read_params
from arena.tournament.settings import read_tournament
from tests.support import JOKERS, builtin, by_bot, needs_sandbox

PICKY = """
import json
from arena.sdk import read_params, serve
print(json.dumps(read_params()))
PICK = read_params()["pick"]
serve(lambda turn: turn.legal[PICK])
"""
ODD = {"pick": 0, "Text": "é'\"$HOME\n🃏", "deep": {"list": [1.0, True, {"a-b": -3}]}}


def picky(desk, name, **params):
    desk.write("picky/bot.py", PICKY)
    return {"name": name, "path": "picky", "params": params}


@pytest.mark.slow
def test_each_copy_of_one_program_gets_its_own_params_and_answers_for_itself(desk):
    in_place = {"name": "in place", "command": "python bot.py", "dir": "picky"}
    bots = [
        picky(desk, "odd", **ODD),
        picky(desk, "bad", pick=99),
        in_place | {"params": {"pick": -1}},
    ]
    rows = by_bot(desk.play(bots, deals=1))
    assert {name: row["faults"] > 0 for name, row in rows.items()} == {
        "odd": False,
        "bad": True,
        "in place": False,
    }
    assert set(desk.printed("odd")) == {json.dumps(ODD, sort_keys=True)}
    assert set(desk.printed("in place")) == {'{"pick": -1}'}


@pytest.mark.slow
def test_params_reach_a_bot_in_another_language(desk):
    desk.write("shell/run.sh", 'echo "$ARENA_PARAMS"\nexec python bot.py\n')
    shell = desk.bot("shell") | {"command": "sh run.sh", "params": {"b": "é", "a": [1, 2.5]}}
    desk.play([shell, builtin("random")], deals=1)
    assert set(desk.printed("shell")) == {r'{"a":[1,2.5],"b":"\u00e9"}'}


@pytest.mark.slow
@needs_sandbox
def test_no_rival_and_no_report_learns_a_bots_params(desk):
    looks = """
    import glob
    for path in [*glob.glob("/proc/*/environ"), *glob.glob("/proc/*/cmdline"), "t.toml"]:
        try:
            print(open(path).read().replace("\\0", " "))
        except OSError:
            pass
    """
    rival = desk.bot("rival", before=looks) | {"command": "python rival/bot.py", "dir": "."}
    mine = desk.bot("mine") | {"params": {"plan": "xyzzy"}}
    desk.play([mine, rival], sandbox="required", deals=1)
    desk.arena("report", "run", "--out", "public/site")
    desk.arena("feedback", "run", "--out", "public/feedback")
    texts = [it.read_text() for it in (desk.path / "public").rglob("*") if it.is_file()]
    texts += [str(desk.ranking()), str(desk.export("run", "--steps", "--views")), desk.stderr]
    assert "ARENA_LISTEN" in (seen := desk.read("logs", "run", "rival"))
    assert "xyzzy" not in "".join([*texts, seen])


@pytest.mark.slow
def test_other_params_make_another_bot_and_another_order_does_not(desk):
    def file(**params):
        return desk.file([picky(desk, "mine", **params), builtin("random")], deals=1)

    command = ("tournament", file(pick=1, more=[{"a": 1, "b": 2}]), "--out", "run")
    desk.arena(*command)
    file(more=[{"b": 2, "a": 1}], pick=1)
    desk.arena(*command)
    file(pick=True, more=[{"a": 1, "b": 2}])
    assert "'mine' has changed: params.pick was 1 and is now true" in desk.refused(*command)
    desk.arena(*command, "--replace", "mine")
    assert by_bot(desk.ranking())["mine"]["version"] == 2


@pytest.mark.slow
def test_check_submit_and_debug_start_a_bot_with_its_params(desk):
    desk.play([picky(desk, "last", pick=-1), picky(desk, "first", pick=0)], deals=1)
    assert "KeyError: 'pick'" in desk.arena("check", "picky", "--game", JOKERS, code=1).stdout
    said = desk.arena("check", "picky", "--tournament", "t.toml").stderr
    assert "picky gets the params of 'last' in t.toml" in said
    for name in ("first", "last"):
        desk.arena("debug", "run", 1, "--seat", name, "--bot", "picky")
    desk.arena("submit", "picky", "t.toml", "--name", "first")
    assert read_tournament(desk.path / "t.toml").bots[1].params == {"pick": 0}
    desk.arena("submit", "picky", "t.toml", "--name", "third", code=1)


@pytest.mark.slow
def test_compare_takes_a_files_bots_with_their_params(desk):
    desk.file([picky(desk, "last", pick=-1), picky(desk, "picky", pick=0)])
    flags = ("--tournament", "t.toml", "--max-deals", 1, "--out", "run")
    assert "undecided" in desk.arena("compare", "last", "picky", *flags, code=1).stdout
    assert set(desk.printed("new")) == {'{"pick": -1}'}
    assert set(desk.printed("old")) == {'{"pick": 0}'}


@pytest.mark.parametrize(
    ("lines", "cause"),
    [
        ("params = 3", r"line 4: bots\[1\].params: expected a table, got 3"),
        ("params = { day = 2024-01-01 }", r"line 4: bots\[1\].params: day: JSON has no dates"),
        ("params = { a = { b = [1, 07:00:00] } }", r"params: a.b\[2\]: JSON has no dates or times"),
        ("params = { x = nan }", "params: x: JSON has no nan"),
        ("params.x = [-inf]", r"params: x\[1\]: JSON has no -inf"),
        ("params = { x = 9007199254740992 }", "params: x: not every language can read"),
        (f"params = {{ x = '{'é' * 3000}' }}", "18,008 bytes as JSON, over the limit of 16,384"),
        ("env = { ARENA_PARAMS = '{}' }", "is set by the key params"),
        (
            "[[bots]]\nname = 'far'\naddress = '127.0.0.1:1'\nparams = { x = 1 }",
            r"line 7: bots\[2\].params: cannot reach a bot that is already running",
        ),
    ],
    ids=lambda it: it[:30],
)
def test_params_that_cannot_reach_a_bot_are_refused_at_their_line(desk, lines, cause):
    path = desk.write("t.toml", f"game = '{JOKERS}'\n[[bots]]\nbuiltin = 'random'\n{lines}")
    with pytest.raises(InputError, match=cause):
        read_tournament(path)


def test_the_sdk_fills_in_defaults_and_refuses_names_that_have_none(monkeypatch):
    monkeypatch.delenv("ARENA_PARAMS", raising=False)
    assert read_params() == {} and read_params(depth=1) == {"depth": 1}
    monkeypatch.setenv("ARENA_PARAMS", '{"depth": 3}')
    assert read_params(depth=1, width=2) == {"depth": 3, "width": 2}
    with pytest.raises(ValueError, match="unknown params: depth; this bot takes width"):
        read_params(width=2)
    for text in ("depth=3", "[3]"):
        monkeypatch.setenv("ARENA_PARAMS", text)
        with pytest.raises(ValueError, match="ARENA_PARAMS must hold a JSON object"):
            read_params()
