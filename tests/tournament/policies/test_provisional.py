"""When a rating stops being provisional, and what an owner may read of a bot meanwhile."""

from contextlib import contextmanager
from dataclasses import replace

from arena.model.results import Failure, FaultKind, Printed
from arena.reports.logs import log_lines
from arena.results.ranking import rank
from arena.sources.entrant import Broken, Entrant
from arena.store.records import Ban, Fingerprint
from arena.store.writer import write_run
from arena.tournament.policies.provisional import ProvisionalBots
from arena.tournament.resume import enter_version
from tests.reports.site.runs import play, store_run

NAMES = ["a", "b", "c"]


@contextmanager
def unplayed(folder):
    with write_run(store_run(folder, NAMES, skip=lambda slot: True)) as run:
        run.put_state(replace(run.state, provisional=dict.fromkeys(NAMES, 0)))
        yield run, ProvisionalBots(run)


def play_where(run, wanted, **trouble):
    stored = {game.slot for game in run.games()}
    run.add_games(play(run, NAMES, lambda it: it in stored or not wanted(it), **trouble))


def resubmit(run, name):
    entrant = Entrant(name, Broken(""), Fingerprint({}))
    enter_version(run, entrant, run.bots[name].version + 1)
    run.make_provisional(name)


def provisional(run, tracker):
    run.put_state(replace(run.state, provisional=tracker.remaining()))
    return {it.bot for it in rank(run).standings if it.provisional}


def test_a_version_is_provisional_until_it_has_played_the_whole_field(tmp_path):
    with unplayed(tmp_path) as (run, tracker):
        play_where(run, lambda it: it.table == ("a", "b") or it.number == 0)
        assert provisional(run, tracker) == {"a", "b", "c"}
        play_where(run, lambda it: "a" in it.table)
        assert provisional(run, ProvisionalBots(run)) == {"b", "c"}  # as after a restart


def test_a_new_version_starts_afresh_and_leaves_its_rivals_established(tmp_path):
    with unplayed(tmp_path) as (run, tracker):
        play_where(run, lambda it: True)
        assert provisional(run, tracker) == set()
        resubmit(run, "a")
        assert provisional(run, tracker) == {"a"}
        assert {it.bot: it.score.games for it in rank(run).standings} == {"a": 0, "b": 4, "c": 4}


def test_a_rival_that_keeps_submitting_or_is_disqualified_holds_nobody_back(tmp_path):
    with unplayed(tmp_path) as (run, tracker):
        run.ban("c", Ban("organiser", "why"))
        for _ in range(2):
            play_where(run, lambda it: it.table == ("a", "b") and it.number == 0)
            resubmit(run, "b")
        assert provisional(run, tracker) == {"b", "c"}


def test_what_a_bot_wrote_waits_for_the_last_rotation_of_its_deals(tmp_path):
    crash = {"a": Failure(FaultKind.CRASH, "exited", stderr="its cards")}

    def log(run):
        return "\n".join(log_lines(run, run.bots["a"], run.first_open_game("a")))

    with unplayed(tmp_path) as (run, _):
        run.add_output({("a", 1): [Printed("", b"its output")]})
        play_where(run, lambda it: it.table == ("a", "b") and it.rotation == 0, failures=crash)
        assert ("its cards" in log(run), "its output" in log(run)) == (False, False)
        play_where(run, lambda it: it.table == ("a", "b") or it.rotation == 0, failures=crash)
        assert "its output" not in log(run)
        run.ban("c", Ban("organiser", "why"))
        assert ("its cards" in log(run), "its output" in log(run)) == (True, True)
