"""A stored game, played again from its deal and actions."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from math import isclose
from typing import Literal

from arena.games.interface import State
from arena.model.errors import HarnessError
from arena.model.results import FaultKind, GameRecord
from arena.referee.game import RefereedGame, Rules


class ReplayError(HarnessError):
    """The stored actions do not fit the rules."""


@dataclass(frozen=True)
class OtherRelease(Rules):
    """Rules from another release of a library than played the run. They may well be the same."""

    played_with: str


@dataclass(frozen=True)
class Step:
    number: int
    seat: int
    legal: Sequence[str]
    index: int
    by: Literal["bot", "forced", "substitute"]

    @property
    def action(self) -> str:
        return self.legal[self.index]


class Replay:
    def __init__(self, rules: Rules, record: GameRecord) -> None:
        self._rules = rules
        self._outcome = record.outcome
        self.state: State = rules.start(record.deal)

    def steps(self) -> Iterator[Step]:
        """Yields each step while `state` stands just before it."""
        out_from = dict.fromkeys(self._outcome.absent, 0)
        out_from |= {fault.seat: fault.step for fault in self._outcome.faults}
        for number, index in enumerate(self._outcome.actions):
            seat = self.state.seat
            legal = () if seat is None else self.state.legal()
            if seat is None or not 0 <= index < len(legal):
                raise self._misfit(f"its action at step {number} is not legal")
            if len(legal) == 1:
                yield Step(number, seat, legal, index, "forced")
            elif seat in out_from and number >= out_from[seat]:
                yield Step(number, seat, legal, index, "substitute")
            else:
                yield Step(number, seat, legal, index, "bot")
            self.state.apply(legal[index])
        if self.state.seat is not None and self._rules.players - len(out_from) >= 2:
            raise self._misfit("its actions end before the game does")
        if not all(map(isclose, self.state.scores(), self._outcome.scores)):
            raise self._misfit("it now ends with other scores")

    def _misfit(self, cause: str) -> ReplayError:
        rules = self._rules
        advice = "the rules have changed without a new rules_version, or fail `arena check-game`"
        if isinstance(rules, OtherRelease):
            advice = f"install {rules.played_with}, which played it"
        return ReplayError(f"a stored game does not fit '{rules.game_id}', as {cause}; {advice}")


class Retrace:
    """The referee's own part in a stored game, done again."""

    def __init__(self, rules: Rules, record: GameRecord) -> None:
        self._record = record
        absent = [record.bots[seat] for seat in record.outcome.absent]
        self.game = RefereedGame(rules, record.slot, record.deal, record.bots, absent)

    def turns(self) -> Iterator[tuple[str, int | None]]:
        """Yields each bot that was asked, and its choice, while `game` waits for that choice.

        The choice is None where the bot forfeited instead.
        """
        game, bots, outcome = self.game, self._record.bots, self._record.outcome
        times = {bot: iter(outcome.move_times[seat]) for seat, bot in enumerate(bots)}
        faults = {(bots[fault.seat], fault.step): fault.failure for fault in outcome.faults}
        for (name, _), failure in faults.items():
            if failure.kind is FaultKind.START:
                game.forfeit(name, failure)
        while (bot := game.waiting_for) is not None:
            if game.step_without_asking():
                continue
            if (bot, game.step) in faults:
                yield bot, None
                game.forfeit(bot, faults[bot, game.step])
                continue
            if game.step >= len(outcome.actions):
                raise ReplayError(f"the stored actions end at step {game.step}, before the game")
            if not 0 <= (index := outcome.actions[game.step]) < len(game.legal):
                raise ReplayError(f"the stored action at step {game.step} is not legal")
            yield bot, index
            game.charge(next(times[bot], 0.0))
            game.choose(index)
