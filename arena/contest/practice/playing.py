"""Playing one request, as a small run with a secret seed of its own that is then thrown away."""

import sys
import time
from dataclasses import replace
from itertools import count, islice
from pathlib import Path

from arena.contest.board.templating import templates_for
from arena.contest.helper import Send
from arena.contest.play.entrants import as_entrant, house_bots
from arena.contest.practice.requests import Practice, PracticeGame, PracticeQueue
from arena.contest.settings import Contest
from arena.contest.submissions.table import SubmissionTable
from arena.model.listener import Listener
from arena.model.results import GameRecord
from arena.model.settings import Disqualification
from arena.model.text import printable
from arena.reports.logs import game_log_lines
from arena.reports.site.entries import RankingEntry, named_entries
from arena.reports.site.frames import frames_of
from arena.reports.site.replays import MAX_STEPS, ReplayPage, notes_of, seats_of
from arena.runtime.spec import Remote
from arena.schedules.seating import record_id
from arena.sources.entrant import Entrant
from arena.store.reader import Run
from arena.store.writer import locked
from arena.system.cores import lower_priority
from arena.system.workspace import sweep_all, temporary_workspace
from arena.tournament.plan import define
from arena.tournament.play import build_bots, owner_of, play_out
from arena.tournament.resume import enter_version
from arena.workers.local import LocalBackend

LONGEST_MINUTES = 10
_NEVER_OUT = Disqualification(first_games=sys.maxsize, fault_share=1)


def play_practice(send: Send, contest: Contest, practice: Practice) -> None:
    lower_priority()
    queue, owner = PracticeQueue(contest.db), f"p{owner_of(contest.folder)}"
    with temporary_workspace(owner) as scratch:
        sweep_all(owner, sparing=scratch)
        own, rival = (_bot(contest, it, scratch) for it in (practice.entrant, practice.rival))
        if own is None or rival is None or isinstance(rival.source, Remote):
            queue.fail(practice, f"{practice.rival if own else 'your bot'} is not available")
            return
        players, quiet = contest.settings.rules.table_size, Listener()
        names = (rival.name if it == 1 else f"{rival.name} ({it})" for it in count(1))
        free = islice((name for name in names if name != own.name), players - 1)
        entrants = [own, *(replace(rival, name=name) for name in free)]
        settings = replace(contest.ladder_settings, deals=practice.games // players)
        settings = replace(settings, concurrency=1, disqualify=_NEVER_OUT)
        backend = LocalBackend(settings.rules, settings, contest.hidden, owner, quiet)
        with locked(scratch / "run") as place:
            place.create(define(settings, entrants, quiet))
            with place.open() as run:
                for entrant in entrants:
                    enter_version(run, entrant, entrant.version)
                # Without batches, each line that the bot prints belongs to one game.
                run.put_bot(replace(run.bots[own.name], unbatched=True))
                build_bots(run, entrants, backend, quiet)
                end = time.monotonic() + 60 * LONGEST_MINUTES
                ranking = play_out(
                    run, backend, contest.protection, quiet, until=lambda: time.monotonic() > end
                )
                entries = named_entries(ranking.standings)
                records = (it for it in run.games() if len(it.outcome.actions) <= MAX_STEPS)
                games = [_shown(contest, run, it, entries, own.name) for it in records]
    remarks = [f"{it.name} dropped out: {it.ban}." for it in entries.values() if it.ban]
    if not remarks and len(games) < practice.games:
        remarks = [f"Play ends after {LONGEST_MINUTES} minutes, and {MAX_STEPS:,} steps of a game."]
    queue.finish(practice, own.version, games, " ".join(remarks))


def _bot(contest: Contest, name: str, scratch: Path) -> Entrant | None:
    for submission in SubmissionTable(contest.db).in_play():
        if submission.entrant == name:
            return replace(as_entrant(contest, submission, scratch), version=submission.version)
    house = house_bots(contest.settings, contest.db, scratch)
    return next((it for it in house if it.name == name), None)


def _shown(
    contest: Contest, run: Run, record: GameRecord, entries: dict[str, RankingEntry], own: str
) -> PracticeGame:
    """The page gets the notes and the output of the entrant's own seats, and of no other."""
    seat, rules, outcome = record.bots.index(own), contest.settings.rules, record.outcome
    notes = notes_of(record, own)
    name, seats = record_id(record.deal, record.slot.rotation), seats_of(record, entries)
    page = ReplayPage(name, seats, frames_of(rules, record), notes)
    log = contest.within_the_bot("\n".join(game_log_lines(run, run.bots[own], record)))
    template = templates_for(contest).get_template("practice_replay.html")
    html = template.render(
        page=page, game=rules.game, root="../", unlinked=True, log=printable(log)
    )
    forfeited = any(seats[it].fault for it in record.seats_of(own))
    return PracticeGame(outcome.places[seat], outcome.scores[seat], forfeited, html)
