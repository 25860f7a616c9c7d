"""Seeding, byes, level ties and luck, on stored games that a test dictates."""

import re
from collections import Counter
from random import Random

import pytest

from arena.formats import format_of
from arena.formats.knockout.schedule import seeds_in_order
from arena.model.errors import InputError
from arena.model.listener import Listener
from arena.model.results import Slot
from arena.reports.bracket import bracket_lines
from arena.results.erasing import erase_bot
from arena.results.ranking import rank
from arena.store.reader import read_run
from arena.store.records import WITHDRAWN, Ties
from arena.store.writer import write_run
from arena.tournament.plan import forecast
from arena.tournament.policies.adaptive import Adaptive
from arena.tournament.settings import read_tournament
from tests.reports.site.runs import HOSTILE_NAMES, all_text, site_of, store_run
from tests.results.dictated import record_of
from tests.support import builtin
from tests.tournament.memory_backend import MemoryBackend, unplayed_run
from tests.tournament.skilled import play_skilled


def play_out(run, scores):
    """`scores` takes the bots by seat and the deal's number."""
    progress, dealer = format_of(run).progress(run), run.dealer()
    while due := progress.next_pass():
        for table in due.schedule.tables():
            for rotation in (0, 1):
                slots = [
                    Slot(it, table, rotation) for it in run.missing(table, rotation, due.numbers)
                ]
                run.add_games(
                    record_of(it, dealer, scores(dealer.seats(it), it.number)) for it in slots
                )
    return rank(run)


def knockout(folder, seeding, scores, deals=10, extra=3, **keys):
    keys |= {"format": "knockout", "ties": Ties(tuple(seeding), extra)}
    store_run(folder, list(seeding), deals=deals + extra, keys=keys, skip=lambda slot: True)
    with write_run(folder) as run:
        return play_out(run, scores)


def by_alphabet(bots, number):
    return [-ord(bot[0]) for bot in bots]


def test_the_best_two_seeds_can_meet_only_in_the_final():
    assert seeds_in_order(8) == [1, 8, 4, 5, 2, 7, 3, 6]


@pytest.mark.parametrize("count", [2, 3, 5, 8, 11])
def test_the_strongest_wins_from_any_seed_and_the_byes_go_to_the_best_seeds(tmp_path, count):
    seeding = Random(count).sample("abcdefghijk"[:count], count)
    ranking = knockout(tmp_path, seeding, by_alphabet)
    first = ranking.bracket.rounds[0]
    byes = {tie.winner for tie in first if tie.decided_by == "bye"}
    assert byes == set(seeding[: 2 * len(first) - count])
    assert (ranking.bracket.champion, ranking.standings[0].bot) == ("a", "a")
    assert (ranking.games, ranking.missing) == (20 * (count - 1), 0)
    assert not any(tie.may_be_luck for ties in ranking.bracket.rounds for tie in ties)
    for standing in ranking.standings:
        assert standing.rank_low <= ord(standing.bot) - ord("a") + 1 <= standing.rank_high


def test_a_tie_that_stays_level_goes_to_the_better_seed_and_says_so(tmp_path):
    ranking = knockout(tmp_path, "ba", lambda bots, number: [1, 0])
    assert ranking.games == 26
    assert list(bracket_lines(ranking.bracket)) == [
        " ┌─ b (1)",
        "Final: b, 13 to 13, level after 13 deals, so the better seed goes on; "
        "luck could have decided it",
        " └─ a (2)",
    ]


def test_a_level_tie_ends_with_the_first_extra_deal_that_parts_the_two(tmp_path):
    ranking = knockout(tmp_path, "ba", lambda bots, n: by_alphabet(bots, n) if n > 10 else [0, 0])
    (tie,) = ranking.bracket.rounds[0]
    assert (tie.winner, tie.decided_by, tie.games, tie.may_be_luck) == (
        "a",
        "extra deals",
        24,
        True,
    )


@pytest.mark.parametrize(("objective", "winner"), [("place", "a"), ("score", "b")])
def test_the_objective_decides_a_tie(tmp_path, objective, winner):
    def scores(bots, number):
        return [{"a": 1, "b": 0 if number else 50}[bot] for bot in bots]

    assert knockout(tmp_path, "ab", scores, objective=objective).bracket.champion == winner


def test_one_game_that_is_repeated_is_no_proof_against_luck(tmp_path):
    keys = {"format": "knockout", "ties": Ties(("a", "b"), 0)}
    store_run(tmp_path, ["a", "b"], deals=30, keys=keys, skip=lambda slot: True)
    with write_run(tmp_path) as run:
        run.redefine(draws_chance=False)
        assert play_out(run, by_alphabet).bracket.rounds[0][0].may_be_luck


def test_a_tie_between_equals_is_seldom_called_clear(tmp_path):
    rng, names = Random(1), [f"bot {it}" for it in range(128)]
    ranking = knockout(tmp_path, names, lambda bots, number: [rng.random(), rng.random()])
    clear = Counter(tie.is_clear for ties in ranking.bracket.rounds for tie in ties)
    assert clear[True] <= 6 and clear.total() == 127


def test_whoever_a_withdrawn_bot_had_beaten_goes_on_and_undoing_restores_the_bracket(tmp_path):
    before = knockout(tmp_path, "abcd", by_alphabet)
    with write_run(tmp_path) as run:
        run.ban("a", WITHDRAWN)
        assert rank(run).missing == 26
        after = play_out(run, by_alphabet)
        assert [(it.winner, it.decided_by) for it in after.bracket.rounds[0]] == [
            ("d", "walkover"),
            ("b", "play"),
        ]
        assert (after.bracket.champion, after.games) == ("b", 40)
        run.pardon("a")
        assert rank(run).bracket == before.bracket


def test_an_erased_champion_keeps_its_ties_under_its_alias(tmp_path):
    before = knockout(tmp_path, ["Ada", "Bo", "Cy"], by_alphabet)
    with write_run(tmp_path) as run:
        erase_bot(run, "Ada", "erased 1")
        assert rank(run).bracket == before.bracket.renamed(lambda it: it.replace("Ada", "erased 1"))
        assert "Ada" not in repr((run.definition, run.changes()))


def test_a_knockout_that_runs_out_of_time_keeps_its_earlier_rounds(tmp_path):
    keys = {"format": "knockout", "ties": Ties(tuple("abcd"), 0)}
    with unplayed_run(tmp_path, list("abcd"), deals=20, keys=keys) as run:
        backend = MemoryBackend(run, 2)
        policy = Adaptive(run, 10**6, backend.now)

        def until():
            backend.time += 10**6 * (run.game_count > 80)
            return False

        backend.play(policy, until)
        ranking = rank(run)
    assert all(tie.winner for tie in ranking.bracket.rounds[0])
    assert ranking.bracket.champion is None and ranking.missing == 120 - ranking.games > 0


def test_the_page_shows_each_tie_with_its_replays_and_keeps_names_as_text(tmp_path):
    ranking = knockout(tmp_path / "dictated", HOSTILE_NAMES[:3], lambda bots, number: [1, 0])
    keys = {"format": "knockout", "ties": Ties(tuple(HOSTILE_NAMES[:3]), 1)}
    with unplayed_run(tmp_path / "run", HOSTILE_NAMES[:3], deals=4, keys=keys) as run:
        backend = MemoryBackend(run, 2)
        backend.play(Adaptive(run))
    site = site_of(tmp_path / "run")
    bracket = site["index.html"].split('id="bracket"')[1].split("</section>")[0]
    links = re.findall(r'href="(replays/[^"]+)"', bracket)
    assert len(set(links)) == 12 and set(links) <= site.keys()
    assert bracket.count("Luck could have decided it.") == 2 and "A bye." in bracket
    assert "<script>alert" not in all_text(site) and ranking.bracket.champion == HOSTILE_NAMES[0]
    with pytest.raises(InputError, match="order of the bots in the file"):
        site_of(tmp_path / "run", anonymous=True)


def test_a_late_entrant_is_seeded_last_and_the_order_of_the_others_is_fixed(desk, hunt):
    ace, good, poor, late = (builtin("random", it) for it in ("ace", "good", "poor", "late"))
    keys = {"schedule": "knockout", "deals": 3, "players": 2}
    play_skilled(desk, [good, ace, poor], **keys)
    for _ in range(2):
        play_skilled(desk, [late, good, ace, poor], **keys)
    with read_run(desk.path / "run") as run:
        assert run.definition.ties.seeding == ("good", "ace", "poor", "late")
        assert run.game_count == run.last_order
    with pytest.raises(InputError, match="their order seeds the knockout"):
        play_skilled(desk, [ace, good, poor, late], **keys)
    with pytest.raises(InputError, match="deals: was 3; a run can only grow"):
        play_skilled(desk, [good, ace, poor, late], **keys | {"deals": 2, "extra_deals": 20})
    with pytest.raises(InputError, match="was a knockout and is now complete"):
        play_skilled(desk, [good, ace, poor, late], deals=50, players=2)


@pytest.mark.parametrize(
    ("keys", "message"),
    [
        ({"players": 3}, "schedule: a knockout needs two sides at a table, not 3"),
        ({"top": 1}, "top: asks for a race"),
        ({"max_games": 10}, "max_games: the knockout has up to 48 games"),
        ({"shared_deals": True}, "shared_deals: needs a gauntlet"),
        ({"schedule": "knock-out"}, "did you mean 'knockout'"),
        ({"schedule": None, "extra_deals": 1}, "extra_deals: only goes with"),
    ],
)
def test_what_a_knockout_cannot_have_is_refused_by_its_key(desk, keys, message):
    file = desk.file([builtin("random", it) for it in "abc"], **{"schedule": "knockout", **keys})
    with pytest.raises(InputError, match=message):
        forecast(read_tournament(file), Listener())
