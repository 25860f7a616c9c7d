"""Loading an OpenSpiel game from parameters that are plain values."""

from functools import lru_cache
from typing import Any

from arena.games.openspiel.catalogue import library

Parameters = dict[str, Any]

OWN_DEFAULTS: dict[str, Parameters] = {
    "nfg_game": {"text": 'NFG 1 R "Chicken" { "A" "B" } { 2 2 } 0 0 1 -1 -1 1 -10 -10'},
    "normal_form_extensive_game": {"game": "kuhn_poker"},
    "pathfinding": {"grid": "A..*..b\n.*...*.\nB..*..a\n", "players": 2},
    "repeated_game": {"stage_game": "matrix_rps", "num_repetitions": 10},
}
"""Without these, OpenSpiel cannot load the game, or gives it one player."""
INNER_GAMES = {"normal_form_extensive_game": "game", "repeated_game": "stage_game"}
"""The parameters that name another game, as in `blotto(coins=5)`."""


def load(name: str, parameters: Parameters) -> Any:
    return _load(name, tuple(sorted((OWN_DEFAULTS.get(name, {}) | parameters).items())))


@lru_cache(maxsize=8)
def _load(name: str, pairs: tuple[tuple[str, Any], ...]) -> Any:
    parameters = dict(pairs)
    if name == "nfg_game":
        return library().load_nfg_game(parameters["text"] + "\n")  # It needs the line end.
    if key := INNER_GAMES.get(name):
        parameters[key] = library().game_parameters_from_string(parameters[key])
    return library().load_game(name, parameters)
