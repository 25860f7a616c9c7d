"""The policies, each of which decides what to play next in one kind of run."""
