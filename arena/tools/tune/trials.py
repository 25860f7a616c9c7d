"""The trials of a tuning, as the entrants of its run."""

import json
from dataclasses import dataclass, replace
from itertools import count, takewhile
from statistics import fmean
from typing import Any

from arena.model.params import bot_variables, params_json
from arena.objectives import objective_of
from arena.runtime.spec import Program
from arena.sources.entrant import Entrant
from arena.store.deals import rated_deals
from arena.store.reader import Run
from arena.store.records import Fingerprint


@dataclass(frozen=True)
class Trial:
    name: str
    params: dict[str, Any]
    """All that the bot got, with the params that are not tuned."""
    result: float | None
    """Its share of rivals beaten, or its mean score. It is None if the bot was disqualified."""


def trial_name(number: int) -> str:
    return f"trial {number}"


def stored_trials(run: Run) -> list[str]:
    return list(takewhile(run.bots.__contains__, map(trial_name, count(1))))


def params_of(fingerprint: Fingerprint) -> dict[str, Any]:
    return dict(fingerprint.entry.get("params", {}))


def with_params(untuned: Entrant, name: str, params: dict[str, Any]) -> Entrant:
    """It has the sources that were read at the start, so the build is found in the cache."""
    entry = untuned.fingerprint.entry | {"params": json.loads(params_json(params))}
    source = untuned.source
    if isinstance(source, Program):
        source = replace(source, env=bot_variables(entry.get("env", {}), params))
    fingerprint = replace(untuned.fingerprint, entry=entry)
    return replace(untuned, name=name, source=source, fingerprint=fingerprint)


def judged(run: Run, name: str) -> Trial:
    """Adds up an entrant's stored games by the run's objective."""
    bot, objective = run.bots[name], objective_of(run.definition)
    deals = [] if bot.ban else list(rated_deals(run.results_of(name), set()))
    for deal in deals:
        objective.learn(deal, ())
    result = fmean(objective.means(deal, ())[name] for deal in deals) if deals else None
    return Trial(name, params_of(bot.fingerprint), result)
