"""Running a game's own code, so that whatever goes wrong in it is put down to that game."""

import ctypes
import sys
import time
import traceback
from collections import Counter
from collections.abc import Callable
from functools import cache
from pathlib import Path
from threading import Thread, get_ident
from typing import Any, TypeVar

from arena.model.errors import ArenaError, HarnessError
from arena.model.text import one_line
from arena.system import bundled

T = TypeVar("T")

MAX_CALL_SECONDS = 30
_TICK_SECONDS = 1.0
_calls: dict[int, object] = {}
"""For each thread that is inside a game's code, a token for that call."""


class GameError(HarnessError):
    """A game cannot load, or has broken the interface. Never a bot's fault."""

    def __init__(self, game_id: str, cause: str) -> None:
        super().__init__(f"the game '{game_id}' {cause}")
        self.game_id = game_id
        self.cause = cause

    def __reduce__(self) -> tuple[Any, ...]:
        return GameError, (self.game_id, self.cause)


class BreachError(Exception):
    """A game gave something that the interface does not allow."""


class _StuckError(BaseException):
    """Interrupts a game that hangs. It is no Exception, since the game might catch that."""


def call(game_id: str, failing: str, function: Callable[..., T], *arguments: Any) -> T:
    """Raises GameError, with `failing` before the cause. What the game prints goes to stderr."""
    _watch()
    thread, token = get_ident(), object()
    is_outermost = _calls.setdefault(thread, token) is token
    stdout = sys.stdout
    if diverted := stdout is not sys.stderr:
        sys.stdout = sys.stderr
    try:
        return function(*arguments)
    except ArenaError:
        raise
    except (Exception, SystemExit, _StuckError) as error:
        raise GameError(game_id, f"{failing}: {_describe(error)}") from error
    finally:
        if is_outermost:
            del _calls[thread]
        if diverted:
            sys.stdout = stdout


def _describe(error: BaseException) -> str:
    if isinstance(error, BreachError):
        return one_line(str(error), 500)
    if isinstance(error, _StuckError):
        cause = f"it had not returned after {MAX_CALL_SECONDS} s"
    else:
        cause = one_line(f"{type(error).__name__}: {error}".removesuffix(": "), 500)
    own = [it for it in traceback.extract_tb(error.__traceback__) if _is_the_games(it.filename)]
    return f"{cause} ({own[-1].filename}, line {own[-1].lineno})" if own else cause


def _is_the_games(file: str) -> bool:
    """Whether this source file belongs to neither arena nor the standard library."""
    path, standard = Path(file), Path(traceback.__file__).parent
    in_library = path.is_relative_to(standard) and "site-packages" not in path.parts
    return not (file.startswith("<") or in_library or path.is_relative_to(bundled.PACKAGE))


@cache
def _watch() -> None:
    Thread(target=_interrupt_stuck_calls, name="game watch", daemon=True).start()


def _interrupt_stuck_calls() -> None:
    """It counts ticks, so that a suspended machine is not taken for a game that hangs."""
    ticks: Counter[tuple[int, object]] = Counter()
    while True:
        time.sleep(_TICK_SECONDS)
        ticks = Counter({running: ticks[running] + 1 for running in _calls.copy().items()})
        for (thread, _), count in ticks.items():
            if count * _TICK_SECONDS > MAX_CALL_SECONDS:
                ctypes.pythonapi.PyThreadState_SetAsyncExc(
                    ctypes.c_ulong(thread), ctypes.py_object(_StuckError)
                )
