"""Tournaments from Python. The package `arena` offers these names."""

from arena.api.ranking import Ranking, Share, Standing
from arena.api.run import run_tournament
from arena.api.stored import StoredRun, load

__all__ = ["Ranking", "Share", "Standing", "StoredRun", "load", "run_tournament"]
