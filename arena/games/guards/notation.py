"""The notation of a game from elsewhere, held to the interface at every call."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from copy import deepcopy
from dataclasses import replace
from typing import Any

from arena.games.guards.errors import GameError, call
from arena.games.guards.state import GuardedState, guarded
from arena.games.interface.chance import Chance
from arena.games.interface.notation import Notation, Opening, WrittenGame


class GuardedNotation(Notation):
    def __init__(
        self, game_id: str, inner: Notation, guard: Callable[[Any, int], GuardedState]
    ) -> None:
        self.game_id = game_id
        self.name, self.book_suffixes = str(inner.name), tuple(inner.book_suffixes)
        self._inner, self._guard = inner, guard

    def entries(self, suffix: str, lines: Iterable[str]) -> Iterator[tuple[int, str]]:
        return self._inner.entries(suffix, lines)

    def openings(self, suffix: str, entry: str, options: Any) -> Sequence[Opening]:
        def read() -> list[Opening]:
            found = self._inner.openings(suffix, entry, options)
            return [Opening(str(position), tuple(map(str, labels))) for position, labels in found]

        try:
            return call(self.game_id, "broke in its notation's openings()", read)
        except GameError as error:
            if isinstance(error.__cause__, ValueError):
                raise error.__cause__ from None
            raise

    @guarded("its notation's start()")
    def start(self, players: int, options: Any, chance: Chance, position: str) -> GuardedState:
        return self._guard(self._inner.start(players, deepcopy(options), chance, position), players)

    @guarded("its notation's write()")
    def write(self, game: WrittenGame, options: Any) -> str:
        return str(self._inner.write(replace(game, start=game.start.own), options))
