"""Ending a game of two seats early, once both bots agree on its result."""

from collections import deque
from math import nan

from arena.model.results import VERDICT
from arena.model.settings import Adjudication

_WINS = (f"{VERDICT}0", f"{VERDICT}1")


class Adjudicator:
    """Neither bot can bring a verdict about alone, so lying gains it nothing."""

    def __init__(self, rule: Adjudication) -> None:
        self._rule = rule
        kept = max(rule.win_moves, rule.draw_moves)
        self._latest = [deque([nan] * kept, kept) for _ in _WINS]

    def hear(self, seat: int, evaluation: float | None) -> None:
        """A move without an evaluation agrees with nothing."""
        self._latest[seat].appendleft(nan if evaluation is None else evaluation)

    def verdict(self, step: int) -> str | None:
        rule, (first, second) = self._rule, map(list, self._latest)
        if (lead := rule.win_evaluation) is not None:
            for verdict, own, rival in zip(_WINS, (first, second), (second, first), strict=True):
                pairs = zip(own[: rule.win_moves], rival, strict=False)
                if all(ahead >= lead and behind <= -lead for ahead, behind in pairs):
                    return verdict
        if self.allows(VERDICT, step):
            both = first[: rule.draw_moves] + second[: rule.draw_moves]
            if all(abs(it) <= (rule.draw_evaluation or 0) for it in both):
                return VERDICT
        return None

    def allows(self, verdict: str, step: int) -> bool:
        if verdict == VERDICT:
            return self._rule.draw_evaluation is not None and step >= self._rule.draw_from_step
        return verdict in _WINS and self._rule.win_evaluation is not None
