"""Which moves all seats see, in the games that hide something. OpenSpiel does not declare that."""

from collections.abc import Callable
from typing import Any

ALWAYS = (
    "bargaining",
    "bridge",
    "bridge_uncontested_bidding",
    "crazy_eights",
    "gin_rummy",
    "hanabi",
    "kuhn_poker",
    "leduc_poker",
    "liars_dice",
    "oh_hell",
    "python_block_dominoes",
    "python_kuhn_poker",
    "python_liars_poker",
    "python_team_dominoes",
    "repeated_leduc_poker",
    "spades",
    "tiny_bridge_2p",
    "tiny_bridge_4p",
    "tiny_hanabi",
    "universal_poker",
)
_NO_PASS = 0
_HEARTS_PASSED = 1 + 52 + 12
"""A game of Hearts begins with the direction of passing, the deal and the passed cards."""


def _labels(state: Any) -> str:
    return "\n".join(map(state.action_to_string, state.legal_actions()))


SOMETIMES: dict[str, Callable[[Any], bool]] = {
    "battleship": lambda state: "shoot at" in _labels(state),
    "cribbage": lambda state: "Phase: Play" in str(state),
    "dou_dizhu": lambda state: "Bid" not in _labels(state),
    "euchre": lambda state: state.current_phase().name in ("BIDDING", "GO_ALONE", "PLAY"),
    "hearts": lambda it: it.history()[0] == _NO_PASS or len(it.history()) >= _HEARTS_PASSED,
    "skat": lambda state: str(state).startswith(("Phase: bidding", "Phase: playing")),
}


def is_public(name: str, state: Any) -> bool:
    """A game that is not listed keeps every move secret."""
    return name in ALWAYS or (name in SOMETIMES and SOMETIMES[name](state))
