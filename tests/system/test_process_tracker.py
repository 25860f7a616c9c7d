"""Which processes join a bot's tree, on a process table like that of Windows."""

from dataclasses import dataclass

import psutil
import pytest

from arena.system import process_tracker

BOT, OTHER = 50, 60


@pytest.fixture
def table(monkeypatch):
    """Maps an id to the id of the parent and the time of creation."""
    rows = {1: (0, 0)}

    @dataclass
    class Process:
        pid: int

        def __post_init__(self):
            self.parent, self.created = rows[self.pid]

        def ppid(self):
            return self.parent

        def create_time(self):
            return self.created

        def is_running(self):
            return rows.get(self.pid) == (self.parent, self.created)

        def environ(self):
            return {}

    monkeypatch.setattr(psutil, "Process", Process)
    monkeypatch.setattr(psutil, "pids", lambda: list(rows))
    monkeypatch.setattr(psutil, "pid_exists", rows.__contains__)
    monkeypatch.setattr(process_tracker, "NATIVE", False)
    return rows


@pytest.mark.parametrize(
    ("later", "joins"),
    [
        ({OTHER: (BOT, 11)}, True),
        ({OTHER: (BOT, 5)}, False),
        ({BOT: (1, 20), OTHER: (BOT, 21)}, False),
    ],
    ids=["its child", "an orphan of an earlier holder of its id", "a child of a later holder"],
)
def test_only_a_true_child_joins_the_tree(table, later, joins):
    tracker = process_tracker.ProcessTracker()
    table[BOT] = (1, 10)
    tree = tracker.adopt(BOT, "marker")
    table |= later
    tracker.update()
    assert (OTHER in tree.members) == joins
