"""The process that referees every game with a bot that waits."""

from arena.runtime.host import Host
from arena.system.cores import pin_to
from arena.system.python_child import Parent, serve_parent
from arena.workers.jobs import JobReport
from arena.workers.waiting.games import Games
from arena.workers.waiting.shared_pool import SharedPool
from arena.workers.waiting.workers import RECALL


def main(parent: Parent) -> None:
    workspace, cores = parent.receive()
    pin_to(cores)
    setup = parent.receive()
    host = Host(setup.hosting, workspace)
    inbox = parent.listen(on_hang_up=host.abandon)
    pool = SharedPool(host, setup.warm)
    games = Games(setup, pool, parent.send, inbox.put)
    try:
        while (message := inbox.get()) is not None:
            if isinstance(message, BaseException):
                raise message
            new_bots, work = message
            if new_bots:
                games.add_bots(new_bots)
            if work == RECALL:
                games.recall()
            else:
                games.add(*work)
        pool.run(pool.stop_all)
        parent.send(pool.run(pool.account, JobReport()))
    finally:
        host.abandon()


if __name__ == "__main__":
    serve_parent(main)
