"""A game with its table size, options and clock, and the one place where those are read."""

from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, field, replace
from math import inf
from typing import Any

from arena.config.origin import Origin
from arena.config.tables import read_table
from arena.games.guards.errors import call
from arena.games.interface.chance import Chance
from arena.games.interface.game import AnyGame, seats_in_words
from arena.games.interface.state import State
from arena.games.registry import find_game_id, load_game
from arena.model.errors import InputError, SettingError
from arena.model.keys import chance_seed
from arena.model.settings import Adjudication, Clock, ObjectiveName, Openings


def table_size(players: int, teams: Sequence[int]) -> int:
    """Returns the number of bots at a table."""
    return len(set(teams)) or players


@dataclass(frozen=True)
class Rules:
    """What all the games of a run have in common."""

    game_id: str
    players: int
    options: Any
    clock: Clock = field(default_factory=Clock)
    openings: Openings = field(default_factory=Openings)
    teams: tuple[int, ...] = ()
    """The team of each seat. It is empty unless one bot fills all the seats of a team."""
    adjudication: Adjudication = field(default_factory=Adjudication)
    retries: int = 0
    """How often a turn is asked again after an illegal answer."""

    @property
    def longest_game(self) -> float:
        """The steps after which the referee calls a draw."""
        own = self.game.longest_game(self.players, self.options)
        return min(own or inf, self.adjudication.max_steps or inf)

    @property
    def table_size(self) -> int:
        return table_size(self.players, self.teams)

    @property
    def team_of(self) -> Sequence[int]:
        """The team of each seat. A seat alone is a team of one."""
        return self.teams or range(self.players)

    @property
    def game(self) -> AnyGame:
        return load_game(self.game_id)

    @property
    def usual_objective(self) -> ObjectiveName:
        """What a tournament ranks by, unless it says otherwise."""
        return self.game.usual_objective(self.players, self.options)

    @property
    def in_words(self) -> str:
        return self.game.rules_in_words(self.players, self.options)

    def start(self, deal: bytes, position: str = "") -> State:
        chance = Chance(chance_seed(deal))
        if position and (notation := self.game.notation):
            state: State = notation.start(self.players, self.options, chance, position)
            return state
        return self.start_with(chance)

    def start_with(self, chance: Chance) -> State:
        state: State = self.game.start(self.players, self.options, chance)
        return state


def read_rules(origin: Origin, typed: str, players: int | None, given: dict[str, Any]) -> Rules:
    """Checks what a user gave. Without `players`, the game has its usual number of seats."""
    try:
        game_id = find_game_id(typed)
    except InputError as error:
        raise origin.error(("game",), str(error)) from error
    game, options = load_game(game_id), given
    if game.options_type is not dict:
        reading = (origin, game.options_type, given, ("options",))
        options = call(game_id, "broke in its options", read_table, *reading)
    if players is None:
        players = game.usual_players(options)
    if players not in game.seats:
        cause = f"{game.title} takes {seats_in_words(game)} players, not {players}"
        raise origin.error(("players",), cause)
    try:
        return Rules(game_id, players, game.settle(players, options))
    except SettingError as error:
        raise origin.error(("options", error.key), error.cause) from error


def in_teams(origin: Origin, rules: Rules) -> Rules:
    if not (teams := rules.game.seat_teams(rules.players, rules.options)):
        raise origin.error(("teams",), f"{rules.game.title} has no teams at {rules.players} seats")
    return replace(rules, teams=tuple(map(int, teams)))


def adjudicated(origin: Origin, rules: Rules, adjudication: Adjudication) -> Rules:
    if adjudication.uses_evaluations and (rules.players != 2 or rules.teams):
        raise origin.error(("adjudication",), "by evaluations needs a game for two seats")
    has_range = rules.game.score_range(rules.players, rules.options)
    if adjudication.win_evaluation is not None and not has_range:
        cause = f"{rules.game.title} declares no score_range, so a win would have no score"
        raise origin.error(("adjudication", "win_evaluation"), cause)
    return replace(rules, adjudication=adjudication)


def default_rules(game_id: str, players: int | None = None) -> Rules:
    """Takes the default options and, without `players`, the game's smallest table."""
    return read_rules(Origin(game_id), game_id, players or load_game(game_id).seats[0], {})


def allowed_rules(game_id: str, sizes: Iterable[int]) -> Iterator[Rules]:
    """Yields the default rules at each of these table sizes that they allow."""
    for players in sizes:
        with suppress(InputError):
            yield default_rules(game_id, players)
