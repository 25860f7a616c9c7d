"""Whole tournaments, from their files on, between bots of known skill that need no process."""

from contextlib import contextmanager
from random import Random

import pytest

from arena.model.listener import Listener
from arena.results.ranking import rank_and_cache
from arena.tournament import play
from arena.tournament.settings import read_tournament
from tests.tournament.memory_backend import MemoryBackend, Trouble

SKILLS = {"ace": 1, "good": 0.5, "flaky": 0.5, "poor": 0, "weak": 0, "late": 0.8}
MEASURED = {"seconds", "voids", "warnings", "median_ms", "slowest_ms"}
"""These tell of the machine and its troubles, and not of the games."""


class KilledError(Exception):
    pass


class Skilled(MemoryBackend):
    """A move follows from the turn alone, so that a game is the same whenever it is played."""

    def choose(self, bot, turn):
        rng, name = Random(turn.seed), bot.split()[0]
        if name == "flaky" and rng.random() < 0.5:
            return len(turn.legal)
        return 2 if rng.random() < SKILLS[name] else rng.randrange(3)


@contextmanager
def in_memory(rng, death=0, killed_after=None):
    def play_out(run, backend, protection, listener, policy):
        workers = Skilled(run, rng.randint(1, 6), rng.random(), Trouble(death=death), "auto")

        def until():
            if killed_after is not None and run.game_count >= killed_after:
                raise KilledError
            return False

        workers.play(policy(run), until)
        return rank_and_cache(run)

    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(play, "play_out", play_out)
        yield


def of_the_games(data):
    """Leaves out what was measured, and the last digits, which depend on the order of sums."""
    if isinstance(data, dict):
        return {key: of_the_games(it) for key, it in data.items() if key not in MEASURED}
    if isinstance(data, list):
        return list(map(of_the_games, data))
    return round(data, 6) if isinstance(data, float) else data


def play_skilled(desk, bots, out="run", replacing=(), listener=None, **keys):
    """It needs the fixture `hunt`."""
    settings = read_tournament(desk.file(bots, **{"game": "hunt", "sandbox": "off", **keys}))
    with in_memory(Random(0)):
        play.play_tournament(settings, desk.path / out, listener or Listener(), replacing=replacing)
    return desk.ranking(out)
