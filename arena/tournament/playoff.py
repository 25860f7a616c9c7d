"""The knockout among the best bots of a ranking, with which a cup or a contest may end."""

from collections.abc import Sequence
from dataclasses import replace

from arena.config.tournament_keys import Playoff
from arena.tournament.settings import Settings

PLAYOFF_TITLE = "Playoff"


def check_playoff(settings: Settings) -> None:
    """Takes the settings with which the playoff would be played."""
    if settings.playoff.top and (sides := settings.rules.table_size) != 2:
        raise settings.origin.error(("playoff",), f"needs two sides at a table, not {sides}")


def playoff_settings(settings: Settings, order: Sequence[str]) -> Settings:
    """`order` has the bots that are still in, the best first."""
    keys = settings.playoff
    return replace(
        settings,
        title=PLAYOFF_TITLE,
        schedule="knockout",
        seeding=tuple(order[: keys.top]),
        deals=keys.deals or settings.deals,
        extra_deals=keys.extra_deals,
        playoff=Playoff(),
        top=None,
        max_games=None,
    )
