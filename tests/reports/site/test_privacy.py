import re

import pytest

from arena.model.results import Failure, FaultKind, Printed, Timing
from arena.reports.site.wording import ban_in_words, failure_in_words
from arena.schedules.seating import record_id
from arena.store.records import Ban, commitment_to
from arena.store.writer import write_run
from arena.tournament.admin import disqualify, reveal_seed
from tests.reports.site.runs import SEED, all_text, records_of, report_of, site_of, store_run

NAMES = ["zebra", "quokka", "walrus", "ocelot", "ibex"]


@pytest.fixture(scope="module")
def run(tmp_path_factory):
    failure = Failure(FaultKind.CRASH, "quokka says PRIVATE", "PRIVATE stderr")
    folder = store_run(tmp_path_factory.mktemp("run"), NAMES, failures={"quokka": failure})
    with write_run(folder) as writer:
        writer.add_output({("zebra", 1): [Printed("", b"PRIVATE output")]})
        writer.ban("ocelot", Ban("build", "failed to build: PRIVATE", "PRIVATE compiler"))
        writer.ban("ibex", Ban("organiser", "copied Zebra"))
    return folder


def replayed(folder):
    """The deal numbers of the games that have a replay."""
    names = {page.name for page in report_of(folder).replays}
    games = records_of(folder)
    return {it.slot.number for it in games if record_id(it.deal, it.slot.rotation) in names}


def test_a_report_holds_no_log_no_text_of_a_bot_and_no_seed(run):
    text = all_text(site_of(run))
    for public in ("It crashed", "it failed to build", "copied Zebra", "author of zebra", "d16e57"):
        assert public in text
    for secret in ("PRIVATE", SEED, *(it.deal.hex() for it in records_of(run))):
        assert secret not in text


def test_an_anonymous_report_holds_no_name_author_or_hash(run):
    text = all_text(site_of(run, anonymous=True)).lower()
    ids = [record_id(it.deal, it.slot.rotation) for it in records_of(run)]
    for secret in (*NAMES, "author of", "d16e57", "private", commitment_to(SEED), SEED, *ids):
        assert secret not in text
    assert "bot e" in text


def test_anonymous_bots_keep_their_results(run):
    named, anonymous = report_of(run), report_of(run, anonymous=True)
    assert [it.name for it in anonymous.compared] == ["Bot A", "Bot B", "Bot C"]
    assert [it.score for it in anonymous.compared] == [it.score for it in named.compared]
    assert anonymous.head_to_head == named.head_to_head


def test_an_anonymous_history_does_not_show_who_played_first(run):
    assert report_of(run, anonymous=True).history.games == [0, 20, 40]


def test_anonymous_ties_do_not_follow_the_alphabet(tmp_path):
    names = [f"bot{number:02}" for number in range(28)]
    store_run(tmp_path, names, skip=lambda slot: True)
    with write_run(tmp_path) as writer:
        for number, name in enumerate(names):
            writer.ban(name, Ban("faults", f"forfeited {number} games; the last by crash: x"))
    ranking = report_of(tmp_path, anonymous=True).ranking
    order = [int(re.search(r"\d+", it.ban)[0]) for it in ranking]
    assert order != sorted(order) == list(range(28))
    assert [it.name for it in ranking[25:]] == ["Bot Z", "Bot AA", "Bot AB"]


def test_a_deal_with_a_rotation_to_play_has_no_replay(tmp_path):
    failures = {"a": Failure(FaultKind.CRASH, "")}
    store_run(tmp_path, ["a", "b"], failures=failures, skip=lambda it: it[::2] == (0, 1))
    assert replayed(tmp_path) == {1}
    assert "1 game whose deal a bot may still have to play" in site_of(tmp_path)["index.html"]


def test_a_deal_that_a_reinstated_bot_would_play_has_no_replay_until_the_run_closes(tmp_path):
    def absent(slot):
        return ["c"] if (slot.number, slot.rotation) == (1, 2) else []

    disqualify(store_run(tmp_path, ["a", "b", "c"], players=3, absent=absent), "c", "late")
    assert replayed(tmp_path) == {0}
    reveal_seed(tmp_path)
    assert replayed(tmp_path) == {0, 1}


@pytest.mark.parametrize(
    ("reason", "words"),
    [
        ("could not start: PRIVATE", "it could not start"),
        ("forfeited 3 games; the last by crash: x; the last by y", "it forfeited 3 games"),
        ("PRIVATE", "for its faults"),
    ],
)
def test_a_ban_keeps_only_the_words_of_the_harness(reason, words):
    assert ban_in_words(Ban("faults", reason), anonymous=False) == words


@pytest.mark.parametrize("kind", FaultKind)
def test_every_kind_of_fault_has_words_of_its_own_and_keeps_its_timing(kind):
    words = failure_in_words(Failure(kind, "PRIVATE", "PRIVATE", Timing(1200, 900, 1)))
    assert "PRIVATE" not in words
    assert "1,200 ms" in words
