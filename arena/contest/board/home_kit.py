"""What an entrant needs to play the contest's game at home."""

from dataclasses import dataclass
from typing import Any

import msgspec
import tomlkit

from arena.contest.board.wheels import arena_wheel, plugin_wheel
from arena.games.registry import family_of, plugin_distribution
from arena.tournament.settings import Settings

SETTINGS_PATH = "install/contest.toml"


@dataclass(frozen=True)
class HomeKit:
    files: dict[str, str | bytes]
    """They are keyed by their paths on the site."""
    wheels: list[str]
    requirements: list[str]
    """What is installed from a package index."""
    has_game: bool


def home_kit(settings: Settings, *, share_game: bool) -> HomeKit:
    rules = settings.rules
    wheels = [arena_wheel(), plugin_wheel(rules.game_id) if share_game else None]
    files: dict[str, str | bytes] = {f"install/{name}": it for name, it in filter(None, wheels)}
    family = family_of(rules.game_id)
    return HomeKit(
        files=files | {SETTINGS_PATH: _public_settings(settings)},
        wheels=list(files),
        requirements=[family.requirement(rules.game.rules_version)] if family else [],
        has_game=share_game or plugin_distribution(rules.game_id) is None,
    )


def _public_settings(settings: Settings) -> str:
    """Leaves out the seed, the organiser's bots and a book of openings."""
    rules = settings.rules
    keys = {
        "game": rules.game_id,
        "players": rules.players,
        "teams": bool(rules.teams) or None,
        "objective": settings.ranked_by,
        "opening_moves": None if rules.openings.book else rules.openings.moves,
        "options": rules.options,
        "clock": rules.clock,
        "adjudication": rules.adjudication if rules.adjudication.in_words else None,
        "retries": rules.retries or None,
        "limits": settings.limits,
        "disqualify": settings.disqualify,
        "build": settings.build,
    }
    note = "# The contest also has a book of openings, which is not public.\n"
    return note * bool(rules.openings.book) + tomlkit.dumps(_given(msgspec.to_builtins(keys)))


def _given(table: dict[str, Any]) -> dict[str, Any]:
    """TOML has no null, and a key that is left out has its default."""
    values = ((key, it) for key, it in table.items() if it is not None)
    return {key: _given(it) if isinstance(it, dict) else it for key, it in values}
