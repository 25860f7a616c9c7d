"""A ladder of 200 entrants at four seats: its order, the cost of its board, and a real upload."""

import argparse
import io
import time
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace
from random import Random
from statistics import fmean, median, stdev
from typing import Any

from arena.contest.board.publisher import Publisher
from arena.contest.db import ContestDb
from arena.contest.people.users import Users
from arena.contest.play.entrants import as_entrant
from arena.contest.settings import Contest, contest_from
from arena.contest.submissions.limits import UploadLimits
from arena.contest.submissions.table import SubmissionTable
from arena.model.listener import Listener
from arena.results.ranking import rank
from arena.store.reader import read_run
from arena.store.writer import RunWriter, locked
from arena.tournament.plan import define
from arena.tournament.resume import enter_version
from arena.tournament.settings import read_tournament
from benchmarks.contest_load import ask_once, serving
from benchmarks.harness import Tournament, first_legal, print_table, tournament
from benchmarks.simulated_ladder import at_random, by_strength, kendall, play_ladder, upload

KEYS: dict[str, Any] = {
    "game": "good-joker-bad-joker",
    "players": 4,
    "options": {"hand_size": 3, "turn_limit": 8},
}


@contextmanager
def ladder(ready: Tournament) -> Iterator[tuple[Contest, RunWriter]]:
    ContestDb.open(ready.run, create=True)
    contest = contest_from(read_tournament(ready.file), ready.run)
    with locked(ready.run) as place:
        place.create(define(contest.ladder_settings, [], Listener()))
        with place.open() as run:
            yield contest, run


def order(names: list[str], resubmissions: int) -> None:
    """Entrants come in three waves, so the early ones play the most."""
    rows = []
    for spread in (2, 1, 0.5):
        rng = Random(spread)
        strengths = {name: rng.gauss(0, spread) for name in names}
        twins = names[:: len(names) // 10]
        strengths |= dict.fromkeys([*twins, "again"], 0.0)
        with tournament({}, **KEYS) as ready, ladder(ready) as (_, run):
            play = by_strength(strengths, rng)
            for wave in (names[:10], names[10:50], names[50:]):
                for name in wave:
                    upload(run, name)
                play_ladder(run, play)
            ranked = rank(run).standings
            games = [it.score.games for it in ranked]
            correlations = [kendall([it.bot for it in ranked if it.bot not in twins], strengths)]
            run.definition = replace(run.definition, objective="score")
            by_score = [it.bot for it in rank(run).standings if it.bot not in twins]
            correlations.append(kendall(by_score, strengths))
            run.definition = replace(run.definition, objective="place")
            gains = []
            for _ in range(resubmissions):
                # A twin's own luck would otherwise stay the same throughout.
                for name in (rng.choice(twins), "again"):
                    upload(run, name)
                    play_ladder(run, play)
                ranks = {it.bot: it.rank for it in rank(run).standings}
                gains.append(fmean(ranks[it] for it in twins) - ranks["again"])
        gain = f"{fmean(gains):+.1f} ± {1.96 * stdev(gains) / len(gains) ** 0.5:.1f}"
        played = f"{min(games):,} to {max(games):,}"
        rows.append([str(spread), played, *(f"{it:.3f}" for it in correlations), gain])
    headings = ["Spread / luck", "Games", "Kendall, place", "Kendall, score", "Ranks gained"]
    print_table(headings, rows)


def board(names: list[str], repeats: int) -> None:
    """Each update follows one upload, which retires a version's games, and 1,000 new games."""
    rows, costs = [], []
    for size in (10_000, 100_000):
        with tournament({}, **KEYS) as ready, ladder(ready) as (contest, run):
            for name in names:
                upload(run, name)
            play, budget = at_random(run, Random(0)), 4 * size // len(names)
            play_ladder(run, play, budget, games=size)
            games, publisher, seconds = run.game_count, Publisher(contest), []
            for name in names[: repeats + 1]:
                began = time.perf_counter()
                assert publisher.next_update()
                seconds.append(time.perf_counter() - began)
                upload(run, name)
                play_ladder(run, play, 2 * budget, games=1000)
            costs.append(median(seconds[1:]))
            ratio = f"{costs[-1] / costs[0]:.2f}"
            rows.append([f"{games:,}", f"{seconds[0]:.1f} s", f"{costs[-1]:.2f} s", ratio])
    print_table(["Games", "First board", "An update", "Ratio"], rows)


def newcomer(names: list[str], minutes: float) -> None:
    """The field's games are simulated. The server, the upload and its games are real."""
    with tournament({}, **KEYS) as ready:
        with ladder(ready) as (contest, run):
            tokens, submissions = Users(contest.db).issue(names), SubmissionTable(contest.db)
            for name in names:
                source = io.BytesIO(f"# {name}\n{first_legal()}".encode())
                submission = submissions.accept(name, ".py", source, UploadLimits())
                submissions.advance(submission, "playing", [])
                enter_version(run, as_entrant(contest, submission, ready.file.parent), 1)
            play_ladder(run, at_random(run, Random(0)))
            before = run.last_order
        with serving(ready) as address:
            began, name = time.monotonic(), names[0]
            ask_once(address, "submissions?filename=bot.py", tokens[name], first_legal())
            while time.monotonic() - began < 60 * minutes:
                time.sleep(0.1)
                if (sent := submissions.latest(name, 1)[0]).state == "rejected":
                    raise SystemExit(f"the upload was rejected: {sent.verdicts[-1].summary}")
                with read_run(ready.run, inspect=False) as run:
                    if run.bots[name].version == 2 and name not in run.state.provisional:
                        own, total = list(run.results_of(name)), run.last_order - before
                        break
            else:
                raise SystemExit(f"it is still provisional after {minutes} minutes")
            took, health = time.monotonic() - began, ask_once(address, "health")["status"]
    rivals = len({bot for game in own for bot in game.bots}) - 1
    print(
        f"A new version lost its provisional mark after {len(own):,} games against {rivals} "
        f"rivals, in {took:.0f} s. The ladder played {total:,} meanwhile; its health is {health}."
    )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("parts", nargs="*", default=["order", "board", "newcomer"])
    parser.add_argument("--entrants", type=int, default=200)
    parser.add_argument("--resubmissions", type=int, default=30)
    parser.add_argument("--repeats", type=int, default=5)
    parser.add_argument("--minutes", type=float, default=20, help="the longest wait for real games")
    arguments = parser.parse_args()
    names = [f"entrant{it}" for it in range(arguments.entrants)]
    if "order" in arguments.parts:
        order(names, arguments.resubmissions)
    if "board" in arguments.parts:
        board(names, arguments.repeats)
    if "newcomer" in arguments.parts:
        newcomer(names, arguments.minutes)


if __name__ == "__main__":
    main()
