"""Bot processes that several games use at once."""

from collections import Counter
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from typing import Any, TypeVar

from arena.referee.batching import AUTOMATIC_GAMES
from arena.runtime.bot import HostedBot
from arena.runtime.host import Host
from arena.workers.jobs import Job
from arena.workers.pool import Pool

T = TypeVar("T")


class SharedPool(Pool):
    """Use it, and every bot that computes, only through `run`.

    So one such bot thinks at a time, with its usual clock. That thread also outlives every
    sandbox that it starts.
    """

    def __init__(self, host: Host, size: int) -> None:
        super().__init__(host, size)
        self._thread = ThreadPoolExecutor(1)
        self._games: Counter[HostedBot] = Counter()

    def run(self, work: Callable[..., T], *arguments: Any) -> T:
        return self._thread.submit(work, *arguments).result()

    def _is_free(self, bot: HostedBot) -> bool:
        most = AUTOMATIC_GAMES if bot.batching.is_automatic else bot.batching.games
        return bool(bot.access.in_flight) or self._games[bot] < most

    def lend(self, name: str, job: Job) -> HostedBot:
        bot = super().lend(name, job)
        self._games[bot] += 1
        return bot

    def give_back(self, bot: HostedBot) -> None:
        self._games -= Counter([bot])

    def holds(self, bot: HostedBot) -> bool:
        return any(it.bot is bot for it in self._warm)

    def retire(self, bot: HostedBot) -> bool:
        """Returns whether this is the first game to give the process up."""
        if is_first := self.holds(bot):
            self.discard(bot)
        return is_first

    def _make_room(self, job: Job) -> None:
        if len(self._warm) >= self._size:
            self._stop([it for it in self._warm if not self._games[it.bot]][:1])
