"""Faults and bans in fixed words. A stored reason may quote a bot, a compiler or a path."""

import re

from arena.model.results import Failure, FaultKind
from arena.store.records import Ban

_FAULTS = {
    FaultKind.TIMEOUT: "ran out of time",
    FaultKind.CRASH: "crashed",
    FaultKind.ILLEGAL: "chose an illegal action",
    FaultKind.PROTOCOL: "broke the protocol",
    FaultKind.START: "could not start",
    FaultKind.RESOURCE: "went over a resource limit",
}
_HARNESS_WORDS = re.compile(
    r"could not start|cannot be read|failed to build|forfeited [^;:]+(?=; the last by )"
)


def failure_in_words(failure: Failure) -> str:
    words = _FAULTS[failure.kind]
    if timing := failure.timing:
        return f"{words} after {timing.wall_ms:,.0f} ms, {timing.cpu_ms:,.0f} ms of it on the CPU"
    return words


def ban_in_words(ban: Ban, anonymous: bool) -> str:
    if ban.by == "organiser":
        # The reason may name a bot or its author, in any spelling.
        return "the organiser's decision" + ("" if anonymous else f" ({ban.reason})")
    if ban.by == "withdrawal":
        return ban.reason
    opening = _HARNESS_WORDS.match(ban.reason)
    return f"it {opening[0]}" if opening else f"for its {ban.by}"
