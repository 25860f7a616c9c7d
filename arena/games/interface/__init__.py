"""What a game's author builds on."""
