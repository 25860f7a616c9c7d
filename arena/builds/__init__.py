"""Building a bot from its sources."""
