"""A tuning's trials and its result, as text or as JSON."""

import json
from collections.abc import Iterator, Mapping
from dataclasses import asdict
from typing import Any

import tomlkit

from arena.model.text import counted, listed
from arena.reports.numbers import rounded
from arena.stats.sequential import Finding
from arena.tools.tune.judging import Verdict
from arena.tools.tune.search import Findings
from arena.tools.tune.trials import Trial
from arena.tools.tune.tuning import Tuning

_NEARLY_ALWAYS = 0.95


def trial_line(tuning: Tuning, trial: Trial) -> str:
    shown = {name: trial.params[name] for name in tuning.ranges if name in trial.params}
    result = "disqualified" if trial.result is None else _figure(tuning, trial.result)
    return f"{trial.name}: {result}{f'  {_as_toml(shown)}' if shown else ''}"


def tuning_lines(tuning: Tuning, found: Findings, verdict: Verdict) -> list[str]:
    best, by_score = found.best, tuning.settings.ranked_by == "score"
    figures = (verdict.gain, verdict.low, verdict.high, verdict.margin)
    if by_score:
        gain, low, high, margin = (rounded(it, verdict.high - verdict.low) for it in figures)
    else:
        gain, low, high, margin = (f"{100 * it:+.1f}" for it in figures)
    unit, measure = ("", "a mean score") if by_score else (" points", "a share")
    tuned, untuned = (_figure(tuning, it) for it in (verdict.tuned, verdict.untuned))
    advice = {
        Finding.BETTER: ["Give the bot these in its entry of a tournament file:"],
        Finding.NOT_BETTER: [f"Any gain is below {margin}{unit}, so keep the bot as it is."],
        Finding.UNDECIDED: ["No gain is shown, so keep the bot as it is, or allow more deals."],
    }[verdict.finding]
    advice += ["", f"params = {_as_toml(best.params)}"] if verdict.finding.passes else []
    return [
        verdict.finding,
        "",
        f"The best of {counted(len(found.trials), 'trial')} was {trial_line(tuning, best)}",
        f"On {counted(verdict.deals, 'fresh deal')} against {listed(_rivals(tuning))}, "
        f"it had {measure} of {tuned}, and the untuned bot {untuned}.",
        f"The gain is {gain}{unit}, with a 95% interval of {low} to {high}.",
        *(f"Warning: {warning}" for warning in _warnings(tuning, found, verdict)),
        "",
        *advice,
    ]


def tuning_json(tuning: Tuning, found: Findings, verdict: Verdict) -> str:
    data = {
        "verdict": verdict.finding,
        "params": (found.best if verdict.finding.passes else found.untuned).params,
        "bot": tuning.setup.bot,
        "game": tuning.settings.rules.game_id,
        "players": tuning.settings.rules.players,
        "objective": tuning.settings.ranked_by,
        "tuned": verdict.tuned,
        "untuned": verdict.untuned,
        "gain": verdict.gain,
        "gain_low": verdict.low,
        "gain_high": verdict.high,
        "margin": verdict.margin,
        "deals": verdict.deals,
        "best": asdict(found.best),
        "trials": [asdict(it) for it in found.trials],
        "run": str(tuning.run.folder),
        "warnings": list(_warnings(tuning, found, verdict)),
    }
    return json.dumps(data, indent=2)


def _warnings(tuning: Tuning, found: Findings, verdict: Verdict) -> Iterator[str]:
    yield from verdict.warnings
    results = [it.result for it in found.trials]
    if broken := results.count(None):
        yield f"the bot was disqualified in {counted(broken, 'trial')}; `arena logs` says why"
    if tuning.settings.ranked_by == "place" and verdict.untuned >= _NEARLY_ALWAYS:
        yield "the untuned bot nearly always wins already; name a stronger rival, or the bot itself"
    elif len(results) > 1 and {*results} == {found.untuned.result}:
        yield "every trial had the result of the untuned bot; check that the bot uses these params"


def _rivals(tuning: Tuning) -> list[str]:
    typed = tuning.setup.others or [str(it.builtin) for it in tuning.settings.bots[1:]]
    return list(dict.fromkeys(typed))


def _figure(tuning: Tuning, result: float) -> str:
    return f"{result:.4g}" if tuning.settings.ranked_by == "score" else f"{result:.1%}"


def _as_toml(params: Mapping[str, Any]) -> str:
    table = tomlkit.inline_table()
    table.update(params)
    return f"{{ {table.as_string()[1:-1]} }}"
