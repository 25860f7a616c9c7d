"""Several runs of one field of bots, with one table over them all."""
