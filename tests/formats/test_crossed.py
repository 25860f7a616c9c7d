"""Every format with both objectives, teams, openings, faults, a kill, a late bot and a ban."""

import csv
import html
import re
from collections import Counter
from random import Random

import pytest

from arena import load
from arena.model.listener import Listener
from arena.store.reader import read_run
from arena.tournament import admin, play
from arena.tournament.settings import read_tournament
from tests.reports.site.runs import site_of
from tests.support import builtin, slow_except
from tests.tournament.skilled import SKILLS, KilledError, in_memory, of_the_games

BY_ROLE = {"ace": ["prey"], "good": ["hunter"], "poor": ["hunter"]}
FORMATS = {
    "round-robin": {},
    "balanced": {"max_games": True},
    "gauntlet": {"baselines": ["good", "poor"]},
    "gauntlet with shared deals": {"baselines": ["good", "poor"], "shared_deals": True},
    "gauntlet by role": {"baselines": ["ace", "good", "poor"], "roles": BY_ROLE},
    "roles": {"roles": BY_ROLE},
    "roles within a budget": {"roles": BY_ROLE, "max_games": True},
    "race": {"top": 1, "deals": 60},
    "knockout": {"schedule": "knockout", "extra_deals": 2},
}


@pytest.mark.parametrize("seed", slow_except(range(3), 0))
@pytest.mark.parametrize("objective", slow_except(["place", "score"], "place"))
@pytest.mark.parametrize("kind", FORMATS)
def test_a_troubled_run_ends_as_a_fresh_one_and_is_shown_alike(desk, hunt, kind, objective, seed):
    rng = Random(f"{kind} {objective} {seed}")
    # Each format meets all six cases, and the quick ones do not all get the same.
    case = seed + list(FORMATS).index(kind) + 3 * (objective == "score")
    players, teams = [(2, False), (3, True), (3, False)][case % (2 if kind == "knockout" else 3)]
    keys = {"deals": 4, "players": players, "teams": teams, "opening_moves": case % 2}
    keys |= {"game": "hunt", "objective": objective, "seed": seed, "sandbox": "off"}
    keys |= {"disqualify": {"first_games": 10**6, "fault_share": 1}, **FORMATS[kind]}
    roles, baselines = keys.pop("roles", {}), keys.pop("baselines", ())
    if is_thinned := "max_games" in keys:
        seats = players - teams
        games_a_deal = 15 * (seats - 1) if roles else 6 * seats
        keys["max_games"] = keys["deals"] * games_a_deal
    entries = {name: builtin("random", name) | {"baseline": name in baselines} for name in SKILLS}
    for name, own in roles.items():
        entries[name]["roles"] = own
    everyone = list(entries.values())

    def tournament(out, bots, death=0, killed_after=None):
        settings = read_tournament(desk.file(bots, **keys))
        with in_memory(rng, death, killed_after):
            play.play_tournament(settings, desk.path / out, Listener())

    with pytest.raises(KilledError):
        tournament("run", everyone[:-1], 0.02, rng.randint(1, 12))
    tournament("run", everyone[:-1], 0.02)
    tournament("run", everyone, 0.02)
    if is_thinned:  # Its tables depend on who came late.
        tournament("fresh", everyone[:-1])
    tournament("fresh", everyone)
    for out in ("run", "fresh"):
        for name in ["weak (hunter)", "weak (prey)"] if roles else ["weak"]:
            admin.disqualify(desk.path / out, name, "it copied")
        tournament(out, everyone)

    data = desk.ranking()
    assert of_the_games(data) == of_the_games(desk.ranking("fresh"))
    rows = data["grades" if baselines else "ranking"]
    assert data["missing"] == 0 < sum(row["faults"] for row in rows)
    assert data["schedule"] == kind.split()[0]
    assert {row["bot"].split()[0] for row in rows if row["status"] != "ok"} == {"weak"}
    assert "was worked out again" in desk.read("verify", "run")
    with read_run(desk.path / "run") as run:
        assert run.definition.format == kind.split()[0]
        assert (run.definition.design is not None) == is_thinned
    assert_the_csv_agrees(desk, rows)
    assert_the_seats_agree(desk, rows, teams, baselines)
    assert_the_table_agrees(desk, rows)
    assert_the_feedback_agrees(desk, rows, objective)
    if not baselines:
        assert_the_site_agrees(desk, rows, objective)


def assert_the_csv_agrees(desk, rows):
    lines = csv.DictReader(desk.read("ranking", "run", "--format", "csv").splitlines())
    for row, line in zip(rows, lines, strict=True):
        shared = row.keys() & line.keys()
        assert shared >= {"bot", "games", "wins", "faults", "mean_score"}
        assert {it: line[it] for it in shared} == {
            it: "" if row[it] is None else str(row[it]) for it in shared
        }


def assert_the_seats_agree(desk, rows, teams, baselines):
    run = load(desk.path / "run")
    lines = csv.DictReader(desk.read("export", "run", "--format", "csv").splitlines())
    assert list(lines) == [{k: "" if v is None else str(v) for k, v in it.items()} for it in run]
    assert [(it["game"], it["bot"], it["score"], it["place"]) for it in run] == [
        (game["id"], *seat)
        for game in desk.export()
        for seat in zip(game["bots"], game["scores"], game["places"], strict=True)
    ]
    assert all(it["baseline"] == (it["bot"].split()[0] in baselines) for it in run)
    assert all((it["team"] is not None) == teams for it in run)
    for row in rows:
        own = [it for it in run if it["bot"] == row["bot"] and it["counted"]]
        assert len({it["game"] for it in own}) == row["games"] == run.ranking[row["bot"]].games
        assert len({it["game"] for it in own if it["fault"]}) == row["faults"]
        assert all(it["role"] == row["role"] for it in own)


def assert_shown(text, value):
    """The text begins with the value, to the digits that it has."""
    number = re.match(r"-?[\d,]+\.?(\d*)", text)
    assert float(number[0].replace(",", "")) == pytest.approx(
        value, abs=0.51 / 10 ** len(number[1])
    )


def assert_the_table_agrees(desk, rows):
    text = desk.read("ranking", "run", "--format", "markdown")
    table = text[text.index("| ") :].split("\n\n")[0].splitlines()
    headings, _, *lines = (line.strip("| ").split(" | ") for line in table)
    for row, line in zip(rows, lines, strict=True):
        cells = dict(zip(headings, line, strict=True))
        assert [cells[it] for it in ("Bot", "Games", "Faults")] == [
            row["bot"],
            f"{row['games']:,}",
            f"{row['faults']:,}",
        ]
        if row["status"] == "ok":
            assert cells.get("Rank", "None") == str(row.get("rank"))
            (score,) = (it for heading, it in cells.items() if heading.lower().endswith("score"))
            assert_shown(score, row["mean_score"])


def assert_the_site_agrees(desk, rows, objective):
    page = site_of(desk.path / "run")["index.html"]
    pattern = r'<td class="rank">(\w+)</td>.*?<bdi>(.*?)</bdi>(.*?)</tr>'
    shown = re.findall(pattern, page[page.index("standings") :].split("</table>")[0], re.DOTALL)
    for row, (rank, name, rest) in zip(rows, shown, strict=True):
        is_in = row["status"] == "ok"
        assert (rank, html.unescape(name)) == (str(row["rank"]) if is_in else "DQ", row["bot"])
        assert f'<td class="roomy">{row["games"]:,}</td>' in rest
        if is_in:
            figure = row["rating" if objective == "place" else "mean_score"]
            assert_shown(re.search("<b>(.*?)</b>", rest)[1], figure)


def assert_the_feedback_agrees(desk, rows, objective):
    desk.read("feedback", "run", "--out", str(desk.path / "feedback"))
    texts = {it.read_text("utf-8"): it.parent for it in desk.path.glob("feedback/*/results.txt")}
    peers = Counter(row["role"] for row in rows if row["status"] == "ok")
    for row in rows:
        (text,) = (it for it in texts if it.startswith(f"{row['bot']}\n"))
        games = (texts[text] / "games.csv").read_text("utf-8").splitlines()[1:]
        assert len(games) == row["games"]
        if "rank" in row and row["status"] == "ok":
            role = f" as {row['role']}" if row["role"] else ""
            assert f"Rank {row['rank']} of {peers[row['role']]}{role}, by " in text
            assert ("Rating" in text) == (objective == "place")
