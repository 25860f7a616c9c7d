"""A stored game, played again from its deal and actions."""

from collections import deque
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from itertools import islice
from math import isclose
from typing import Literal

from arena.games.rules import Rules
from arena.model.errors import HarnessError
from arena.model.results import Action, GameRecord
from arena.model.settings import Clock
from arena.referee.game import RefereedGame


class ReplayError(HarnessError):
    """The stored actions do not fit the rules."""

    def __init__(self, message: str, cause: str = "") -> None:
        super().__init__(message)
        self.cause = cause


@dataclass(frozen=True, kw_only=True)
class OtherRelease(Rules):
    """Rules from another release of a library than played the run. They may well be the same."""

    played_with: str


@dataclass(frozen=True)
class Step:
    """One seat's part in a step. The parts of a simultaneous step share their number."""

    number: int
    seat: int
    legal: Sequence[str]
    chosen: Action | None
    """None where the bot forfeited instead of choosing."""
    by: Literal["bot", "forced", "substitute", "opening"]

    @property
    def action(self) -> str | None:
        """The label, or the JSON text of an open action."""
        return self.legal[self.chosen] if isinstance(self.chosen, int) else self.chosen


class Replay:
    """It yields each step while `game` stands just before it, and raises ReplayError."""

    def __init__(
        self, rules: Rules, record: GameRecord, own_clocks: Mapping[str, Clock] | None = None
    ) -> None:
        self._rules = rules
        self._outcome = record.outcome
        absent, position = record.outcome.absent, record.outcome.position
        self.game = RefereedGame(
            rules, record.slot, record.deal, record.bots, absent, own_clocks, position
        )
        self.state = self.game.state

    def steps(self) -> Iterator[Step]:
        """Yields every action, also the opening's, the forced ones and the substitute's."""
        return (step for step in self.all_steps() if step.chosen is not None)

    def turns(self) -> Iterator[Step]:
        """Yields every decision that a bot was asked, also one at which it forfeited."""
        return (step for step in self.all_steps() if step.by == "bot")

    def all_steps(self) -> Iterator[Step]:
        """Yields both of those."""
        game, outcome = self.game, self._outcome
        times = list(map(iter, outcome.move_times))
        faults = {(fault.seat, fault.step): fault.failure for fault in outcome.faults}
        actions = iter(outcome.moves)
        for action in islice(actions, outcome.opening - bool(outcome.position)):
            if game.waiting_for is None or not self._is_legal(action):
                raise misfit(self._rules, f"its action at step {game.step} is not legal")
            yield Step(game.step, game.waiting_for, game.legal, action, "opening")
            game.choose_for_opening(action)
        for (faulty, _), failure in faults.items():
            if not outcome.move_times[faulty]:  # It failed as it started, and was never asked.
                game.forfeit(faulty, failure)
        left = deque(actions)
        while (seat := self._next_seat(left)) is not None:
            if (
                not left
                and game.adjudicator
                and game.adjudicator.allows(outcome.verdict, game.step)
            ):
                game.adjudicate(outcome.verdict)
                break
            number, legal, automatic = game.step, game.legal, game.automatic_choice()
            if automatic is None and (seat, number) in faults:
                yield Step(number, seat, legal, None, "bot")
                game.charge(next(times[seat], 0.0))
                game.forfeit(seat, faults[seat, number])
                continue
            if not left:
                raise misfit(self._rules, f"its actions end at step {number}, before the game does")
            if not self._is_legal(chosen := left.popleft()) or automatic not in (None, chosen):
                raise misfit(self._rules, f"its action at step {number} is not legal")
            if automatic is None:
                yield Step(number, seat, legal, chosen, "bot")
                game.charge(next(times[seat], 0.0))
            else:
                by: Literal["forced", "substitute"] = "forced" if len(legal) == 1 else "substitute"
                yield Step(number, seat, legal, chosen, by)
            game.choose(chosen)
        if left:
            raise misfit(self._rules, "its actions go on after the game has ended")
        if not all(map(isclose, game.scores, outcome.scores)):
            raise misfit(self._rules, "its scores are not those that replaying it gives")

    def _next_seat(self, actions_left: Sequence[Action]) -> int | None:
        """A game stored by 0.1 had no limit on its steps, and ended at once when it was decided."""
        game = self.game
        if game.is_cut_off or game.is_decided:
            later = [it for it in self._outcome.faults if it.step >= game.step]
            if game.is_cut_off and (actions_left or later):
                game.lift_step_limit()
            elif not actions_left and all(it.seat != game.waiting_for for it in later):
                game.end_unasked()
        return game.waiting_for

    def _is_legal(self, action: Action) -> bool:
        if isinstance(action, int):
            return 0 <= action < len(self.game.legal)
        return not self.game.legal and self.game.judge(action) == action


def misfit(rules: Rules, cause: str) -> ReplayError:
    advice = "the rules have changed without a new rules_version, or fail `arena check-game`"
    if isinstance(rules, OtherRelease):
        advice = f"install {rules.played_with}, which played it"
    message = f"a stored game does not fit '{rules.game_id}', as {cause}; {advice}"
    return ReplayError(message, cause)


def early_end(rules: Rules, record: GameRecord) -> str:
    """Says why the referee ended a game that had no fault, if it did."""
    outcome = record.outcome
    if winner := outcome.verdict[1:]:
        return f"Adjudicated, as both bots saw seat {winner} winning."
    if outcome.verdict:
        return "Adjudicated as a draw, as both bots saw the game level."
    if len(outcome.moves) < (longest := rules.longest_game):
        return ""
    replay = Replay(rules, record)
    deque(replay.all_steps(), maxlen=0)
    if not replay.game.is_cut_off:
        return ""
    return f"A draw, as the game had not ended after {longest:,} steps, the most that it may take."
