"""How long work tells its caller what is happening."""

import logging

from arena.model.text import printable

LOG = logging.getLogger("arena")


class Listener:
    """Hears notes, warnings and progress. This base class ignores them all."""

    def note(self, text: str) -> None: ...

    def warn(self, text: str) -> None: ...

    def progress(self, done: int, total: int) -> None:
        """Is told how many games are stored or skipped, and how many are scheduled."""


class LogListener(Listener):
    """Passes notes and warnings to the logger named arena."""

    def note(self, text: str) -> None:
        LOG.info(printable(text))

    def warn(self, text: str) -> None:
        LOG.warning(printable(text))
