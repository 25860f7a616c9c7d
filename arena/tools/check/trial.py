"""Trying a bot in the situations that a tournament will put it in."""

from collections.abc import Collection, Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import replace
from functools import partial
from time import monotonic
from typing import Literal

from arena.builds.builder import Builder
from arena.builds.step import BuildError
from arena.games.guards.errors import GameError
from arena.games.rules import Rules, allowed_rules
from arena.model.results import Action, Failure, FaultKind
from arena.model.settings import Access, Adjudication, Limits
from arena.model.text import counted
from arena.model.verdict import Verdict
from arena.referee.batching import Batching, is_slow
from arena.referee.match import SeatedGame
from arena.referee.player import BotError
from arena.runtime.bot import HostedBot
from arena.runtime.host import STOP_SECONDS, Host, open_host
from arena.runtime.spec import Program
from arena.sources.bundle import Bundle
from arena.tools.check.trial_games import (
    BOT,
    LARGEST_BATCH,
    first_choices,
    play_trial_games,
    trial_game,
)
from arena.transports.interface import OtherGameError

_GAMES_IN_A_ROW = 4
_FEW_STEPS = 8
_MIXED_GAMES = 4
_MIXED_REPEATS = 4
_DEALS_SEARCHED = 1000
_SEARCH_SECONDS = 2
_OUTAGE_SECONDS = 5


def check_bot(
    name: str,
    bundle: Bundle,
    games: Sequence[Rules],
    limits: Limits,
    builder: Builder,
    *,
    any_table: bool,
    env: Mapping[str, str] | None = None,
    access: Access | None = None,
    barred: Collection[int] = (),
) -> Iterator[Verdict]:
    """With `any_table`, a bot may decline some of the games, and meets their largest tables.

    It is never given one of the `barred` seats.
    """
    if bundle.doubt:
        yield Verdict("sources", "warning", bundle.doubt)
    began = monotonic()
    try:
        program = replace(builder.build(name, bundle), env=env or {}, access=access or Access())
    except BuildError as error:
        yield Verdict("build", "failed", error.reason, error.output)
        return
    yield Verdict("build", "ok", f"ready in {monotonic() - began:.1f} s")
    declined = 0
    for rules in games:
        with open_host(
            rules, replace(limits, outage_seconds=_OUTAGE_SECONDS), builder.sandbox, "check"
        ) as host:
            trial = _Trial(host, rules, any_table, barred)
            try:
                for verdict in trial.steps(program):
                    yield replace(verdict, game=rules.game_id)
            except GameError as error:
                declined += 1
                if declined == len(games):
                    raise
                yield Verdict(trial.step, "skipped", f"{error}", game=rules.game_id)
            except BotError as error:
                declined += isinstance(error, OtherGameError)
                excused = isinstance(error, OtherGameError) and declined < len(games)
                failure = error.failure
                summary = f"{failure.kind}: {failure.reason}".removeprefix(f"{trial.step}: ")
                status: Literal["skipped", "failed"] = "skipped" if excused else "failed"
                yield Verdict(trial.step, status, summary, failure.last_output(), rules.game_id)
                if not excused:
                    return


def _actions(games: Sequence[SeatedGame]) -> list[Sequence[Action]]:
    return [seated.game.record().outcome.actions for seated in games]


class _Trial:
    def __init__(self, host: Host, rules: Rules, any_table: bool, barred: Collection[int]) -> None:
        self.step = "start"
        self._host = host
        self._rules = rules
        self._any_table = any_table
        self._game_at = partial(trial_game, barred=barred)
        self._decisions = 0
        self._cpu_seconds = 0.0
        self._slowest = 0.0

    def steps(self, program: Program) -> Iterator[Verdict]:
        """Raises BotError, with `step` at the one that failed."""
        bot = self._host.start(program)
        try:
            yield from self._play_steps(bot)
        except BaseException:
            bot.close()
            raise
        if (lag := self._host.lag_seconds) > 1:
            summary = f"it was overloaded or stood still for {lag:.1f} s, which was not charged"
            yield Verdict("machine", "warning", summary)
        if self._host.stop([bot]):
            yield Verdict("shutdown", "ok", "it exits when asked")
        else:
            summary = f"it still ran {STOP_SECONDS:g} s after SIGTERM, and was killed"
            yield Verdict("shutdown", "warning", summary)

    def _play_steps(self, bot: HostedBot) -> Iterator[Verdict]:
        rules, clock = self._rules, self._rules.clock
        yield self._ok(f"{bot.start_seconds * 1000:,.0f} ms, of {clock.start_ms:,} allowed")

        self.step = "games in a row"
        if bot.access.in_flight:  # Its answers may cost money, and take minutes.
            game = self._game_at(
                replace(rules, adjudication=Adjudication(_FEW_STEPS + rules.openings.moves)), 0
            )
            yield self._ok(f"{counted(self._play(bot, [game]), 'decision')}; more would cost money")
            return
        asked = self._play(bot, [self._game_at(rules, number) for number in range(_GAMES_IN_A_ROW)])
        yield self._ok(f"{_GAMES_IN_A_ROW} games, {counted(asked, 'decision')}")

        self.step = "game over before its turn"
        cut_short = self._game_at(rules, _GAMES_IN_A_ROW)
        for rival in set(cut_short.seats) - {cut_short.seats[BOT]}:
            cut_short.game.forfeit(rival, Failure(FaultKind.START, "did not start"))
        self._play(bot, [cut_short])
        yield self._ok("it takes the end of a game that it never saw")

        self.step = "longest legal list"
        numbers = range(_GAMES_IN_A_ROW + 1, _GAMES_IN_A_ROW + 1 + _DEALS_SEARCHED)
        sizes = reversed(rules.game.seats) if self._any_table else ()
        largest = next(allowed_rules(rules.game_id, sizes), rules)
        longest, number = self._longest_first_turn(largest, numbers)
        self._play(bot, [self._game_at(largest, number)])
        what = f"{longest} actions" if longest or not rules.game.action_type else "an open action"
        yield self._ok(f"{what}, at {largest.players} seats")

        yield from self._batch_steps(bot, numbers.stop)

        summary = f"{self._slowest * 1000:,.1f} ms, of {clock.move_ms:,} for a move"
        if self._slowest * 1000 > clock.move_ms:
            summary += f"; the rest came out of the reserve of {clock.reserve_ms:,} ms a game"
            yield Verdict("slowest move", "warning", summary)
        else:
            yield Verdict("slowest move", "ok", summary)

    def _longest_first_turn(self, rules: Rules, numbers: range) -> tuple[int, int]:
        """Returns the most labels in a first turn, and that deal. A slow game is searched less."""
        deadline, found = monotonic() + _SEARCH_SECONDS, []
        for number in numbers:
            with suppress(GameError):
                found.append((first_choices(self._game_at(rules, number)), number))
            if monotonic() > deadline:
                break
        return max(found, default=(0, numbers.start))

    def _batch_steps(self, bot: HostedBot, first: int) -> Iterator[Verdict]:
        self.step, own = "batch", bot.batching
        move_seconds = self._rules.clock.move_ms / 1000
        if own.is_automatic:
            # It goes by CPU time, since on a busy machine every bot is slow to answer.
            if is_slow(self._cpu_seconds / max(1, self._decisions), move_seconds):
                yield Verdict(self.step, "skipped", "it thinks, so it gets one game at a time")
                return
            # Only a bot that has always been quick can be sure of its time in a forced batch.
            turns = 1 if is_slow(self._slowest, move_seconds) else min(own.turns, _MIXED_GAMES)
            bot.batching = Batching(_MIXED_GAMES, turns)
        elif own.games == 1:
            yield Verdict(self.step, "skipped", "it asks for one game at a time")
            return
        size = min(bot.batching.games, LARGEST_BATCH)
        games = [self._game_at(self._rules, first + it) for it in range(size + 1)]
        self._play(bot, games, size)
        yield self._ok(f"{size} games at once")
        self.step = "games kept apart"
        yield self._compare_alone(bot, games, size, is_automatic=own.is_automatic)

    def _compare_alone(
        self, bot: HostedBot, played: list[SeatedGame], batch: int, *, is_automatic: bool
    ) -> Verdict:
        def again(count: int, at_once: int) -> list[Sequence[Action]]:
            games = [self._game_at(self._rules, it.game.slot.number) for it in played[:count]]
            self._play(bot, games, at_once)
            return _actions(games[:_MIXED_GAMES])

        def alone() -> list[Sequence[Action]]:
            return again(_MIXED_GAMES, 1)

        interleaved = _actions(played[:_MIXED_GAMES])
        if (choices := alone()) == interleaved:
            return self._ok("it chooses alike in games that are interleaved and alone")
        if choices != alone():
            cause = "its choices differ from one try to the next, so this cannot be checked"
            return Verdict(self.step, "warning", f"{cause}; draw all chance from the turn's seed")
        summary = (
            "it chooses otherwise when its games are interleaved; keep what it remembers for each "
            "game apart, or turn batches off"
        )
        # A network's sums may round otherwise in a fixed batch. A search may run out of time,
        # but not in just the same way at each repeat, however busy the machine is.
        is_sure = is_automatic and all(
            again(len(played), batch) == interleaved and alone() == choices
            for _ in range(_MIXED_REPEATS)
        )
        return Verdict(self.step, "failed" if is_sure else "warning", summary)

    def _ok(self, summary: str) -> Verdict:
        return Verdict(self.step, "ok", summary)

    def _play(self, bot: HostedBot, games: list[SeatedGame], batch: int = 1) -> int:
        assert bot.process
        before = bot.process.tree.cpu_seconds()
        times = play_trial_games(bot, self._rules, games, batch)
        self._cpu_seconds += bot.process.tree.cpu_seconds() - before
        self._decisions += len(times)
        self._slowest = max([self._slowest, *times])
        return len(times)
