"""What both ends of the wire agree on, beside the protos."""

VERSION = 1
SERVICE = "arena.wire.v1.BotService"
LISTEN_VARIABLE = "ARENA_LISTEN"
PARAMS_VARIABLE = "ARENA_PARAMS"
NOTE_BYTES = 200
