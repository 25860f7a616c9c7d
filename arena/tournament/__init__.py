"""A run, from the file to the ranking."""
