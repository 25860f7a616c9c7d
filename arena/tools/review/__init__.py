"""Finding a bot's costliest decisions, by simulation."""
