"""A tournament's settings as one checked value, whether a file or a caller gave them."""

from dataclasses import dataclass, fields, replace
from pathlib import Path

from arena.config.origin import Origin
from arena.config.tables import read_table
from arena.config.toml_file import TomlFile
from arena.config.tournament_keys import RunKeys, TournamentKeys
from arena.games.openings import read_openings
from arena.games.rules import Rules, in_teams, read_rules
from arena.model.settings import ObjectiveName


@dataclass(frozen=True, kw_only=True)
class Settings(RunKeys):
    rules: Rules
    origin: Origin
    stored_params: frozenset[str] = frozenset()
    """The params, as JSON, that the bots of a stored run have had all along."""
    single_deals: bool = False

    @property
    def ranked_by(self) -> ObjectiveName:
        return self.objective or self.rules.usual_objective


def read_tournament(path: Path) -> Settings:
    file = TomlFile.read(path)
    return read_settings(file, file.data)


def read_settings(origin: Origin, data: object) -> Settings:
    keys = read_table(origin, TournamentKeys, data)
    rules = replace(read_rules(origin, keys.game, keys.players, keys.options), clock=keys.clock)
    rules = in_teams(origin, rules) if keys.teams else rules
    rules = replace(rules, openings=read_openings(origin, rules, keys.opening_moves, keys.openings))
    given = {it.name: getattr(keys, it.name) for it in fields(RunKeys)}
    return Settings(rules=rules, origin=origin, **given)
