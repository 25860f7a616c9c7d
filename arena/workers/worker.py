"""A worker process, which referees the jobs that it is sent on bots that it keeps running."""

import gc
import os
from queue import Empty

from arena.system.cores import pin_to, use_batch_scheduling
from arena.system.python_child import Parent, serve_parent

# gRPC's newer client passes each reply through a pool of threads: a tenth of a decision. A
# release without this switch ignores it.
GRPC_EXPERIMENTS = "-event_engine_client"


_IDLE_SECONDS = 60
"""After so long without a job, a worker stops its bots to free their memory."""


def main(parent: Parent) -> None:
    gc.set_threshold(50_000)  # Games leave no cycles, and the default costs a tenth of their time.
    os.environ.setdefault("GRPC_EXPERIMENTS", GRPC_EXPERIMENTS)

    from arena.runtime.host import Host
    from arena.workers.jobs import JobReport
    from arena.workers.play import play_jobs
    from arena.workers.pool import Pool

    workspace, cores = parent.receive()
    pin_to(cores)  # Threads inherit this, so it comes before the game or gRPC starts one.
    setup = parent.receive()
    host = Host(setup.hosting, workspace)
    inbox = parent.listen(on_hang_up=host.abandon)
    use_batch_scheduling()  # The threads that must be prompt have started by now.
    pool = Pool(host, setup.warm)
    try:
        while True:
            try:
                if (message := inbox.get(timeout=_IDLE_SECONDS)) is None:
                    break
            except Empty:
                pool.stop_all()
                continue
            new_bots, jobs = message
            pool.add_bots(new_bots)
            for report in play_jobs(setup.rules, pool, jobs, parent.send):
                parent.send(report)
        pool.stop_all()
        parent.send(pool.account(JobReport()))
    finally:
        host.abandon()


if __name__ == "__main__":
    serve_parent(main)
