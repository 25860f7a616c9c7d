"""Scores and Elo in words, with as many digits as their intervals bear."""

from dataclasses import astuple
from math import floor, log10

from arena.stats.means import Mean
from arena.stats.shares import ShareInterval, elo


def rounded(value: float, width: float) -> str:
    """Shows the digits that an interval of this width needs to have two of its own."""
    if not 1e-9 < width < 1e9 or abs(value) >= 1e12:
        return f"{value:.4g}"
    digits = max(0, 1 - floor(log10(width)))
    return f"{round(value, digits) + 0.0:,.{digits}f}"  # Adding 0.0 turns -0.0 into 0.0.


def score_parts(score: Mean | None) -> tuple[str, str]:
    """Returns the mean and its interval."""
    if score is None:
        return "-", ""
    width = score.score_high - score.score_low
    low, high = rounded(score.score_low, width), rounded(score.score_high, width)
    return rounded(score.mean_score, width), f"{low} to {high}"


def score_text(score: Mean | None) -> str:
    mean, interval = score_parts(score)
    return f"{mean} ({interval})" if interval else mean


def short_score(score: Mean | None) -> str:
    if score is None:
        return "-"
    mean, low, high = astuple(score)
    reach = max(mean - low, high - mean)
    return f"{rounded(mean, 2 * reach)} ± {rounded(reach, 2 * reach)}"


def elo_data(it: ShareInterval) -> dict[str, float | None]:
    return {"elo": elo(it.share), "elo_low": elo(it.low), "elo_high": elo(it.high)}


def elo_text(it: ShareInterval) -> str:
    lead, low, high = map(_elo_number, (it.share, it.low, it.high))
    return f"{lead} ({low} to {high})"


def _elo_number(share: float) -> str:
    if (lead := elo(share)) is None:
        return "+inf" if share > 0.5 else "-inf"
    return f"{round(lead):+d}" if round(lead) else "0"
