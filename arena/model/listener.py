"""How long work tells its caller what is happening."""


class Listener:
    """This one ignores everything."""

    def note(self, text: str) -> None: ...

    def warn(self, text: str) -> None: ...

    def progress(self, done: int, total: int) -> None:
        """Games played or skipped, also in earlier sittings, and games scheduled."""
