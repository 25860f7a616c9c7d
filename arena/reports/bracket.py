"""A knockout's bracket in words, as a tree of text and as JSON."""

from collections.abc import Iterator
from typing import Any

from arena.model.bracket import Bracket, Tie
from arena.model.text import counted

LUCK = "luck could have decided it"
_LAST_ROUNDS = ("Final", "Semi-final", "Quarter-final")


def round_name(bracket: Bracket, at: int) -> str:
    left = len(bracket.rounds) - 1 - at
    return _LAST_ROUNDS[left] if left < len(_LAST_ROUNDS) else f"Round of {2 ** (left + 1):,}"


def score_in_words(score: float) -> str:
    return f"{round(score, 2) + 0.0:,.10g}"


def how_decided(tie: Tie) -> str:
    """It is empty for a tie that was won within its usual deals."""
    match tie.decided_by:
        case None:
            return f"open after {counted(tie.games, 'game')}" if tie.games else "to be played"
        case "extra deals":
            return f"in extra deals, after {tie.deals:,} in all"
        case "seed":
            return f"level after {counted(tie.deals, 'deal')}, so the better seed goes on"
        case "walkover":
            return "unplayed, as its rival is out" if tie.winner else "unplayed, as nobody is left"
        case "bye":
            return "a bye"
    return ""


def bracket_lines(bracket: Bracket) -> Iterator[str]:
    """The final stands at the left edge, so that no name is cut however many rounds there are."""

    def lines(at: int, position: int, above: str, own: str, below: str) -> Iterator[str]:
        tie = bracket.rounds[at][position]
        if tie.decided_by == "bye" and (side := tie.sides[0]):
            yield f"{own}{side.bot} ({side.seed}), with a bye"
            return
        upper = (f"{above}    ", f"{above} ┌─ ", f"{above} │  ")
        lower = (f"{below} │  ", f"{below} └─ ", f"{below}    ")
        for half, margins in enumerate((upper, lower)):
            if half:
                yield f"{own}{round_name(bracket, at)}: {_result(tie)}"
            if at:
                yield from lines(at - 1, 2 * position + half, *margins)
            elif side := tie.sides[half]:
                yield f"{margins[1]}{side.bot} ({side.seed})"

    return lines(len(bracket.rounds) - 1, 0, "", "", "")


def _result(tie: Tie) -> str:
    sides = sorted(filter(None, tie.sides), key=lambda it: it.bot != tie.winner)
    score = " to ".join(score_in_words(it.score) for it in sides) if tie.games else ""
    result = ", ".join(filter(None, [tie.winner, score, how_decided(tie)]))
    return f"{result}; {LUCK}" if tie.may_be_luck else result


def bracket_data(bracket: Bracket) -> list[list[dict[str, Any]]]:
    def data(tie: Tie) -> dict[str, Any]:
        return {
            "sides": [it and vars(it) for it in tie.sides],
            "games": tie.games,
            "winner": tie.winner,
            "decided_by": tie.decided_by,
            "may_be_luck": tie.may_be_luck,
        }

    return [list(map(data, ties)) for ties in bracket.rounds]
