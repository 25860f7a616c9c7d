"""The commands that try, compare and submit bots and games."""
