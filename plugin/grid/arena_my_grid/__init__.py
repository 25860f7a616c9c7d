"""A game for arena."""
