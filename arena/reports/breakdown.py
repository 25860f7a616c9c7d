"""What lies behind a ranking: results by rival and by seat, and the time that moves took."""

from collections.abc import Iterator, Sequence

from arena.model.text import one_line
from arena.reports.grades import meeting_text
from arena.reports.grid import Grid
from arena.results.ranking import Ranking, Standing
from arena.stats.shares import Share

_LARGEST_MATRIX = 12
_NEIGHBOURS = 3
"""In a larger field, the rivals shown for each bot: what fits 80 columns beside any name."""
_HEADING_WIDTH = 12


def breakdown(ranking: Ranking) -> Iterator[Grid]:
    if any(ranking.head_to_head.values()):
        rated = [standing for standing in ranking.standings if not standing.ban]
        shape = _matrix if len(rated) <= _LARGEST_MATRIX else _band
        yield shape(rated, ranking)
    if ranking.seats:
        yield _seats(ranking.seats, "team" if ranking.in_teams else "seat")
    if ranking.decisions:
        yield _times(ranking.standings)


def _matrix(rated: Sequence[Standing], ranking: Ranking) -> Grid:
    return Grid(
        ["Bot", *(one_line(_ranked(it), _HEADING_WIDTH) for it in rated)],
        [[_ranked(it), *(_cell(ranking, it, rival) for rival in rated)] for it in rated],
        "Head to head: the row's mean score in its games with the column (95% interval)."
        if ranking.by_score
        else "Head to head: the row's wins over the column in % (95% interval), ties half.",
    )


def _band(rated: Sequence[Standing], ranking: Ranking) -> Grid:
    """The part of the matrix beside its diagonal, where the order is in doubt."""
    rows = []
    for at, standing in enumerate(rated[:-1], 1):
        rivals = rated[at : at + _NEIGHBOURS]
        cells = [_cell(ranking, standing, rival) for rival in rivals]
        rows.append([_ranked(standing), *cells, *[""] * (_NEIGHBOURS - len(cells))])
    figure = "wins over the bots ranked next in % (95% interval), ties half"
    if ranking.by_score:
        figure = "mean score with the bots ranked next (95% interval)"
    return Grid(
        ["Bot", *(f"{step} below" for step in range(1, _NEIGHBOURS + 1))],
        rows,
        f"Head to head: {figure}.\nThe ranking's JSON has every pair.",
    )


def _ranked(standing: Standing) -> str:
    return f"{standing.rank} {standing.bot}"


def _cell(ranking: Ranking, standing: Standing, rival: Standing) -> str:
    return meeting_text(ranking, standing.bot, rival.bot, "{:.0%}").replace("%", "")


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
