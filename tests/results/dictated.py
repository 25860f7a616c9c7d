"""Stored runs whose games a test dictates."""

from dataclasses import replace
from random import Random

from arena.formats import format_of
from arena.model.results import Failure, Fault, FaultKind, GameRecord, Outcome, places_by
from arena.reports.ranking import as_data
from arena.results.ranking import rank
from arena.store.writer import write_run
from tests.reports.site.runs import redefine, store_run

CRASH = Failure(FaultKind.CRASH, "scripted")


def record_of(slot, dealer, given, actions=(), opening=0):
    """`given` has the scores, with None for a forfeit. A game that ends early scores 0."""
    faults = tuple(Fault(at, 0, CRASH) for at, it in enumerate(given) if it is None)
    places = tuple(places_by([-1e9 if it is None else it for it in given]))
    is_cut_short = len(given) - len(faults) < 2
    scores = tuple(0 if is_cut_short else it or 0 for it in given)
    outcome = Outcome(scores, places, actions, ([0.05],) * len(given), faults, opening=opening)
    return GameRecord(slot, dealer.deal(slot), dealer.seats(slot), outcome)


def ranked(
    folder, names, play, deals=40, players=2, change=lambda run: None, baselines=(), **definition
):
    """`play` gives a game's scores. Its random numbers depend only on the game's slot."""
    store_run(folder, list(names), deals=deals, players=players, skip=lambda slot: True)
    with write_run(folder) as run:
        for name in baselines:
            run.put_bot(replace(run.bots[name], baseline=True))
        if "format" in definition:
            run.definition = replace(run.definition, **definition)
        else:
            redefine(run, **definition)
        slots = format_of(run).schedule().slots()
        dealer = run.dealer()
        games = ((it, play(dealer.seats(it), Random(ascii(it)))) for it in slots)
        run.add_games(record_of(slot, dealer, given) for slot, given in games)
        change(run)
        return as_data(rank(run))
