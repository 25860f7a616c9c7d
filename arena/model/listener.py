"""How long work tells its caller what is happening."""

import logging

from arena.model.text import printable

LOG = logging.getLogger("arena")


class Listener:
    """This one ignores everything."""

    def note(self, text: str) -> None: ...

    def warn(self, text: str) -> None: ...

    def progress(self, done: int, total: int) -> None:
        """Games played or skipped, also in earlier sittings, and games scheduled."""


class LogListener(Listener):
    """Passes notes and warnings to the logger named arena."""

    def note(self, text: str) -> None:
        LOG.info(printable(text))

    def warn(self, text: str) -> None:
        LOG.warning(printable(text))
