"""A ladder's ratings and mean scores, corrected for the rivals that each bot has met."""

from dataclasses import astuple

import numpy as np

from arena.results.count import Score
from arena.results.ladder.count import LadderCount
from arena.stats.means import Mean
from arena.stats.ratings import Skill
from arena.stats.strengths import Floats, Strengths, score_corrections
from arena.store.reader import Run


class Estimates:
    def __init__(self, run: Run, count: LadderCount) -> None:
        self._run = run
        self._count = count
        self._positions = {bot: at for at, bot in enumerate(sorted(run.bots))}
        definition, totals = run.definition, count.totals
        wins, games, scores = np.zeros((3, len(run.bots), len(run.bots)))
        for (first, second), share in totals.shares.items():
            a, b = self._positions[first], self._positions[second]
            games[a, b] = games[b, a] = share.games
            wins[a, b], wins[b, a] = share.wins, share.games - share.wins
        for (bot, rival), mean in totals.pair_means.items():
            scores[self._positions[bot], self._positions[rival]] = mean.total
        self._strengths = Strengths(wins, games, definition.table_size, definition.trueskill)
        self._corrections = score_corrections(scores, games, definition.table_size)

    def scores(self) -> dict[str, Score]:
        records, times = self._count.totals.records, self._count.move_times()
        return {
            bot: records.score(bot, self._skill(bot), times[bot], self._mean(bot))
            for bot in self._positions
        }

    def _skill(self, bot: str) -> Skill:
        """All who have had their quota get one sigma, so that further games lift no rating."""
        games = self._run.quota or 0
        if bot in self._run.state.provisional:
            games = min(games, self._count.totals.credited[bot])
        # Rounding keeps the order of equal bots from hanging on the order of a sum.
        mu = round(float(self._strengths.mu[self._positions[bot]]), 7)
        return Skill(mu, self._strengths.sigma_after(games))

    def _mean(self, bot: str) -> Mean | None:
        if not (count := self._count.totals.means[bot]).games:
            return None
        correction = float(self._corrections[self._positions[bot]])
        return Mean(*(round(it + correction, 9) for it in astuple(count.mean())))

    def separations(self, order: list[str]) -> list[list[bool]]:
        """Says, by positions in `order`, whether one bot's interval lies wholly above another's."""
        shares = [self._count.totals.beaten[bot].share() for bot in self._positions]
        shown = [self._positions[bot] for bot in order]
        low: Floats = self._strengths.mu_at(np.array([it.low for it in shares]))[shown]
        high: Floats = self._strengths.mu_at(np.array([it.high for it in shares]))[shown]
        has_played = np.array([shares[at].games > 0 for at in shown], dtype=bool)
        above: list[list[bool]] = (
            (low[:, None] > high) & has_played[:, None] & has_played
        ).tolist()
        return above
