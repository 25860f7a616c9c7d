"""Bots as people hand them in: unpacked, checked and stored."""
