"""A table's size and options, as a user gives them."""

from typing import Any

from arena.config.tables import read_table
from arena.config.toml_file import TomlFile
from arena.games.interface import seats_in_words
from arena.games.plugin_errors import call
from arena.games.registry import load_game
from arena.model.errors import SettingError


def read_options(
    toml: TomlFile, game_id: str, players: int | None, given: dict[str, Any]
) -> tuple[int, Any]:
    """The seats, by default the game's usual number, and the settled options."""
    game, options = load_game(game_id), given
    if game.options_type is not dict:
        reading = (toml, game.options_type, given, ("options",))
        options = call(game_id, "broke in its options", read_table, *reading)
    if players is None:
        players = game.usual_players(options)
    if players not in game.seats:
        cause = f"{game.title} takes {seats_in_words(game)} players, not {players}"
        raise toml.error(("players",), cause)
    try:
        return players, game.settle(players, options)
    except SettingError as error:
        raise toml.error(("options", error.key), error.cause) from error
