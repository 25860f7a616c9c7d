"""What the pages say of teams, forfeits and races."""

import re
from html import unescape

import pytest

from arena.model.results import Failure, FaultKind
from arena.model.settings import ScoreRange
from arena.referee.replay import Replay
from arena.reports.site.frames import frames_of
from arena.reports.transcript import replay_lines
from arena.store.reader import read_run
from arena.store.writer import write_run
from arena.tournament.admin import reveal_seed
from tests.reports.site.runs import all_text, records_of, redefine, report_of, site_of, store_run
from tests.support import needs_openspiel

CRASH = {"b": Failure(FaultKind.CRASH, "")}
BY_SCORE = {"objective": "score", "score_range": ScoreRange(-9, -5, declared=False)}
SUITS = ("Clubs", "Diamonds", "Hearts", "Spades")
EUCHRE = {"game": "openspiel:euchre", "players": 4, "keys": {"teams": (0, 1, 0, 1)}}


def words_of(page):
    return " ".join(unescape(re.sub("<[^>]*>", " ", page)).split())


def stored(folder):
    with read_run(folder) as run:
        return run.definition.rules(), list(run.games())


def test_a_forfeit_and_a_win_by_it_show_the_scores_that_were_counted(tmp_path):
    report = report_of(store_run(tmp_path, ["a", "b"], deals=1, keys=BY_SCORE, failures=CRASH))
    means = {it.name: it.score.mean_score for it in report.ranking}
    assert means["b"] == -13
    assert [{it.bot.name: it.score for it in page.sides} for page in report.replays] == [means] * 2
    assert "A forfeit counts -13. The game gave" in all_text(site_of(tmp_path))


def test_where_places_decide_a_forfeit_keeps_the_games_score(tmp_path):
    report = report_of(store_run(tmp_path, ["a", "b"], deals=1, failures=CRASH))
    shown = sorted([it.score for it in page.sides] for page in report.replays)
    assert shown == sorted(list(it.outcome.scores) for it in records_of(tmp_path))


@pytest.mark.parametrize("is_even", [True, False])
def test_a_run_by_score_charts_the_scores_up_to_those_of_its_ranking(tmp_path, is_even):
    def skip(slot):
        return not is_even and slot.number > 1 and slot.table == ("a", "c")

    store_run(tmp_path, ["a", "b", "c"], deals=4, keys=BY_SCORE, failures=CRASH, skip=skip)
    report = report_of(tmp_path)
    lines = dict(zip((it.name for it in report.compared), report.history.lines, strict=True))
    assert (report.history.games[0], lines["b"][0], lines["c"][0]) == (2, -13, None)
    assert [it[-1] for it in lines.values()] == [it.score.mean_score for it in report.compared]
    assert "Scores as the games accumulate" in site_of(tmp_path)["index.html"]
    assert report_of(tmp_path, anonymous=True).history.games[:2] == [6, 12]


def test_a_bots_faults_point_to_its_logs_by_a_name_that_a_shell_reads(tmp_path):
    store_run(tmp_path, ["a", "my; bot"], deals=1, failures={"my; bot": CRASH["b"]})
    page = next(text for path, text in site_of(tmp_path).items() if path.startswith("bots/my-"))
    assert "arena logs RUN 'my; bot'" in words_of(page)
    assert set(re.findall("arena logs[^<]*", all_text(site_of(tmp_path, anonymous=True)))) == {
        "arena logs RUN BOT"
    }


def test_a_bot_that_was_absent_is_not_given_the_substitutes_score(tmp_path):
    store_run(tmp_path, ["a", "b", "c"], players=3, deals=1, absent=lambda slot: "c")
    reveal_seed(tmp_path)
    assert set(re.findall(r'line"><bdi>c</bdi> <b>(.*?)<', all_text(site_of(tmp_path)))) == {
        "absent"
    }


def test_a_transcript_names_the_substitute_for_what_it_does(tmp_path):
    rules, (record, *_) = stored(
        store_run(tmp_path, ["a", "b", "c"], players=3, deals=1, failures=CRASH)
    )
    later = "\n".join(replay_lines(rules, record, None)).partition("(forfeits)")[2]
    assert set(re.findall(r"(?m)^ {6}((?:the substitute for )?b) \w+s ", later)) == {
        "the substitute for b"
    }


def test_a_race_says_above_its_ranking_whether_it_is_settled(tmp_path):
    with write_run(store_run(tmp_path, ["a", "b", "c"], deals=1)) as run:
        redefine(run, top=1)
    assert "Ranking A race for first place, not settled." in words_of(
        site_of(tmp_path)["index.html"]
    )


@needs_openspiel
def test_a_team_is_listed_once_and_the_loser_is_second(tmp_path):
    report = report_of(store_run(tmp_path, ["a", "b"], deals=1, **EUCHRE))
    losses = [game for page in report.bots for game in page.losses]
    assert [(it.own.place, len(it.own.seats), len(it.rivals)) for it in losses] == [(2, 2, 1)] * 2
    site = site_of(tmp_path)
    assert site["index.html"].count('class="scoreline"') == 2 * len(report.replays) == 4
    assert "0 North and South" in words_of(site["index.html"])


@needs_openspiel
def test_at_euchre_a_seat_hears_every_move_but_the_dealers_discard(tmp_path):
    rules, records = stored(store_run(tmp_path, ["a", "b"], deals=4, **EUCHRE))
    discards = 0
    for record in records:
        frames, last = frames_of(rules, record), ""
        for step in Replay(rules, record).steps():
            news = [frames["shapes"][view[step.number + 1][0]] for view in frames["views"][:4]]
            discards += (is_discard := last in SUITS and len(step.action) == 2)
            told = f"seat {step.seat}: {step.action}"
            assert news == [told if it == step.seat or not is_discard else "" for it in range(4)]
            last = step.action
    assert discards


@needs_openspiel
def test_a_transcript_says_who_is_x_and_why_the_game_ended(tmp_path):
    rules, (record, _) = stored(store_run(tmp_path, ["a", "b"], game="openspiel:othello", deals=1))
    head, *lines = replay_lines(rules, record, None)
    assert head.endswith("seat 0 {} (Black, x), seat 1 {} (White, o)".format(*record.bots))
    assert any(line.strip().startswith("Black has") for line in lines)
