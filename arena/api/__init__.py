"""Tournaments from Python. The package `arena` offers these names."""

from arena.api.ranking import Ranking, Share, Standing
from arena.api.run import run_tournament

__all__ = ["Ranking", "Share", "Standing", "run_tournament"]
