"""A sample submission, which plays at random."""

from arena.sdk import serve

serve(lambda turn: turn.rng.choice(turn.legal), batch="auto")
