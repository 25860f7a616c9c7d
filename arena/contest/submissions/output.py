"""A bot's faults and output by game, without those of a deal that is still in play."""

from dataclasses import dataclass

from arena.model.text import printable
from arena.reports.logs import fault_lines, game_log_lines, games_with_output
from arena.schedules.seating import record_id
from arena.store.reader import Run
from arena.store.records import StoredBot
from arena.store.rows import GameSummary

MOST_LISTED = 200
_HELD_BACK = "Its output is held back while one of its deals is being played."


@dataclass(frozen=True)
class ListedGame:
    id: str
    rivals: list[str]
    place: int
    forfeited: bool


@dataclass(frozen=True)
class Listing:
    games: list[ListedGame]
    """The faults come first, and then the worst places."""
    count: int
    is_held_back: bool


def games_of(run: Run, bot: StoredBot) -> Listing:
    """Lists the games in which the bot had a fault or printed something."""
    before = run.first_open_game(bot.name)
    printed = games_with_output(run, bot) if before is None else set()
    games = (_listed(it, bot.name) for it in _shown(run, bot, before))
    found = [it for it in games if it.forfeited or it.id in printed]
    found.sort(key=lambda it: (not it.forfeited, -it.place))
    return Listing(found[:MOST_LISTED], len(found), before is not None)


def output_in(run: Run, bot: StoredBot, game: str) -> str | None:
    before = run.first_open_game(bot.name)
    for summary in _shown(run, bot, before):
        if record_id(summary.deal, summary.rotation) == game:
            record = run.game(summary.order)
            if before is None:
                return printable("\n".join(game_log_lines(run, bot, record)))
            return printable("\n".join([*fault_lines(record, bot.name), _HELD_BACK]))
    return None


def _shown(run: Run, bot: StoredBot, before: int | None) -> list[GameSummary]:
    return [it for it in run.results_of(bot.name) if before is None or it.order < before]


def _listed(game: GameSummary, bot: str) -> ListedGame:
    seat, rivals = game.bots.index(bot), [it for it in game.bots if it != bot]
    name = record_id(game.deal, game.rotation)
    return ListedGame(name, rivals, game.places[seat], seat in game.forfeited)
