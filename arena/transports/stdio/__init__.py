"""Lines of text on a bot's stdin and stdout."""
