"""What a keeper is told."""

COMPLAINT = "landlock: "
"""A keeper that fails begins its last line with this."""
FIRST_PROCESS = 0x7A5C3E91
"""It stands in the filter for an id that is known only once the process exists."""
HOME_DESCRIPTOR = 200
"""A build inherits its home under this number, which gives that folder a fixed path."""
TCP_PORT = 50051
"""A bot on TCP is told this port, and is given a socket of its own in its place."""


class Plan:
    command: list[bytes]
    folder: bytes
    env: dict[bytes, bytes]
    parent: int
    lifeline: list[int]
    ruleset: int
    keepers_ruleset: int
    program: bytes
    numbers: dict[str, int]
    tasks: int
    private: str
    """A folder that counts as scratch space, and that only the keeper can open."""
    socket_path: str
    home: str | None
    readable: list[str]
    writable: list[str]
    listings: dict[str, list[str]]
    network: bool
    has_relay: bool
    largest_file: int | None
    """It is None for a build, whose files are measured otherwise."""
