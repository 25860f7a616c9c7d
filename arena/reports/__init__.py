"""Stored runs as tables and text."""
