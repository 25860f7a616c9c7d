"""The server's log, which all its processes write to standard error."""

import logging

from arena.model.text import printable
from arena.system.log import LOG


class _Formatter(logging.Formatter):
    def format(self, record: logging.LogRecord) -> str:
        """Indents further lines, so that a bot's words cannot pass for an entry of the log."""
        return printable(super().format(record)).replace("\n", "\n  | ")


def log_to_stderr() -> None:
    handler = logging.StreamHandler()
    handler.setFormatter(_Formatter("%(asctime)s %(levelname)s %(message)s"))
    logging.basicConfig(handlers=[handler])
    LOG.setLevel(logging.INFO)
