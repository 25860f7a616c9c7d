"""The cost of each stage of a stored run, done again in this process with no bot to wait for."""

from collections.abc import Callable
from itertools import islice
from pathlib import Path
from time import process_time

from arena.games.interface.game import Observer
from arena.games.rules import Rules
from arena.model.results import GameRecord
from arena.stats.ratings import Results
from arena.store.reader import read_run

_GAMES = 200


def stage_seconds(folder: Path) -> dict[str, float]:
    """For each decision."""
    with read_run(folder) as run:
        rules, games = run.definition.rules(), list(islice(run.games(), _GAMES))
    decisions = sum(len(times) for game in games for times in game.outcome.move_times)

    def cost(stage: Callable[[GameRecord], object]) -> float:
        began = process_time()
        for game in games:
            stage(game)
        return (process_time() - began) / decisions

    with_views = cost(lambda game: _replay(rules, game, views=True))
    bare = cost(lambda game: _replay(rules, game, views=False))
    results = Results()
    rating = cost(lambda game: results.add(dict(zip(game.bots, game.outcome.places, strict=True))))
    return {"rules": bare, "views": with_views - bare, "ratings": rating}


def _replay(rules: Rules, record: GameRecord, *, views: bool) -> None:
    state = rules.start(record.deal)
    observer = Observer(rules.game, state, rules.players)
    for index in record.outcome.actions:
        legal = state.legal()
        if views and len(legal) > 1 and state.seat is not None:
            observer.packed_view(state.seat)
        state.apply(legal[int(index)])
