from dataclasses import replace
from random import Random

import pytest

from arena.model.settings import Limits
from arena.store.notes import NOTES_DROPPED
from arena.store.writer import write_run
from tests.reports.site.runs import play, store_run

NAMES = ["a", "ab", "c"]


def noted(record):
    rng = Random(ascii(record.slot))
    notes = [dict.fromkeys(range(rng.choice([0, 10, 1500])), "x" * 200) for _ in record.bots]
    return replace(record, outcome=replace(record.outcome, notes=tuple(notes)))


def kept_after(folder, rng):
    """Stores the games in a random order, and opens the run anew in between."""
    store_run(folder, NAMES, deals=5, skip=lambda slot: True, options={"turn_limit": 2})
    with write_run(folder) as run:
        games = list(map(noted, play(run, NAMES)))
    rng.shuffle(games)
    for part in (games[:10], games[10:]):
        with write_run(folder) as run:
            run.definition = replace(run.definition, limits=Limits(notes_mb=1))
            run.add_games(part)
            stored = list(run.games())
    return {
        bot: [it.outcome.notes[it.bots.index(bot)] for it in stored if bot in it.bots]
        for bot in NAMES
    }


@pytest.mark.parametrize("seed", range(1, 4))
def test_the_same_notes_are_kept_in_whatever_order_the_games_end(tmp_path, seed):
    kept = kept_after(tmp_path / "one", Random(0))
    assert kept == kept_after(tmp_path / "other", Random(seed))
    for games in kept.values():
        texts = [text for notes in games for text in notes.values()]
        assert 0.7 * 2**20 < sum(map(len, texts)) <= 2**20
        assert set(texts[texts.index(NOTES_DROPPED) :]) == {NOTES_DROPPED}
