"""Each way in which a plug-in can slip gives a GameError that names it and the cause."""

import io
import pickle
import sys
from importlib.metadata import EntryPoint
from random import Random
from types import ModuleType

import msgspec
import pytest

from arena.games.checks.contract import GameSetup, check_ending, check_showing
from arena.games.guards import errors as plugin_errors
from arena.games.guards import state as guarded_state
from arena.games.guards.errors import GameError
from arena.games.interface.chance import Chance
from arena.games.plugins import load_plugin
from arena.model.errors import SettingError
from tests.games.plugins import nim_but


@pytest.fixture
def load(monkeypatch):
    monkeypatch.setattr(guarded_state, "MAX_STEPS", 1000)

    def load(change=""):
        module = ModuleType("nim_plugin")
        monkeypatch.setitem(sys.modules, module.__name__, module)
        exec(compile(nim_but(change), "nim.py", "exec"), vars(module))
        return load_plugin("nim", EntryPoint("nim", "nim_plugin:Nim", "arena.games"))

    return load


def exercise(game):
    table = GameSetup(game, 2, game.settle(2, game.options_type()))
    check_ending(table, Random(0))
    check_showing(table, Random(0))
    game.known_to(table.start(Chance(b"")), 0)


def test_two_methods_make_a_game(load):
    game = load()
    exercise(game)
    assert (game.title, list(game.seats), game.rules_version) == ("nim", [2], 1)
    view = game.view(game.start(2, game.options_type(), Chance(b"golden")), 0, 0)
    assert (view.text, view.json) == ("12 left", '{"left":12}')
    assert game.narrate(view) == [view.text]


UNLOADABLE = {
    "del Nim": "AttributeError: module 'nim_plugin' has no attribute 'Nim'",
    "Nim = Nim()": "must name a subclass of arena.games.Game",
    "Nim = Heap": "must name a subclass of arena.games.Game",
    "class Nim(Game): pass": "it must define start and view",
    "Nim.__init__ = lambda self: sys.exit(3)": r"SystemExit: 3 \(nim.py, line \d+\)",
    "Nim.seats = range(1, 3)": "seats must be a range within 2 to 100",
    "Nim.seats = 2": "seats must be a range",
    "Nim.rules_version = '1'": "rules_version must be a whole number",
    "Nim.view_type = dict": "view_type must be a protobuf message",
    "Nim.builtins = {'greedy': 'nowhere.py'}": "nowhere.py is missing",
    "Nim.options_type = int": "options_type must be a dataclass",
    "@dataclass\nclass O: size: int\nNim.options_type = O": "missing 1 required .* 'size'",
    "@dataclass\nclass O: size: int = 'big'\nNim.options_type = O": "Expected `int`, got `str`",
}


@pytest.mark.parametrize(("change", "cause"), UNLOADABLE.items())
def test_a_plugin_that_declares_something_wrong_does_not_load(load, change, cause):
    with pytest.raises(GameError, match=rf"^the game 'nim' \(nim_plugin:Nim\) cannot l.*{cause}"):
        load(change)


BROKEN = {
    "Nim.settle = lambda *_: None": r"settle\(\): it must return the options",
    "Nim.start = lambda *_: None": r"start\(\): it must return an arena.games.State",
    "Heap.__init__ = lambda *_: None": r"start\(\): AttributeError: .* no attribute 'seat'",
    "Heap.events = None": "events must be a list",
    "Heap.apply = lambda *_: 1 / 0": r"apply\(\): ZeroDivisionError: .* \(nim.py, line \d+\)$",
    "Heap.apply = lambda *_: sys.exit()": r"apply\(\): SystemExit \(nim.py",
    "Heap.apply = lambda *_: random.choice([])": r"IndexError: .* \(nim.py",
    "Heap.apply = lambda self, it: self.apply(it)": "RecursionError",
    "Heap.apply = lambda *_: None": "had not ended after 1,000 steps",
    "Heap.apply = lambda self, _: setattr(self, 'seat', 2)": "seat is 2; it must be 0 to 1",
    "Heap.apply = lambda self, _: setattr(self, 'seat', -1)": "seat is -1",
    "Heap.apply = lambda self, _: setattr(self, 'seat', 1.0)": "seat is 1.0",
    "Heap.legal = lambda _: []": r"legal\(\): seat 0 has no labels",
    "Heap.legal = lambda _: ['1', '1']": "a label twice",
    "Heap.legal = lambda _: [1, 2]": "a list of strings",
    "Heap.legal = lambda _: {'1', '2'}": "a list of strings",
    "Heap.legal = lambda _: '12'": "a list of strings",
    "Heap.legal = lambda _: ['1', '\\ud800']": "UnicodeEncodeError",
    "Heap.legal = lambda _: ['1', '2' * 2**20]": "for the labels pass the limit",
    "Heap.scores = lambda _: [0, float('nan')]": r"scores\(\): it must return finite numbers",
    "Heap.scores = lambda _: [0, float('inf')]": "finite numbers",
    "Heap.scores = lambda _: ['0', '1']": "finite numbers",
    "Heap.scores = lambda _: [0, 10**400]": "OverflowError",
    "Heap.scores = lambda _: [0]": "one number for each seat",
    "Heap.scores = lambda _: {0: 5, 1: 3}": "one number for each seat",
    "Heap.scores = lambda _: None": "one number for each seat",
    "Heap.places = lambda _: [0, 1]": "places must start at 1",
    "Heap.places = lambda _: [2, 2]": "places must start at 1",
    "Heap.places = lambda _: [1, 3]": "places must start at 1",
    "Heap.places = lambda _: [1]": "one number for each seat",
    "Nim.view = lambda *_: {'left': 1}": r"view must return generic_view\(...\), not dict",
    "Nim.view = lambda *_: generic_view(data={1, 2})": r"view\(\): TypeError: .*JSON.*nim.py",
    "Nim.view = lambda *_: generic_view(data=float('nan'))": "not JSON compliant",
    "Nim.view = lambda *_: generic_view('x' * 2**20)": "for the view pass the limit of 1,048,576",
    "Nim.packed_view = lambda *_: b'garbage'": "DecodeError",
    "Nim.known_to = lambda self, state, seat: state": "plain values that == compares",
    "Nim.reveal = lambda *_: [1]": r"reveal\(\): it must return a dict",
    "Nim.reveal = lambda *_: {'seat': 1}": "the key 'seat' belongs to an exported step",
    "Nim.reveal = lambda *_: {'heap': {1}}": "not JSON serializable",
    "Nim.narrate = lambda *_: 'text'": "a list of one or more strings",
    "Nim.seat_names = lambda *_: ['x']": r"seat_names\(\): it must return None, or a list by seat",
    "Nim.seat_names = lambda *_: [0, 1]": "a seat's name is a string",
    "Nim.is_move_public = lambda *_: 'no'": "it must return True or False",
    "Nim.end_reason = lambda *_: None": r"end_reason\(\): it must return a string",
    "Nim.drawing = Drawing(lambda _: Picture('a', []), sys.executable)": "expected a Shape",
}


@pytest.mark.parametrize(("change", "cause"), BROKEN.items())
def test_a_plugin_that_breaks_the_interface_is_named_with_the_cause(load, change, cause):
    with pytest.raises(GameError, match=f"^the game 'nim' broke in .*{cause}") as caught:
        exercise(load(change))
    pickler = pickle.Pickler(pickled := io.BytesIO())
    pickler.dispatch_table = {}  # Importing Dask makes it add tracebacks, which no worker does.
    pickler.dump(caught.value)
    assert str(pickle.loads(pickled.getvalue())) == str(caught.value)


def test_a_call_that_never_returns_is_interrupted(load, monkeypatch):
    game = load("""
        def spin(*_):
            while True:
                try: pass
                except Exception: pass
        Heap.apply = spin
    """)
    monkeypatch.setattr(plugin_errors, "MAX_CALL_SECONDS", 0)
    with pytest.raises(GameError, match=r"apply\(\): it had not returned after 0 s \(nim.py"):
        game.start(2, None, Chance(b"")).apply("1")


def test_numbers_from_numpy_become_ones_that_can_be_stored(load):
    game = load("import numpy\nHeap.scores = lambda _: [numpy.int8(3), numpy.float32(0.5)]")
    state = game.start(2, None, Chance(b""))
    assert msgspec.json.encode([state.scores(), state.places()]) == b"[[3,0.5],[1,2]]"


def test_what_a_plugin_prints_stays_out_of_the_results(load, capsys):
    exercise(load("Nim.reveal = lambda *_: print('debug') or {}"))
    print("result")
    printed = capsys.readouterr()
    assert (printed.out, set(printed.err.split())) == ("result\n", {"debug"})


def test_impossible_options_are_the_users_mistake_and_not_the_games(load):
    game = load("""
        def settle(self, players, options):
            if players > 2: raise SettingError("heap", "is too small")
            return options
        Nim.settle = settle
    """)
    with pytest.raises(SettingError, match="heap: is too small"):
        game.settle(3, game.options_type())


def test_a_guarded_copy_plays_on_by_itself(load):
    state = load().start(2, None, Chance(b""))
    twin = state.copy()
    twin.apply("2")
    assert (state.seat, twin.seat, state.inner.left - twin.inner.left) == (0, 1, 2)
