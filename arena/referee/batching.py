"""How many games a bot has in play, and how many of their turns go into one request."""

MAX_BATCH = 1024
AUTOMATIC_GAMES = 256

_BUDGET_SHARE, _LONGEST_BUDGET = 0.1, 0.02
_SLOW_BUDGETS = 2.5
_FIRST_PATIENCE, _MOST_PATIENCE = 4, 1024


class Batching:
    """The sizes that a bot has fixed."""

    is_automatic = False

    def __init__(self, games: int = 1, turns: int | None = None) -> None:
        self.games = games
        self.turns = turns or games

    def hear(self, turns: int, seconds: float, move_seconds: float) -> None:
        """Is told how long the bot took for a request with so many turns."""

    def start_over(self) -> None:
        """Is told that the bot's requests should be single for a while."""


class AutomaticBatching(Batching):
    """Sizes that grow while a bot is quick, and fall back to one as soon as it thinks.

    A request has one turn for every `patience` quick turns that the bot has answered in a row. So
    however seldom a bot thinks, about one in `patience` of those turns meets another in a request.
    """

    is_automatic = True

    def __init__(self, most_turns: int = AUTOMATIC_GAMES) -> None:
        super().__init__()
        self._most_turns = most_turns
        self._quick_turns = 0
        self._patience = _FIRST_PATIENCE

    def hear(self, turns: int, seconds: float, move_seconds: float) -> None:
        if is_slow(seconds, move_seconds):
            self._patience = min(4 * self._patience, _MOST_PATIENCE)
            self.start_over()
            return
        self._quick_turns += turns
        affordable = int(turns * _budget(move_seconds) / max(seconds, 1e-6))
        if turns < self.turns and seconds <= _budget(move_seconds):
            affordable = max(affordable, self.turns)  # A short request is mostly overhead.
        self.turns = max(1, min(affordable, self._quick_turns // self._patience, self._most_turns))
        # Rivals can see this number, so it goes by speed, and not by a count of turns.
        self.games = 1 if self.turns == 1 else min(8 * affordable, AUTOMATIC_GAMES)

    def start_over(self) -> None:
        self._quick_turns = 0
        self.games = self.turns = 1


def is_slow(seconds: float, move_seconds: float) -> bool:
    return seconds > _SLOW_BUDGETS * _budget(move_seconds)


def _budget(move_seconds: float) -> float:
    return min(_BUDGET_SHARE * move_seconds, _LONGEST_BUDGET)
