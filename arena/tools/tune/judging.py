"""The test of the best trial against the untuned bot. The search has seen none of its deals."""

from dataclasses import dataclass, replace
from pathlib import Path

import msgspec

from arena.model.keys import derive, seed_key
from arena.model.listener import Listener
from arena.model.params import params_json
from arena.model.text import counted
from arena.results.duel import Duel
from arena.schedules.seating import orders_round_a_table
from arena.stats.sequential import Finding, Question
from arena.store.reader import read_run
from arena.system.folders import remove_folder
from arena.tools.compare.comparison import Comparison, compare_in
from arena.tools.compare.setup import NEW, OLD
from arena.tools.tune.setup import UNTUNED
from arena.tools.tune.trials import Trial, judged
from arena.tournament.settings import Settings

_QUESTION = Question(margin=0.05, alpha=0.025, beta=0.025)
_VERDICT_NAME = "verdict.json"


@dataclass(frozen=True)
class Verdict:
    finding: Finding
    tuned: float
    untuned: float
    """The result of each against the rivals, as a share or a mean score."""
    low: float
    high: float
    """With `low`, the 95% interval of the gain."""
    margin: float
    deals: int
    warnings: list[str]

    @property
    def gain(self) -> float:
        return self.tuned - self.untuned


def judge(
    settings: Settings,
    best: Trial,
    margin: float | None,
    max_deals: int,
    out: Path,
    listener: Listener,
) -> Verdict:
    """Takes the settings and seed of the search. The same question gets the stored answer."""
    seed = derive(seed_key(str(settings.seed)), "test", params_json(best.params)).hex()
    max_deals = max(max_deals, len(orders_round_a_table(settings.rules.table_size)))
    asked = repr((derive(seed_key(seed)).hex(), settings.ranked_by, margin, max_deals))
    if verdict := _stored_verdicts(out).get(asked):
        return verdict
    untuned, *rivals = settings.bots
    sides = replace(untuned, name=NEW, params=best.params), replace(untuned, name=OLD)
    settings = replace(settings, bots=(*sides, *rivals), seed=seed)
    remove_folder(out)
    names = best.name, UNTUNED
    comparison = compare_in(settings, _QUESTION, margin, max_deals, out, listener, names)
    verdict = _verdict(comparison, out)
    (out / _VERDICT_NAME).write_bytes(msgspec.json.encode({asked: verdict}))
    return verdict


def _stored_verdicts(out: Path) -> dict[str, Verdict]:
    try:
        return msgspec.json.decode((out / _VERDICT_NAME).read_bytes(), type=dict[str, Verdict])
    except (FileNotFoundError, msgspec.DecodeError, UnicodeError):
        return {}


def _verdict(comparison: Comparison, folder: Path) -> Verdict:
    with read_run(folder) as run:
        duel = Duel(run, (NEW, OLD), comparison.question, comparison.score_margin).advance()
        tuned, untuned = (judged(run, side).result or 0.0 for side in (NEW, OLD))
        deals = {game.deal for game in run.results_of(NEW)}
    forfeits = [
        f"{it.bot} forfeited {counted(it.score.faults, 'game')} of the test; `arena logs` says why"
        for it in comparison.ranking.standings
        if it.score.faults
    ]
    _, low, high = duel.lead()
    return Verdict(
        comparison.finding,
        tuned,
        untuned,
        # The means also hold the few deals that were in play when the test ended.
        low=min(low, tuned - untuned),
        high=max(high, tuned - untuned),
        margin=comparison.score_margin or comparison.question.margin,
        deals=len(deals),
        warnings=[*comparison.warnings, *forfeits],
    )
