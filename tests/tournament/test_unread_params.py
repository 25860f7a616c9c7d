"""Params are refused for a bot that is sure not to read them, and for no other."""

from dataclasses import replace

import pytest

from arena.model.errors import InputError
from arena.model.listener import Listener
from arena.tournament.entrants import find_entrants
from arena.tournament.settings import read_tournament
from tests.games.plugins import install
from tests.support import builtin

PLAIN = "import random, os\nfrom arena.sdk import serve\nserve(lambda turn: turn.legal[0])\n"
PARAMS = {"params": {"depth": 3}}
ENTRIES = [{"path": "mine"}, {"name": "mine", "command": "python -u bot.py", "dir": "mine"}]


def find(desk, entry, **changes):
    settings = replace(read_tournament(desk.file([builtin("counter"), entry | PARAMS])), **changes)
    return find_entrants(settings, (), desk.temp, Listener())


@pytest.mark.parametrize("name", ["random", "greedy", "search"])
def test_a_built_in_bot_takes_no_params(desk, name):
    with pytest.raises(InputError, match=rf"line \d+: bots\[2\].params: .*'{name}' takes none"):
        find(desk, builtin(name))


@pytest.mark.parametrize("entry", ENTRIES)
def test_plain_python_that_never_reads_its_params_takes_none(desk, entry):
    desk.write("mine/bot.py", f"import helper  # read_params is still to do\n{PLAIN}")
    desk.write("mine/helper.py", "params = {'depth': 2}")
    with pytest.raises(InputError, match=r"bots\[2\].params: this bot never reads them"):
        find(desk, entry)


@pytest.mark.parametrize("entry", ENTRIES)
@pytest.mark.parametrize(
    "helper",
    [
        "from arena.sdk import read_params as settings",
        "import arena.sdk\narena.sdk.read_params()",
        "import os\nos.environ['ARENA_' + 'PARAMS']",
        "from os import getenv",
        "import a_package_from_elsewhere",
        "import subprocess",
        "import os\nos.execv('./engine', ['engine'])",
        "this is no Python",
    ],
)
def test_a_bot_that_may_read_its_params_keeps_them(desk, entry, helper):
    desk.write("mine/bot.py", f"import helper\n{PLAIN}")
    desk.write("mine/helper.py", helper)
    assert find(desk, entry)[1].fingerprint.entry["params"] == {"depth": 3}


def test_a_bot_in_another_language_keeps_its_params(desk):
    desk.write("mine/tool.py", PLAIN)
    desk.write("mine/run.sh", "exit")
    assert len(find(desk, {"name": "mine", "command": "sh run.sh", "dir": "mine"})) == 2


def test_params_that_a_stored_run_began_with_stay(desk):
    assert len(find(desk, builtin("random"), stored_params=frozenset(['{"depth":3}']))) == 2


@pytest.mark.slow
def test_a_plugins_built_in_bot_takes_params_if_it_reads_them(desk):
    change = "Nim.builtins = {it: Path(__file__).with_name(f'{it}.py') for it in ('deep', 'flat')}"
    package = install(desk, "nim", change).parent
    desk.write(package / "flat.py", PLAIN)
    desk.write(package / "deep.py", f"from arena.sdk import read_params\nread_params()\n{PLAIN}")
    assert desk.play([builtin("deep") | PARAMS, builtin("flat")], game="nim")["games"] == 4
    desk.file([builtin("deep"), builtin("flat") | PARAMS], game="nim")
    assert "'flat' takes none" in desk.refused("tournament", "t.toml")
