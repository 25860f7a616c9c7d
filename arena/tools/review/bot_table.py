"""Simulations in which a bot plays on. It is hosted and refereed as in a tournament."""

import os
from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from itertools import chain
from pathlib import Path
from random import Random
from secrets import token_bytes
from time import time
from typing import Any, TypeVar

from arena.games.guards.errors import call
from arena.games.guards.game import GuardedGame, unguarded
from arena.games.guards.state import GuardedState
from arena.games.interface.state import State
from arena.games.rules import Rules
from arena.model.results import Action, Failure, Slot
from arena.model.settings import Clock
from arena.referee.batching import MAX_BATCH
from arena.referee.game import RefereedGame
from arena.referee.match import Match, SeatedGame
from arena.referee.player import BotError
from arena.runtime.bot import HostedBot
from arena.runtime.host import Host
from arena.runtime.spec import BotSpec, Hosting
from arena.tools.review.samples import Question, Request, Samples, imagined

T = TypeVar("T")

_MOST_FAULTS = 3
"""Each fault costs a new process, so a request is given up after so many."""
_FAILING = "broke in a simulation"


@dataclass(frozen=True)
class PolicyBot:
    spec: BotSpec
    hosting: Hosting
    clock: Clock
    seats: tuple[int, ...]
    """The game's simple policy plays the other seats, whose roles the bot lacks."""
    workspace: Path


@dataclass(frozen=True, kw_only=True)
class _Midway(Rules):
    """Rules whose game begins at a given state."""

    state: Any

    def start(self, deal: bytes, position: str = "") -> State:
        if isinstance(self.game, GuardedGame):
            return GuardedState(self.game_id, self.state, self.players, None)
        state: State = self.state
        return state


class _SimulatedGame(RefereedGame):
    """It begins after the move in question, and ends at the simulation's horizon."""

    def __init__(self, rules: _Midway, luck: bytes, seat: int, work: "_Work") -> None:
        # With the same luck, a bot has the same seed after each move. The rest makes a new id.
        super().__init__(rules, Slot(0, (), 0), luck + token_bytes(8), ("",) * rules.players)
        self.value: float | None = None
        self.is_spoiled = False
        self._sampled, self._valued_seat, self._luck = rules.state, seat, luck
        self._work = work
        self._stop_at_horizon()

    def _stop_at_horizon(self) -> None:
        simulation, state, ask = self._work.simulation, self._sampled, self._work.call
        if self.waiting_for is None or ask(simulation.horizon, state, self.step + 1):
            self.value = ask(lambda: float(simulation.value(state, self._valued_seat)))
            if self.waiting_for is not None:
                self.cut_off()

    def automatic_choice(self) -> Action | None:
        if len(self.legal) == 1 or self._work.is_given_up():
            return 0
        if self.waiting_for in self._work.seats:
            return None
        policy, rng = self._work.simulation.policy, Random(self._luck + b"%d" % self.step)
        return self._work.call(lambda: self.legal.index(policy(self._sampled, rng)))

    def choose(self, action: Action, *, earns_time: bool = True) -> None:
        if self._work.is_given_up():
            self.cut_off()
        else:
            super().choose(action, earns_time=earns_time)
            self._stop_at_horizon()

    def forfeit(self, seat: int, failure: Failure) -> None:
        self._work.faults.append(failure)
        self.is_spoiled = True
        self.cut_off()


class _Work:
    """The games of one request."""

    def __init__(self, rules: Rules, bot: PolicyBot, request: Request) -> None:
        self._game = unguarded(rules.game)
        self.simulation = self._game.simulation
        self.seats = bot.seats
        self.faults: list[Failure] = []
        self._rules = replace(rules, clock=bot.clock)
        self._request = request
        self._begun: list[list[_SimulatedGame]] = []

    def call(self, function: Callable[..., T], *arguments: object) -> T:
        return call(self._rules.game_id, _FAILING, function, *arguments)

    def is_given_up(self) -> bool:
        return len(self.faults) >= _MOST_FAULTS or time() > self._request.deadline

    def games(self) -> Iterator[SeatedGame]:
        seats = range(self._rules.players)
        for question, rng in self._request.drawn():
            if self.is_given_up():
                return
            self._begun.append(games := self.call(self._sample, question, rng))
            yield from (SeatedGame(it, seats) for it in games if it.waiting_for is not None)

    def _sample(self, question: Question, rng: Random) -> list[_SimulatedGame]:
        decision, rules = question.decision, self._rules
        state, luck = imagined(self._game, decision, rng), rng.randbytes(16)
        if recall := self.simulation.recall:
            state.events = recall(state, decision.events, rng)
        games = []
        for label in question.labels:
            (twin := state.copy()).apply(label)
            midway = _Midway(rules.game_id, rules.players, rules.options, rules.clock, state=twin)
            games.append(_SimulatedGame(midway, luck, decision.seat, self))
        return games

    def samples(self) -> Samples:
        """Stops at the first unfinished sample, since the later ones that ended are the short."""
        samples = Samples(faults=self.faults)
        for games in self._begun:
            values = [it.value for it in games if it.value is not None]
            if any(it.is_spoiled for it in games):
                samples.spoiled += 1
            elif len(values) == len(games):
                samples.rows.append(values)
            else:
                break
        return samples


class BotTable:
    """One process of the bot for each seat, since a bot may keep one game in its globals."""

    def __init__(self, rules: Rules, bot: PolicyBot) -> None:
        self._rules, self._bot = rules, bot
        self._host = Host(bot.hosting, bot.workspace / str(os.getpid()))
        self._players: list[HostedBot | None] = [None] * rules.players
        self._max_batch = MAX_BATCH
        self._start_failure: Failure | None = None

    def start(self) -> Failure | None:
        """Starts the processes that are missing. Once one has failed to start, none is tried."""
        try:
            for seat in self._bot.seats:
                if self._players[seat] is None:
                    self._restart(seat)
        except BotError as error:
            return error.failure
        return None

    def _restart(self, seat: int) -> HostedBot:
        self._discard(seat)
        if self._start_failure:
            raise BotError(self._start_failure)
        try:
            player = self._players[seat] = self._host.start(self._bot.spec)
        except BotError as error:
            self._start_failure = error.failure
            raise
        return player

    def _discard(self, seat: int) -> None:
        if player := self._players[seat]:
            self._players[seat] = None
            player.close()

    def simulate(self, request: Request) -> Samples:
        work = _Work(self._rules, self._bot, request)
        games = work.games()
        while not work.is_given_up() and (first := next(games, None)):
            if failure := self.start():
                first.game.forfeit(0, failure)
                break
            self._play(chain([first], games), work)
        return work.samples()

    def _play(self, games: Iterator[SeatedGame], work: _Work) -> None:
        """Plays until the games are over, or a process has failed."""
        known = len(work.faults)
        match = Match(self._players, self._bot.clock, self._max_batch, self._restart)
        for _ in match.play(games):
            pass
        if len(work.faults) == known:  # A fault in a batch or after a game spoils no sample.
            work.faults += match.failed.values()
        if match.failed_batches:
            self._max_batch = 1
        for seat, player in enumerate(self._players):
            if seat in match.failed:
                self._discard(seat)
            elif player:
                player.take_output()
                player.rest()
