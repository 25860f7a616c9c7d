"""A contest. Only `serve` and `web` need the extra `server`."""
