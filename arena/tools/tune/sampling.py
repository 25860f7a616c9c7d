"""Asking Optuna what to try next. No other module knows that library."""

from collections.abc import Mapping, Sequence
from typing import Any

from arena.model.errors import needing_extra
from arena.tools.tune.ranges import Choices, Numbers, Ranges, Value

with needing_extra("tune", "`arena tune`"):
    import optuna

_GUIDED_DRAWS = 5
_RANDOM_DRAWS = 20
"""With this many for each trial so far, the chance of missing the last free value is tiny."""


def next_values(
    ranges: Ranges, tried: Sequence[tuple[Mapping[str, Any], float]], seed: int
) -> dict[str, Value] | None:
    """Takes each trial's params and result. Returns new values, or None if there are no more.

    The study is made anew each time, so the run is all that a resume needs, and goes on exactly.
    """
    optuna.logging.set_verbosity(optuna.logging.ERROR)
    space = {name: _distribution(it) for name, it in ranges.items()}
    known = [{name: params[name] for name in ranges} for params, _ in tried]
    study = optuna.create_study(direction="maximize", sampler=optuna.samplers.TPESampler(seed=seed))
    study.add_trials(
        optuna.trial.create_trial(params=values, distributions=space, value=result)
        for values, (_, result) in zip(known, tried, strict=True)
    )
    # All trials meet the same deals, so the same values again would tell nothing new.
    for draw in range(_GUIDED_DRAWS + _RANDOM_DRAWS * len(known)):
        if draw == _GUIDED_DRAWS:
            study.sampler = optuna.samplers.RandomSampler(seed)
        drawn = study.ask(space).params
        if (values := {it: ranges[it].rounded(drawn[it]) for it in ranges}) not in known:
            return values
    return None


def _distribution(values: Numbers | Choices) -> optuna.distributions.BaseDistribution:
    if isinstance(values, Choices):
        return optuna.distributions.CategoricalDistribution(values.values)
    if values.is_whole:
        return optuna.distributions.IntDistribution(int(values.low), int(values.high), values.log)
    return optuna.distributions.FloatDistribution(values.low, values.high, values.log)
