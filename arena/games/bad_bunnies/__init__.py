"""Bad Bunnies, a climbing card game by Jacques Zeimet."""
