"""OpenSpiel as a family of games. Every command imports this, so it loads little."""

from importlib.util import find_spec
from typing import TYPE_CHECKING, Any

from arena.games.interface.family import Family
from arena.games.openspiel.catalogue import INSTALL, requirement_for, supported_names

if TYPE_CHECKING:
    from arena.games.openspiel.game import OpenSpielGame


class OpenSpiel(Family):
    name, title = "openspiel", "OpenSpiel"

    def obstacle(self) -> str | None:
        return None if find_spec("pyspiel") else f"they need the extra: {INSTALL}"

    def game_names(self) -> list[str]:
        return supported_names()

    def game(self, name: str) -> "OpenSpielGame":
        from arena.games.openspiel.game import OpenSpielGame

        return OpenSpielGame(name)

    def default_options(self, name: str) -> dict[str, Any]:
        return self.game(name).default_parameters()

    def requirement(self, rules_version: int) -> str:
        return requirement_for(rules_version)
