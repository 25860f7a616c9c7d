"""Finding the control groups whose limits bind this process."""

from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path

MEMBERSHIP = Path("/proc/self/cgroup")
ROOT = Path("/sys/fs/cgroup")


def groups_of(controller: str) -> Iterator[Path]:
    """Yields the folder of our group, and of each group above it, in both versions of cgroups.

    Some may not exist, since a container can have its own group mounted as the root.
    """
    with suppress(OSError):
        for line in MEMBERSHIP.read_text().splitlines():
            _, controllers, place = line.split(":", 2)
            if not controllers or controller in controllers.split(","):
                own = Path(place.lstrip("/"))
                mount = ROOT / controller if controllers else ROOT
                yield from (mount / group for group in (own, *own.parents))
