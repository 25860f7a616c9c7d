"""What both ends of the wire agree on, beside the protos."""

VERSION = 1
SERVICE = "arena.wire.v1.BotService"
LISTEN_VARIABLE = "ARENA_LISTEN"
PARAMS_VARIABLE = "ARENA_PARAMS"
GAME_PATH_VARIABLE = "ARENA_GAME_PATH"
"""Where a plug-in lies, if Python would not find it by itself."""
NOTE_BYTES = 200
