"""Searching for the params with which a bot plays best."""
