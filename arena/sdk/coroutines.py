"""Running a bot's async functions, all on one event loop."""

import asyncio
from collections.abc import Awaitable
from concurrent.futures import Future
from threading import Lock, Thread

_loops: list[asyncio.AbstractEventLoop] = []
_starting = Lock()


def begin(work: Awaitable[object]) -> Future[object]:
    async def awaited() -> object:
        return await work

    with _starting:
        if not _loops:
            _loops.append(asyncio.new_event_loop())
            Thread(target=_loops[0].run_forever, daemon=True).start()
    return asyncio.run_coroutine_threadsafe(awaited(), _loops[0])
