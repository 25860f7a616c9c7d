"""A tournament's settings as one checked value, whether a file or a caller gave them."""

from dataclasses import dataclass, fields, replace
from pathlib import Path

from arena.config.origin import Origin, plain_key
from arena.config.tables import read_table
from arena.config.toml_file import TomlFile
from arena.config.tournament_keys import RunKeys, TournamentKeys
from arena.games.openings import read_openings
from arena.games.rules import Rules, adjudicated, in_teams, read_rules
from arena.model.settings import ObjectiveName
from arena.store.records import StoredBot


@dataclass(frozen=True, kw_only=True)
class Settings(RunKeys):
    rules: Rules
    origin: Origin
    stored_params: frozenset[str] = frozenset()
    """The params, as JSON, that the bots of a stored run have had all along."""
    withdrawn: tuple[StoredBot, ...] = ()
    """The bots that have left a stored run, whose files may be gone."""
    single_deals: bool = False
    secret_seed: str | None = None
    """The seed of a new run, where a caller has drawn it. It is as secret as one of our own."""
    private: tuple[Path, ...] = ()
    """Further paths that no bot may see."""
    seeding: tuple[str, ...] = ()
    """The bots of a knockout, the best first, where a ranking and not the file decides that."""

    @property
    def ranked_by(self) -> ObjectiveName:
        return self.objective or self.rules.usual_objective


def read_tournament(path: Path) -> Settings:
    file = TomlFile.read(path)
    return read_settings(file, file.data)


def has_events(data: object) -> bool:
    return isinstance(data, dict) and "events" in map(plain_key, data)


def read_settings(origin: Origin, data: object) -> Settings:
    if has_events(data):
        cause = "makes this a cup, which only `arena tournament` takes; give a file with one game"
        raise origin.error(("events",), cause)
    keys = read_table(origin, TournamentKeys, data)
    rules = read_rules(origin, keys.game, keys.players, keys.options)
    rules = replace(rules, clock=keys.clock, retries=keys.retries)
    rules = in_teams(origin, rules) if keys.teams else rules
    rules = adjudicated(origin, rules, keys.adjudication)
    openings = read_openings(
        origin, rules, keys.opening_moves, keys.openings, keys.deals, keys.seed
    )
    rules = replace(rules, openings=openings)
    given = {it.name: getattr(keys, it.name) for it in fields(RunKeys)}
    return Settings(rules=rules, origin=origin, **given)
