"""Ratings from places, and how sure they are."""
