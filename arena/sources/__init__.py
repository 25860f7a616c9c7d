"""A bot's files, in every form in which people hand them in."""
