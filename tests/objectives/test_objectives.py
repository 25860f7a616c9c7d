"""What forfeits, classmates and uneven rivals may do to a bot's figures."""

from dataclasses import replace
from random import Random
from statistics import fmean

import pytest

from arena.formats import format_of
from arena.formats.balanced.schedule import make_design
from arena.model.settings import ScoreRange
from arena.reports.ranking import as_markdown
from arena.results.ranking import rank
from arena.results.versions import results_of_version
from arena.store.reader import read_run
from arena.store.writer import write_run
from tests.reports.site.runs import all_text, site_of, store_run
from tests.results.dictated import CRASH, ranked, record_of
from tests.support import by_bot, slow_except

DECLARED, SAMPLED = ScoreRange(-9, 9, True), ScoreRange(-3, 3, False)
"""The scores of these tests lie within 9, of which random play has found a third."""


def figures(data):
    key = "mean_score" if data["objective"] == "score" else "rating"
    return {row["bot"]: row[key] for row in data["ranking"]}


def luck(seed, forfeits=0.05):
    def play(bots, rng):
        rng = Random(rng.random() + seed)
        scores = [rng.choice([-9, -1, 0, 1, 2, 9]) for _ in bots]
        scores[1] = -scores[0]
        return [None if rng.random() < forfeits else it for it in scores]

    return play


@pytest.mark.parametrize("seed", slow_except([*range(60), 523, 826], *range(10), 523))
def test_turning_a_game_into_a_forfeit_never_improves_a_bots_figure_or_lead(tmp_path, seed):
    rng = Random(seed)
    players = rng.choice([2, 2, 3])
    names = "abcdef"[: rng.choice([players, 4, 6])]
    keys = {"objective": rng.choice(["place", "score", "score"]), "players": players}
    keys |= {"score_range": rng.choice([DECLARED, SAMPLED]), "deals": rng.choice([1, 6])}
    if len(names) == 6:
        keys["design"] = make_design(names, players, 1, b"")
    play, games = luck(seed), []

    def noting(bots, rng):
        games.append((bots, rng.getstate()))
        return play(bots, rng)

    before = figures(ranked(tmp_path / "honest", names, noting, **keys))
    for number, game in enumerate(rng.choices([it for it in games if "a" in it[0]], k=4)):

        def quitting(bots, rng, game=game):
            quits = (bots, rng.getstate()) == game
            scores = zip(bots, play(bots, rng), strict=True)
            return [None if quits and bot == "a" else score for bot, score in scores]

        after = figures(ranked(tmp_path / str(number), names, quitting, **keys))
        assert after["a"] <= before["a"] + 1e-9
        for rival in set(game[0]) - {"a"} if players == 2 else ():
            assert after["a"] - after[rival] <= before["a"] - before[rival] + 1e-9


@pytest.mark.parametrize("known", [ScoreRange(-100, 100, True), ScoreRange(-40, 40, False)])
def test_quitting_before_every_large_loss_does_not_win(tmp_path, known):
    def play(bots, rng):
        own = None if rng.random() < 1 / 15 else 6
        return [own if bot == "quitter" else -6 for bot in bots]

    keys = {"objective": "score", "score_range": known, "deals": 600}
    data = ranked(tmp_path, ["quitter", "rival"], play, **keys)
    rival, quitter = data["ranking"]
    assert (rival["bot"], rival["mean_score"]) == ("rival", -quitter["mean_score"])
    assert (data["forfeit_score"], data["warnings"]) == (-100 if known.declared else -120, [])


@pytest.mark.parametrize("seed", range(6))
def test_a_grade_and_its_interval_depend_on_no_classmate(tmp_path, seed):
    rng = Random(seed)
    keys = {"objective": rng.choice(["place", "score"]), "players": rng.choice([2, 3])}
    keys |= {"score_range": rng.choice([None, SAMPLED]), "baselines": "xy", "deals": 20}

    def play(bots, rng):
        return [it and it * (1000 if "w" in bots else 1) for it in luck(seed, 0.1)(bots, rng)]

    alone, in_class = (ranked(tmp_path / it, it, play, **keys) for it in ("axy", "abwxy"))
    assert alone["grades"][0] == in_class["grades"][0]
    assert alone["grades"][0]["faults"] > 0


@pytest.mark.parametrize("objective", ["place", "score"])
def test_only_the_plain_mean_is_called_the_mean(tmp_path, objective):
    data = ranked(tmp_path, "ab", luck(1), objective=objective, score_range=SAMPLED)
    with read_run(tmp_path) as run:
        plain = fmean(it.scores[it.bots.index("a")] for it in run.results())
        text = as_markdown(rank(run), full=True)
    row, is_plain = by_bot(data)["a"], objective == "place"
    assert (row["mean_score"] == pytest.approx(plain), row["score_adjusted"]) == (
        is_plain,
        not is_plain,
    )
    assert ("mean of a bot's games" in text, "mean score" in text.lower()) == (is_plain, False)
    assert ("A forfeit counts -9" in text) != is_plain


def test_the_site_names_an_adjusted_score(tmp_path):
    store_run(tmp_path, ["a", "b"], failures={"a": CRASH})
    with write_run(tmp_path) as run:
        run.rank_as(replace(run.definition, objective="score", score_range=SAMPLED))
    text = all_text(site_of(tmp_path))
    assert ("Adjusted score" in text, "mean score of" in text.lower()) == (True, False)


@pytest.mark.parametrize("objective", ["place", "score"])
@pytest.mark.parametrize("players", [2, 3])
def test_an_entrants_progress_has_the_figure_of_the_ranking(tmp_path, objective, players):
    def play(bots, rng):
        return [it and it * (50 if "a" not in bots else 1) for it in luck(0)(bots, rng)]

    keys = {"objective": objective, "players": players, "score_range": SAMPLED, "deals": 5}
    rows = by_bot(ranked(tmp_path, "abcd", play, **keys))
    with read_run(tmp_path) as run:
        for name, row in rows.items():
            mean = vars(results_of_version(run, name)[0].mean)
            assert mean == pytest.approx({key: row[key] for key in mean})


@pytest.mark.parametrize("players", [2, 3])
def test_scores_are_corrected_where_bots_have_met_different_rivals(tmp_path, players):
    strengths = {name: at**2 for at, name in enumerate("abcdefghi")}

    def play(bots, rng):
        return [players * strengths[bot] - sum(map(strengths.get, bots)) for bot in bots]

    keys = {"objective": "score", "players": players, "deals": 2}
    whole = ranked(tmp_path / "whole", strengths, play, **keys)
    design = make_design(strengths, players, players - 1, b"")
    part = ranked(tmp_path / "part", strengths, play, format="balanced", design=design, **keys)
    assert figures(part) == pytest.approx(figures(whole), abs=0.1)
    assert [it["score_adjusted"] for it in (whole["ranking"][0], part["ranking"][0])] == [0, 1]
    assert part["warnings"] == []


@pytest.mark.slow
def test_a_corrected_interval_holds_the_mean_against_the_whole_field(tmp_path):
    held, names = [], [f"bot{it}" for it in range(12)]
    for seed in range(60):
        rng = Random(seed)
        strengths = {name: rng.gauss() for name in names}

        def play(bots, _, rng=rng, strengths=strengths):
            lead = strengths[bots[0]] - strengths[bots[1]] + rng.gauss(0, 2)
            return [lead, -lead]

        keys = {"objective": "score", "design": make_design(names, 2, 2, b"")}
        keys |= {"score_range": ScoreRange(-7, 7, False), "deals": 30}
        for row in ranked(tmp_path / str(seed), names, play, **keys)["ranking"]:
            rivals = fmean(it for name, it in strengths.items() if name != row["bot"])
            held.append(row["score_low"] <= strengths[row["bot"]] - rivals <= row["score_high"])
    print(f"held {fmean(held):.1%}")
    assert fmean(held) >= 0.93


def test_openings_that_lead_to_the_same_games_are_one_piece_of_evidence(tmp_path):
    def transposed(run):
        run.retire(it.order for it in run.results())
        for slot in format_of(run).schedule().slots():
            scores = [int(bot == "a") for bot in run.dealer().seats(slot)]
            actions = [slot.number, 99 - slot.number, 3, slot.rotation]
            run.add_games([record_of(slot, run.dealer(), scores, actions, opening=2)])

    data = ranked(tmp_path, "ab", luck(0), change=transposed, draws_chance=False)
    assert (data["games"], data["distinct_games"], data["ranking"][0]["rank_high"]) == (80, 2, 2)


def test_head_to_head_gives_the_share_and_its_interval_in_elo(tmp_path):
    def play(bots, rng):
        return [{"a": 2 * (rng.random() < 0.75), "b": 1, "c": -1}[bot] for bot in bots]

    cells = ranked(tmp_path, "abc", play)["head_to_head"]
    for key, elo in {"share": "elo", "low": "elo_low", "high": "elo_high"}.items():
        assert cells["a"]["b"][key] == pytest.approx(1 / (1 + 10 ** (-cells["a"]["b"][elo] / 400)))
    assert cells["b"]["a"]["elo_low"] == pytest.approx(-cells["a"]["b"]["elo_high"])
    assert [cells["b"]["c"][it] is None for it in ("elo", "elo_low", "elo_high")] == [1, 0, 1]
