"""Sharing out the cores of a host among the Dask workers on it."""

from collections import Counter
from collections.abc import Iterator
from contextlib import contextmanager
from threading import Lock

from arena.workers.cluster.machine import POLL_SECONDS, Machine, MachineGoneError

_Core = tuple[str, int]


class HostCores:
    """Any thread may use it."""

    def __init__(self) -> None:
        self._taken: Counter[_Core] = Counter()
        self._lock = Lock()

    @contextmanager
    def share_of(self, machine: Machine) -> Iterator[list[int]]:
        """Gives the cores for one referee. While others have them all, it waits for one to end."""
        while (position := self._take(machine)) is None:
            if machine.gone.wait(POLL_SECONDS):
                raise MachineGoneError
        try:
            yield machine.core_shares[position]
        finally:
            with self._lock:
                self._taken -= _cores(machine, position)

    def _take(self, machine: Machine) -> int | None:
        shares = [_cores(machine, it) for it in range(len(machine.core_shares))]
        # A core is in several shares only where the file asks for more referees than cores.
        allowed = sum(shares, Counter[_Core]())
        with self._lock:
            free = [it for it in shares if all(self._taken[core] < allowed[core] for core in it)]
            if not free:
                return None
            share = min(free, key=lambda it: max(self._taken[core] for core in it))
            self._taken += share
            return shares.index(share)


def _cores(machine: Machine, position: int) -> Counter[_Core]:
    """Where nothing can be pinned, a share is empty, and its position stands for a core."""
    return Counter((machine.host, core) for core in machine.core_shares[position] or [position])


def referees_by_host(machines: list[Machine]) -> list[int]:
    """Counts the referees that each host will run."""
    counts = []
    for host in {it.host for it in machines}:
        own = [it for it in machines if it.host == host]
        plans = {str(it.core_shares): len(it.core_shares) for it in own}
        counts.append(min(sum(it.worker_count for it in own), sum(plans.values())))
    return counts
