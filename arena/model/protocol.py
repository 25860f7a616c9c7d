"""What both ends of the wire agree on, beside the protos."""

VERSION = 1
SERVICE = "arena.wire.v1.BotService"
LISTEN_VARIABLE = "ARENA_LISTEN"
PARAMS_VARIABLE = "ARENA_PARAMS"
PLUGIN_VARIABLE, PLUGIN_PATH_VARIABLE = "ARENA_PLUGIN", "ARENA_PLUGIN_PATH"
"""The class of a plug-in game, and where it lies if Python would not find it by itself."""
NOTE_BYTES = 200
