"""The contract suite, step by step, for someone who writes a game."""

import os
import subprocess
import sys
from collections.abc import Callable, Iterator
from contextlib import closing
from functools import partial
from itertools import cycle
from operator import itemgetter
from pathlib import Path
from random import Random
from time import monotonic
from typing import Literal

from arena.games.checks import action_contract, contract
from arena.games.checks.contract import ContractError, GameSetup
from arena.games.guards.errors import GameError
from arena.games.guards.game import is_simultaneous
from arena.games.interface.chance import Chance
from arena.games.registry import builtin_bots, find_game_id, game_ids, load_game, register_folder
from arena.games.rules import allowed_rules, default_rules
from arena.model.errors import InputError
from arena.model.listener import Listener
from arena.model.settings import Limits
from arena.model.text import counted, last_lines
from arena.model.verdict import Verdict
from arena.referee.player import BotError
from arena.runtime.builtin import builtin_program
from arena.runtime.host import open_host
from arena.sandbox.availability import use_sandbox
from arena.tools.check.trial_games import play_trial_games, trial_game

_MAX_GAMES = 200
_STEP_SECONDS = 2.0
_TWINS = 10
_HASH_SEEDS = (1, 2, 3)

_Finding = tuple[Literal["ok", "warning", "skipped"], str]


def games_of(typed: str) -> list[str]:
    """`typed` is a plug-in's folder, installed or not, or else an id."""
    folder = Path(typed)
    if typed and os.path.isfile(folder / "pyproject.toml"):
        return register_folder(folder)
    try:
        return [find_game_id(typed)]
    except InputError as error:
        if os.path.isdir(typed) or folder.name != typed:
            ids = ", ".join(game_ids())
            cause = f"is no folder with a pyproject.toml, nor an installed game ({ids})"
            raise InputError(f"{typed}: {cause}") from error
        raise


def check_rules(typed: str, listener: Listener) -> Iterator[Verdict]:
    """Each game's verdicts end with its first failure, on which later steps would stumble too."""
    for game_id in games_of(typed):
        step, detail = "load", ""
        try:
            suite = _Suite(typed, game_id, listener)
            for step, check in suite.steps():
                yield Verdict(step, *check(), game=game_id)
            continue
        except GameError as error:
            summary = f"the game {error.cause}"
        except ContractError as error:
            summary = str(error)
        except BotError as error:
            summary, detail = f"{error.failure.kind}: {error}", error.failure.last_output()
        yield Verdict(step, "failed", summary, detail, game_id)


def _tables(game_id: str) -> list[GameSetup]:
    allowed = allowed_rules(game_id, load_game(game_id).seats)
    return [GameSetup(it.game, it.players, it.options) for it in allowed]


def _fingerprints(tables: list[GameSetup]) -> str:
    return " ".join(contract.fingerprint(table, Random(0)) for table in (tables[0], tables[-1]))


class _Suite:
    def __init__(self, typed: str, game_id: str, listener: Listener) -> None:
        self._typed = typed
        self._game_id = game_id
        self._listener = listener
        self._game = load_game(game_id)
        self._tables = _tables(game_id)

    def steps(self) -> Iterator[tuple[str, Callable[[], _Finding]]]:
        yield "load", self._load
        yield "ends", self._ends
        yield "ends without variety", self._ends_without_variety
        if is_simultaneous(self._tables[0].start(Chance(b""))):
            yield "pending choices", self._pending_choices
        if self._game.action_type is not None:
            yield "open actions", self._open_actions
        yield "replays", self._replays
        yield "replays elsewhere", self._replays_elsewhere
        yield "chance", self._chance
        yield "secrets", self._secrets
        yield "shown", self._shown
        for name, script in builtin_bots(self._game).items():
            yield f"built-in bot {name}", partial(self._plays, script)

    def _games(self) -> Iterator[tuple[GameSetup, Random]]:
        """Yields a game at every table size, and then as many more as there is time for."""
        deadline = monotonic() + _STEP_SECONDS
        for number, table in zip(range(_MAX_GAMES), cycle(self._tables)):
            if number >= len(self._tables) and monotonic() > deadline:
                return
            yield table, Random(number)

    def _load(self) -> _Finding:
        for table in self._tables:  # The guard raises for a wrong declaration.
            self._game.seat_roles(table.players, table.options)
        sizes = ", ".join(str(table.players) for table in self._tables)
        return "ok", f"{self._game.title}, which its default options allow at {sizes} seats"

    def _ends(self) -> _Finding:
        steps = [contract.check_ending(*game) for game in self._games()]
        lengths = f"{min(steps):,} to {max(steps):,} moves"
        return "ok", f"{counted(len(steps), 'random game')} of {lengths}, with sound scores"

    def _ends_without_variety(self) -> _Finding:
        for table in self._tables:
            for end in (0, -1):
                contract.check_ending(table, Random(0), itemgetter(end))
        return "ok", "also when every seat always takes the first label, or the last"

    def _pending_choices(self) -> _Finding:
        checked = sum(action_contract.check_pending_choices(*game) for game in self._games())
        return "ok", f"{counted(checked, 'choice')} stayed secret until all had chosen"

    def _open_actions(self) -> _Finding:
        tried = sum(action_contract.check_odd_actions(*game) for game in self._games())
        return "ok", f"{counted(tried, 'odd action')} were refused, or did no harm"

    def _replays(self) -> _Finding:
        games = [contract.check_replay(*game) for game in self._games()]
        return "ok", f"{counted(len(games), 'game')}, from the seed and the labels alone"

    def _replays_elsewhere(self) -> _Finding:
        ours = _fingerprints(self._tables)
        for seed in _HASH_SEEDS:
            child = subprocess.run(
                [sys.executable, "-P", "-m", __name__, self._typed, self._game_id],
                env={**os.environ, "PYTHONHASHSEED": str(seed)},
                capture_output=True,
                errors="replace",
            )
            if child.returncode:
                raise ContractError(f"it fails in a new process: {last_lines(child.stderr, 1)}")
            if child.stdout.split()[-2:] != ours.split():
                raise ContractError(
                    "another process gives another game from the same seed; sort every set "
                    "before you use its order, and use neither hash() nor id()"
                )
        return "ok", f"{len(_HASH_SEEDS)} other processes give the same games"

    def _chance(self) -> _Finding:
        for game in self._games():
            if draw := contract.repeated_draw(*game):
                repeat = "the {} '{}' is drawn twice in a game".format(*draw)
                return "warning", f"{repeat}, with the same result; give each draw its own name"
        return "ok", "no draw is repeated"

    def _secrets(self) -> _Finding:
        if not self._tables[0].has_secrets:
            return "skipped", "the game claims to hide nothing; if it does hide, write `known_to`"
        if compared := sum(contract.check_secrets(*game, _TWINS) for game in self._games()):
            return "ok", f"{counted(compared, 'view')} stayed the same when a secret was changed"
        return "skipped", "by `known_to`, no draw or choice is hidden from any seat"

    def _shown(self) -> _Finding:
        games = [contract.check_showing(*game) for game in self._games()]
        return "ok", f"{counted(sum(games), 'step')} as replays and exports show them"

    def _plays(self, script: Path) -> _Finding:
        rules = default_rules(self._game_id)
        sandbox = use_sandbox("auto", self._listener)
        self._listener = Listener()  # one warning about the sandbox is enough
        with open_host(rules, Limits(), sandbox, "check") as host:
            bot = host.start(builtin_program(self._game_id, script, (), {}))
            with closing(bot):
                games = [trial_game(rules, number) for number in range(rules.players)]
                decisions = len(play_trial_games(bot, rules, games))
        return "ok", f"{counted(decisions, 'decision')}, from every seat, without a fault"


if __name__ == "__main__":
    games_of(sys.argv[1])
    print(_fingerprints(_tables(sys.argv[2])))
