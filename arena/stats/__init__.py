"""Ratings from places."""
