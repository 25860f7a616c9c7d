"""OpenSpiel's games in this process."""

import json
import re
import sys
from collections import Counter
from random import Random
from statistics import fmean

import pytest

from arena.config.toml_file import TomlFile
from arena.games import Chance
from arena.games.checks.contract import GameSetup, check_replay, check_secrets
from arena.games.openspiel import catalogue
from arena.games.openspiel.game import OpenSpielGame
from arena.games.openspiel.repairs import Repairs
from arena.games.openspiel.state import SequentialSpielState
from arena.model.errors import InputError
from arena.sdk.search import sampler
from arena.tournament.settings import read_settings
from tests.support import ROOT, slow_except

NAMES = catalogue.supported_names()


def rules_of(name, rest=""):
    toml = TomlFile(f'game = "openspiel:{name}"\n{rest}', "t.toml")
    return read_settings(toml, toml.data).rules


def table_of(name):
    rules = rules_of(name)
    return GameSetup(rules.game, rules.players, rules.options)


def data_of(game, state, seat):
    return json.loads(game.view(state, seat, 0).json)


def test_the_docs_count_the_games():
    page = (ROOT / "docs/openspiel.md").read_text("utf-8")
    assert f"{len(NAMES)} of the {len(catalogue.all_kinds())} games" in page
    refused = Counter(filter(None, map(catalogue.refusal, catalogue.all_kinds().values())))
    assert sorted(map(int, re.findall(r"(?m)^\| (\d+) \|", page))) == sorted(refused.values())


@pytest.mark.parametrize("name", slow_except(NAMES, "connect_four", "tarok", "python_kuhn_poker"))
def test_every_supported_game_ends_replays_and_leaks_nothing_in_its_labels(name):
    table = table_of(name)
    assert check_replay(table, Random(0)) > 0
    if table.has_secrets:
        check_secrets(table, Random(0), twins=2)


def test_random_play_at_kuhn_poker_gives_seat_0_an_eighth():
    table, rng, games = table_of("kuhn_poker"), Random(0), 8000
    ends = (table.play(Chance(rng.randbytes(16)), rng)[1] for _ in range(games))
    # A return has a standard deviation of 1.45, so this is three standard errors.
    assert fmean(end.scores()[0] for end in ends) == pytest.approx(0.125, abs=0.049)


@pytest.mark.parametrize("name", ["hearts", "tarok", "negotiation", "bridge_uncontested_bidding"])
def test_the_deal_alone_decides_chance_and_its_seed_is_in_no_view(name):
    table = table_of(name)
    first, other, again = (table.start(Chance(deal)) for deal in (b"a", b"b", b"a"))
    assert table.game.reveal(first) == table.game.reveal(again) != table.game.reveal(other)
    assert data_of(table.game, first, 0)["game"] == data_of(table.game, other, 0)["game"]


def test_a_deal_and_its_labels_never_change_since_stored_games_depend_on_them():
    table = table_of("leduc_poker")
    labels, end = table.play(Chance(b"golden"), Random(0), lambda legal: legal[-1])
    assert labels == ["Raise", "Raise", "Call", "Raise", "Raise", "Call"]
    assert (end.inner.inner.history(), end.scores()) == ([2, 4, 2, 2, 1, 1, 2, 2, 1], [-13.0, 13.0])


def test_a_seat_sees_its_own_information_and_only_the_seat_to_act_the_actions():
    table = table_of("kuhn_poker")
    state = table.start(Chance(b"deal"))
    cards = table.game.reveal(state)["state"].split()
    for seat in (0, 1):
        view, data = table.game.view(state, seat, 0), data_of(table.game, state, seat)
        assert view.text == data["information_state"] == cards[seat]
        assert list(view.numbers) == state.inner.inner.information_state_tensor(seat)
        assert data["actions"] == [[0, 1], []][seat]
    assert state.legal() == ("Pass", "Bet")


def test_scores_stay_at_zero_until_the_end():
    state, rng, scored = table_of("cribbage").start(Chance(b"")), Random(0), False
    while state.seat is not None:
        scored |= any(state.inner.inner.returns())
        assert state.scores() == [0, 0]
        state.apply(rng.choice(state.legal()))
    assert scored
    assert state.scores() == state.inner.inner.returns()


def test_actions_that_share_a_string_get_their_numbers():
    class Terse:
        def __init__(self):
            self.state = catalogue.library().load_game("tic_tac_toe").new_initial_state()

        def __getattr__(self, name):
            return getattr(self.state, name)

        def action_to_string(self, seat, action):
            return "centre" if action == 4 else "side"

    state = SequentialSpielState(Terse(), Chance(b""), "", True, Repairs())
    assert state.legal()[3:6] == ["side #3", "centre", "side #5"]
    state.apply("side #5")
    assert state.inner.history() == [5]


@pytest.mark.parametrize(
    ("name", "rest", "players"),
    [
        ("hearts", "", 4),
        ("kuhn_poker", "", 2),
        ("social_deduction", "", 6),
        ("kuhn_poker", "Players = 3", 3),
        ("kuhn_poker", "[options]\nplayers = 4", 4),
    ],
)
def test_the_table_fits_the_game(name, rest, players):
    rules = rules_of(name, rest)
    assert rules.players == len(rules.start(b"").scores()) == players


def test_options_reach_the_game_and_are_stored_with_the_defaults():
    rules = rules_of("connect_four", "[options]\nColumns = 9")
    assert len(rules.start(b"").legal()) == 9
    assert rules.options.items() >= {"columns": 9, "rows": 6}.items()


REFUSED = {
    ("2048", ""): "line 1: game: OpenSpiel's '2048' cannot be played: it has one player",
    ("mfg_garnet", ""): "it is a mean-field game",
    ("misere", ""): "is made from another game or a file",
    ("chat_game", ""): "it needs a language model",
    ("harts", ""): "OpenSpiel has no game 'harts'; did you mean 'hearts'",
    ("", ""): "`arena games openspiel` lists them",
    ("go(board_size=9)", ""): r"with its parameters under \[options\]",
    ("hearts", "players = 2"): "line 2: players: Hearts takes 4 players, not 2",
    ("go", "[options]\nboardsise = 9"): "line 3: options.boardsise: .* did you mean 'board_size'",
    ("go", "[options]\nboard_size = '9'"): 'options.board_size: expected a whole number, got "9"',
    ("go", "[options]\nboard_size = true"): "expected a whole number, got true",
    ("go", "[options]\nboard_size = 4294967305"): "out of range",
    ("go", f"[options]\nkomi = 1{'0' * 30}\nboard_size = [9]"): r"got \[9\]",
    ("go", "[options]\nkomi = nan"): "NaN is out of range",
    ("go", "[options]\nkomi = 1\nKomi = 2"): "is given twice",
    ("tarok", "[options]\nrng_seed = 1"): "options.rng_seed: comes from the deal",
    ("bargaining", "[options]\ninstances_file = 'a'"): "names a file",
    ("kuhn_poker", "players = 2\n[options]\nplayers = 3"): "is 3, but the table has 2 players",
    ("go", "[options]\nboard_size = 30"): "line 3: options.board_size: Go does not work .* 19",
    ("universal_poker", "players = 3"): "it crashed. only read 2 stack sizes, need 3",
}


@pytest.mark.parametrize(("case", "reason"), REFUSED.items())
def test_what_cannot_be_played_is_refused_with_the_reason_and_without_noise(case, reason, capfd):
    with pytest.raises(InputError, match=reason):
        rules_of(*case)
    assert capfd.readouterr() == ("", "")


def test_without_the_extra_the_error_says_how_to_get_it(monkeypatch):
    monkeypatch.setitem(sys.modules, "pyspiel", None)
    with pytest.raises(InputError, match=r'need the extra: pip install ".\[openspiel\]"'):
        OpenSpielGame("chess")


def test_a_game_that_cannot_imagine_says_so_before_any_turn():
    with pytest.raises(ValueError, match="'openspiel:kuhn_poker' has no `imagine`"):
        sampler("openspiel:kuhn_poker")
