"""Building a bot and trying it, before it enters a tournament."""
