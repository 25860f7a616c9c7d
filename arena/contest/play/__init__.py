"""The games of a contest: its ladder and its final."""
