"""Keyed hashes: everything random in a run derives from its seed through these."""

from hashlib import blake2b

_DEAL_BYTES = 16


def derive(key: bytes, *parts: str | int) -> bytes:
    """16 bytes that tell nothing of `key`, nor of what other parts would give."""
    message = b""
    for part in parts:
        field = str(part).encode()
        message += b"%d:%b" % (len(field), field)
    return blake2b(message, key=key, digest_size=16).digest()


def derive_number(key: bytes, *parts: str | int) -> int:
    """A number below 2**53, so that every language can hold it."""
    return int.from_bytes(derive(key, *parts), "big") >> 75


def seed_key(seed: str) -> bytes:
    """The root key of a run."""
    return derive(b"", "run", seed)


def chance_seed(deal: bytes) -> bytes:
    """The part of a deal's seed that decides its luck. The rest tells sharing tables apart."""
    return deal[:_DEAL_BYTES]
