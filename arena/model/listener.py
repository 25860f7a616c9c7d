"""How long work tells its caller what is happening."""

from arena.model.text import printable


class Listener:
    """Hears notes, warnings and progress. This base class ignores them all."""

    def note(self, text: str) -> None: ...

    def warn(self, text: str) -> None: ...

    def progress(self, done: int, total: int) -> None:
        """Is told how many games are stored or skipped, and how many are scheduled."""


class WarningRecorder(Listener):
    """Passes everything on to another listener, and keeps the warnings for the result."""

    def __init__(self, listener: Listener) -> None:
        self.warnings: list[str] = []
        self._listener = listener

    def note(self, text: str) -> None:
        self._listener.note(text)

    def warn(self, text: str) -> None:
        self.warnings.append(printable(text))
        self._listener.warn(text)

    def progress(self, done: int, total: int) -> None:
        self._listener.progress(done, total)
