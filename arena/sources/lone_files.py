"""The source files that are a bot by themselves, with no bot.toml."""

from pathlib import Path

from arena.model.settings import TransportName, Words

_CPP = ("c++", "-x", "c++", "-std=gnu++2a")
_COMPILERS = {".c": ("cc", "-x", "c"), ".cc": _CPP, ".cpp": _CPP, ".cxx": _CPP}
COMPILED_SUFFIXES = tuple(_COMPILERS)
LONE_SUFFIXES = (".py", *COMPILED_SUFFIXES)
IN_WORDS = "one .py, .c or .cpp file"
PROGRAM = "./compiled-bot"
_SEARCHED_BYTES = 2**24


def is_lone_file(path: Path) -> bool:
    return path.suffix.lower() in LONE_SUFFIXES


def compiling(source: Path) -> Words:
    compiler = _COMPILERS[source.suffix.lower()]
    return (*compiler, "-O2", "-pthread", "-o", PROGRAM, f"./{source.name}", "-lm")


def transport_of(source: Path) -> TransportName:
    """Every UCI engine must print this word, and no other bot has a use for it."""
    with source.open("rb") as file:
        return "uci" if b"uciok" in file.read(_SEARCHED_BYTES) else "stdio"
