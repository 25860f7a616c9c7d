"""What lies behind a ranking: results by rival and by seat, and the time that moves took."""

from collections.abc import Callable, Iterator, Sequence
from typing import NamedTuple

from arena.model.text import one_line
from arena.reports.grid import Grid
from arena.reports.layout import meeting_text
from arena.reports.notes import score_heading
from arena.reports.numbers import elo_text
from arena.results.ranking import Ranking, Standing
from arena.stats.shares import Share

_LARGEST_MATRIX = 12
_LARGEST_IN_ELO = 6
_NEIGHBOURS = 3
"""In a larger field, the rivals shown for each bot: what fits 80 columns beside any name."""
_HEADING_WIDTH = 12


class _Figure(NamedTuple):
    """What the cells of a head-to-head table hold."""

    title: str
    text: Callable[[str, str], str]


def breakdown(ranking: Ranking) -> Iterator[Grid]:
    if any(ranking.head_to_head.values()):
        rated = [standing for standing in ranking.standings if not standing.ban]
        deciding, in_elo = _figures(ranking)
        yield (_matrix if len(rated) <= _LARGEST_MATRIX else _band)(rated, deciding)
        yield (_matrix if len(rated) <= _LARGEST_IN_ELO else _band)(rated, in_elo)
    if ranking.seats:
        yield _seats(ranking.seats, "team" if ranking.in_teams else "seat")
    if ranking.decisions:
        yield _times(ranking.standings)


def _figures(ranking: Ranking) -> list[_Figure]:
    def deciding(bot: str, rival: str) -> str:
        return meeting_text(ranking, bot, rival, "{:.0%}").replace("%", "")

    def in_elo(bot: str, rival: str) -> str:
        share = ranking.head_to_head[bot].get(rival)
        return elo_text(share).replace(" to ", ", ") if share else "-"

    title = ranking.words.meeting.format(score=score_heading(ranking).lower())
    return [_Figure(title, deciding), _Figure("lead in Elo, by places (95% interval)", in_elo)]


def _matrix(rated: Sequence[Standing], figure: _Figure) -> Grid:
    return Grid(
        ["Bot", *(one_line(_ranked(it), _HEADING_WIDTH) for it in rated)],
        [[_ranked(it), *(figure.text(it.bot, rival.bot) for rival in rated)] for it in rated],
        f"Head to head, row against column: {figure.title}.",
    )


def _band(rated: Sequence[Standing], figure: _Figure) -> Grid:
    """The part of the matrix beside its diagonal, where the order is in doubt."""
    rows = []
    for at, standing in enumerate(rated[:-1], 1):
        cells = [figure.text(standing.bot, it.bot) for it in rated[at : at + _NEIGHBOURS]]
        rows.append([_ranked(standing), *cells, *[""] * (_NEIGHBOURS - len(cells))])
    return Grid(
        ["Bot", *(f"{step} below" for step in range(1, _NEIGHBOURS + 1))],
        rows,
        f"Head to head with the bots ranked next: {figure.title}.\nThe JSON has every pair.",
    )


def _ranked(standing: Standing) -> str:
    return f"{standing.rank} {standing.bot}"


def _seats(seats: Sequence[Share], word: str) -> Grid:
    return Grid(
        [word.title(), "Games", "Wins", "95% interval"],
        [
            [str(seat), f"{it.games:,}", f"{it.share:.1%}", f"{it.low:.1%} to {it.high:.1%}"]
            for seat, it in enumerate(seats)
        ],
        f"By {word}: first places, with shared ones split. Even would be {1 / len(seats):.1%}.",
        name_column=None,
    )


def _times(standings: Sequence[Standing]) -> Grid:
    return Grid(
        ["Bot", "Median", "Slowest"],
        [[it.bot, _ms(it.score.median_ms), _ms(it.score.slowest_ms)] for it in standings],
        "Time for a move, in ms.",
    )


def _ms(time: float | None) -> str:
    if time is None:
        return "-"
    return f"{time:,.{2 if time < 1 else 1 if time < 10 else 0}f}"
