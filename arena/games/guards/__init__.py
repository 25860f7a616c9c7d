"""What stands between arena and the code of a game from elsewhere."""
