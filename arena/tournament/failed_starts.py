"""Giving a bot that could not start another try, whenever its run is resumed."""

from collections.abc import Callable
from dataclasses import replace

from arena.model.errors import HarnessError
from arena.model.listener import Listener
from arena.store.voids import SET_ASIDE
from arena.store.writer import RunWriter
from arena.tournament.disqualification import is_for_starting
from arena.workers.backend import Workers
from arena.workers.jobs import Job, WorkerDeath

_POLL_SECONDS = 0.25


def retry_starts(
    run: RunWriter, workers: Workers, listener: Listener, until: Callable[[], bool]
) -> None:
    """Lets those back in that start now, and makes the games that they missed due again.

    A bot is told nothing of a game before it has started, so it dodges none in this way. One that
    still fails changes nothing, or its rivals would replay the substitute's games at each resume.
    """
    if run.state.closed:
        return
    out = [name for name, bot in run.bots.items() if is_for_starting(bot.ban)]
    for name in _those_that_start(run, workers, out, until):
        run.put_bot(replace(run.bots[name], ban=None))
        listener.note(f"{name} starts now, so it is back in")
    banned = run.banned
    for order, slot, bots in run.failed_starts():
        if not bots <= banned:
            run.retire([order])
            run.add_voids([slot], SET_ASIDE)
    run.retire_games_missed()
    run.commit()


def _those_that_start(
    run: RunWriter, workers: Workers, names: list[str], until: Callable[[], bool]
) -> list[str]:
    waiting, started = names[::-1], []
    trying: dict[int, str] = {}
    while trying or (waiting and not until()):
        idle = [it for it in workers.numbers if it not in trying]
        for worker in idle[: len(waiting)]:
            trying[worker] = waiting.pop()
            workers.send(worker, [_job_without_games(run, trying[worker])])
        if (received := workers.receive(_POLL_SECONDS)) and received[0] in trying:
            name, event = trying.pop(received[0]), received[1]
            if not isinstance(event, WorkerDeath):
                run.add_output(event.output)
                started += [name] if event.has_started else []
            elif event.error:
                raise HarnessError(f"{event.error}. The same command resumes the run.")
    return started


def _job_without_games(run: RunWriter, name: str) -> Job:
    table = (name,)
    return Job(table, 0, (), run.dealer(table), own_clocks=run.own_clocks(table))
