"""The logger named arena."""

import logging

from arena.model.listener import Listener
from arena.model.text import printable

LOG = logging.getLogger("arena")


class LogListener(Listener):
    """Passes notes and warnings to the logger named arena."""

    def note(self, text: str) -> None:
        LOG.info(printable(text))

    def warn(self, text: str) -> None:
        LOG.warning(printable(text))
