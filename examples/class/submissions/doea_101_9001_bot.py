"""A sample submission, which throws as many cards as it can."""

from arena.sdk import serve

serve(lambda turn: max(turn.legal, key=len), batch="auto")
