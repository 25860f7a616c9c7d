"""A worker process: its place, its setup and its jobs come in on stdin; reports go out on stdout.

When stdin closes, the coordinator is gone or wants to stop: the worker kills its bots and exits.
"""

import gc
import os
import pickle
import sys
from queue import SimpleQueue
from threading import Thread
from typing import BinaryIO, NoReturn

from arena.system.cores import pin_to, use_batch_scheduling

# gRPC's newer client passes each reply through a pool of threads: a tenth of a decision. A
# release without this switch ignores it.
GRPC_EXPERIMENTS = "-event_engine_client"


def main() -> NoReturn:
    gc.set_threshold(50_000)  # games leave no cycles, and the default costs a tenth of their time
    os.environ.setdefault("GRPC_EXPERIMENTS", GRPC_EXPERIMENTS)

    from arena.model.errors import HarnessError
    from arena.runtime.host import Host
    from arena.workers.jobs import Job, JobReport
    from arena.workers.play import play_jobs
    from arena.workers.pool import Pool

    reports = os.fdopen(os.dup(1), "wb")
    os.dup2(2, 1)  # a game that prints must not garble the reports
    orders = sys.stdin.buffer
    try:
        workspace, cores = pickle.load(orders)
        pin_to(cores)  # before the game or gRPC starts a thread
        setup = pickle.load(orders)
    except (EOFError, pickle.UnpicklingError):
        os._exit(1)
    rounds: SimpleQueue[list[Job] | None] = SimpleQueue()
    host = None

    def leave(code: int) -> NoReturn:
        if host:
            host.abandon()
        os._exit(code)

    def listen(orders: BinaryIO) -> None:
        try:
            while True:
                rounds.put(pickle.load(orders))
        finally:
            leave(1)

    def send(report: JobReport) -> None:
        try:
            pickle.dump(report, reports)
            reports.flush()
        except OSError:
            leave(1)

    try:
        host = Host(setup.hosting, workspace)
        Thread(target=listen, args=(orders,), daemon=True).start()
        use_batch_scheduling()  # after the threads that must be prompt have started
        pool = Pool(setup, host)
        for jobs in iter(rounds.get, None):
            for report in play_jobs(setup, pool, jobs):
                send(report)
        pool.close()
        send(pool.account(JobReport()))
    except (HarnessError, OSError) as error:
        send(JobReport(error=str(error)))
    except Exception:
        sys.excepthook(*sys.exc_info())
        leave(1)
    leave(0)


if __name__ == "__main__":
    main()
