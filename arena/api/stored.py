"""A stored run as plain values, for a notebook."""

import json
import os
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from arena.api.converting import public_ranking, warnings_of
from arena.api.ranking import Ranking
from arena.model.errors import explained
from arena.model.text import printable
from arena.reports.export import json_lines
from arena.reports.seats import seat_rows
from arena.results.ranking import rank
from arena.store.reader import read_run


@dataclass(frozen=True, repr=False)
class StoredRun:
    """It iterates over its `seats`, so `pandas.DataFrame` takes it as it is."""

    ranking: Ranking
    games: list[dict[str, Any]]
    """One for each game, with the keys of `arena export`."""
    seats: list[dict[str, Any]]
    """One for each seat of each game, with the columns of `arena export --format csv`."""

    def __iter__(self) -> Iterator[dict[str, Any]]:
        return iter(self.seats)

    def __repr__(self) -> str:
        return repr(self.ranking)


def load(run: str | os.PathLike[str]) -> StoredRun:
    """Reads the run in this folder, finished or not. Raises InputError and HarnessError."""
    try:
        with read_run(Path(run).expanduser()) as stored:
            ranking = rank(stored)
            return StoredRun(
                public_ranking(ranking, list(map(printable, warnings_of(ranking)))),
                list(map(json.loads, json_lines(stored, steps=False, views=False))),
                [row._asdict() for row in seat_rows(stored)],
            )
    except OSError as error:
        raise explained(error) from error
