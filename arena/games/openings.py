"""Checking the openings that a user asks for against the rules."""

from collections.abc import Sequence
from pathlib import Path
from statistics import median

from arena.config.csv_file import refuse_workbook, rows_of
from arena.config.origin import Origin
from arena.config.text_file import read_text
from arena.games.books import is_in_notation, read_book
from arena.games.interface.chance import NoticedChance
from arena.games.random_play import draws_chance, random_games
from arena.games.rules import Rules
from arena.model.errors import InputError
from arena.model.names import folded
from arena.model.settings import Openings
from arena.model.text import counted, listed, one_line

MAX_ROWS = 10_000
_SAMPLE_STEPS = 2000


def read_openings(
    origin: Origin,
    rules: Rules,
    moves: int | None,
    book: str | None,
    deals: int = 0,
    seed: int | str | None = None,
) -> Openings:
    if moves and book is not None:
        raise origin.error(("openings",), "cannot stand beside opening_moves; give one of them")
    if book is not None:
        try:
            path, notation = origin.beside(book), rules.game.notation
            if notation and is_in_notation(path, notation):
                return read_book(path, rules, deals, seed)
            return Openings(book=_read_csv(path, rules))
        except InputError as error:
            raise origin.error(("openings",), str(error)) from error
    if moves and moves >= (steps := _usual_steps(rules)):
        cause = f"would end most games, which last about {counted(steps, 'step')} in random play"
        raise origin.error(("opening_moves",), cause)
    return Openings(moves or 0)


def varied_openings(rules: Rules) -> Openings:
    """Gives a game without chance two random moves for each seat, or fewer if it is short."""
    if draws_chance(rules):
        return Openings()
    return Openings(min(2 * rules.players, _usual_steps(rules) // 3))


def _usual_steps(rules: Rules) -> int:
    return int(median(game.steps for game in random_games(rules, _SAMPLE_STEPS)))


def _read_csv(path: Path, rules: Rules) -> tuple[tuple[int, ...], ...]:
    refuse_workbook(path)
    rows = rows_of(path, read_text(path))
    if not 0 < len(rows) <= MAX_ROWS:
        raise InputError(f"{path}: has {len(rows):,} openings; expected 1 to {MAX_ROWS:,}")
    return tuple(_read_row(f"{path}, line {row.line}", row.cells, rules) for row in rows)


def _read_row(place: str, cells: Sequence[str], rules: Rules) -> tuple[int, ...]:
    state, indexes = rules.start_with(chance := NoticedChance(b"")), []
    for number, typed in enumerate(cells, 1):
        move = f"{place}: move {number}"
        if chance.was_drawn:
            cause = "comes after chance, so it may not fit a deal; use opening_moves"
            raise InputError(f"{move} {cause}")
        if not (legal := state.legal()):
            raise InputError(f"{move} is an open action; use opening_moves")
        if len(found := _matching(typed, legal)) != 1:
            labels = listed([f"'{one_line(it, 40)}'" for it in found or legal], 12)
            problem = f"fits {labels}" if found else f"is not legal; the legal ones are {labels}"
            if any("," in it for it in legal):
                problem += "; put a label that holds a comma in double quotes"
            raise InputError(f"{move}, '{one_line(typed, 40)}', {problem}")
        indexes.append(legal.index(found[0]))
        state.apply(found[0])
        if state.seat is None:
            raise InputError(f"{move} ends the game before any bot has played")
    if state.is_within_step:
        cause = "it ends within a step of simultaneous moves; give the move of each seat"
        raise InputError(f"{place}: {cause}")
    return tuple(indexes)


def _matching(typed: str, legal: Sequence[str]) -> list[str]:
    """Letter case and spaces count only where they tell two labels apart."""
    if typed in legal:
        return [typed]
    return [label for label in legal if folded(label).split() == folded(typed).split()]
