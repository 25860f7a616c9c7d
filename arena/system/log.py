"""The logger named arena, which all the processes of a server write to standard error."""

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


class _Formatter(logging.Formatter):
    def format(self, record: logging.LogRecord) -> str:
        """Indents further lines, so that a bot's words cannot pass for an entry of the log."""
        return printable(super().format(record)).replace("\n", "\n  | ")


def log_to_stderr() -> None:
    handler = logging.StreamHandler()
    handler.setFormatter(_Formatter("%(asctime)s %(levelname)s %(message)s"))
    logging.basicConfig(handlers=[handler])
    LOG.setLevel(logging.INFO)
