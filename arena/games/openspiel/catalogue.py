"""Which of OpenSpiel's games can be played, and why the others cannot."""

from functools import cache
from importlib import import_module
from importlib.metadata import version
from typing import Any

from packaging.version import Version

from arena.model.errors import InputError, suggestion

INSTALL = 'pip install ".[openspiel]" in a clone of arena'
MADE_FROM_ANOTHER = ("nfg_game", "normal_form_extensive_game", "repeated_game")
"""arena has defaults for these, and their number of players follows from their options."""
PARTNERSHIPS = ("bridge", "cribbage", "euchre", "python_team_dominoes", "spades", "tiny_bridge_4p")
"""At four seats, these have partners who sit opposite. OpenSpiel does not declare that."""
WON_OR_LOST = ("chinese_checkers", "maedn")
"""Their returns say only who has won, though their bounds are not -1 and 1."""
WON_BY_POINTS = ("skat", *MADE_FROM_ANOTHER)
"""Their returns may say more than who has won, though their bounds are -1 and 1."""
GUESSED_LENGTH = ("universal_poker",)
"""These always end, and may outlast the length that they declare."""


def library() -> Any:
    try:
        import pyspiel
    except ImportError as error:
        cause = "" if error.name == "pyspiel" else f" ({error})"
        raise InputError(f"OpenSpiel's games need the extra: {INSTALL}{cause}") from error
    return pyspiel


def installed_release() -> int:
    """As a rules version: 2.0.2 is 2_000_002."""
    release = Version(version("open-spiel"))
    return release.major * 10**6 + release.minor * 1000 + release.micro


def requirement_for(release: int) -> str:
    return f"open-spiel=={release // 10**6}.{release // 1000 % 1000}.{release % 1000}"


def _registered() -> dict[str, Any]:
    return {kind.short_name: kind for kind in library().registered_games()}


@cache
def all_kinds() -> dict[str, Any]:
    """With the games that are written in Python, which take a while to import."""
    library()
    import_module("open_spiel.python.games")
    return _registered()


def supported_names() -> list[str]:
    return sorted(name for name, kind in all_kinds().items() if not refusal(kind))


def find_kind(name: str) -> Any:
    """OpenSpiel's GameType. Raises InputError unless the game can be played."""
    kind = _registered().get(name) or all_kinds().get(name)
    if kind is None:
        advice = suggestion(name, supported_names())
        if not advice.startswith("did you mean"):
            advice = "`arena games openspiel` lists them"
        raise InputError(f"OpenSpiel has no game '{name}'; {advice}")
    if reason := refusal(kind):
        raise InputError(f"OpenSpiel's '{name}' cannot be played: {reason}")
    return kind


def seed_parameter(kind: Any) -> str | None:
    """That of a game which draws some chance by itself."""
    return next((it for it in ("rng_seed", "seed") if it in kind.parameter_specification), None)


def has_observation_string(kind: Any) -> bool:
    """The prisoner's dilemma has one, though its type does not say so."""
    return bool(kind.provides_observation_string) or "prisoners_dilemma" in kind.short_name


def refusal(kind: Any) -> str | None:
    if kind.dynamics.name == "MEAN_FIELD":
        return "it is a mean-field game, with a population in place of seats"
    if kind.max_num_players < 2:
        return "it has one player, so there is no rival to rank against"
    if not (kind.default_loadable or kind.short_name in MADE_FROM_ANOTHER):
        return "it is no game by itself, but is made from another game or a file"
    if kind.short_name == "chat_game":
        return "it needs a language model"
    if kind.chance_mode.name == "SAMPLED_STOCHASTIC" and not seed_parameter(kind):
        return "it draws its own chance and takes no seed, so a game could not be replayed"
    if not (kind.provides_information_state_string or has_observation_string(kind)):
        return "it does not say what a seat may see"
    return None
