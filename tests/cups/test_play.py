"""Playing, resuming, changing and auditing a cup as a whole."""

import csv
import hashlib
import json
import re
import shutil
import signal
from pathlib import Path
from urllib.parse import urljoin

import pytest
from click.testing import CliRunner

from arena.cli import main as cli
from arena.cups.site import CupSite
from arena.model.errors import InputError
from arena.system import bundled
from tests.cups.cups import EVENTS, FIELD, play_cup
from tests.support import BUNNIES, JOKERS, builtin, by_bot, needs_sandbox, wait_for
from tests.tournament.skilled import KilledError, of_the_games

FIXTURE = Path(__file__).with_name("fixtures") / "format-1"


def failing(desk, command, run, *arguments):
    result = CliRunner().invoke(cli.arena, [command, str(desk.path / run), *arguments])
    assert result.exit_code in (1, 2), result.output
    return result.stderr


@pytest.mark.parametrize("seed", range(3))
@pytest.mark.slow
def test_a_cup_that_is_killed_again_and_again_equals_an_unbroken_one(desk, hunt, seed):
    unbroken = play_cup(desk, out="unbroken", seed=seed)
    for stop in (1, 20, 30):
        with pytest.raises(KilledError):
            play_cup(desk, seed=seed, trouble=(seed, 0.02, stop))
        assert "Unfinished: " in desk.read("ranking", "cup")
    assert of_the_games(play_cup(desk, seed=seed, trouble=(seed, 0.02))) == of_the_games(unbroken)
    best = [it["bot"] for it in unbroken["ranking"]][:3]
    sides = [it for tie in unbroken["playoff"]["bracket"][0] for it in tie["sides"] if it]
    assert {it["seed"]: it["bot"] for it in sides} == dict(enumerate(best, 1))
    assert list(unbroken["events"]) == [it["name"] for it in EVENTS]
    for row in unbroken["ranking"]:
        assert row["points"] == pytest.approx(sum(it["points"] for it in row["events"].values()))


@pytest.mark.slow
def test_the_commitment_covers_every_deal_and_the_rule(desk, hunt):
    commitment = play_cup(desk, seed=None)["commitment"]
    seed = desk.read("reveal", "cup", "--out", str(desk.path / "public")).strip()
    assert hashlib.sha256(seed.encode()).hexdigest() == commitment
    assert desk.read("verify", "public", "--commitment", commitment).count("Verified") == 4
    assert desk.ranking("public")["ranking"] == desk.ranking("cup")["ranking"]
    with pytest.raises(InputError, match="closed to further games"):
        play_cup(desk, seed=None, deals=4)
    record = desk.path / "public/cup.json"
    text = record.read_text()
    for altered in (text, text.replace(f'"{commitment}"', "null")):
        record.write_text(altered.replace('"weight": 2.0', '"weight": 3.0'))
        assert "weights are not those" in failing(
            desk, "verify", "public", "--commitment", commitment
        )
    record.write_text(text)
    play_cup(desk, out="other", seed=None)
    shutil.copy(desk.path / "other/pairs/run.sqlite", desk.path / "public/pairs")
    assert "not the one that the cup's seed gives" in failing(desk, "verify", "public")


@pytest.mark.slow
def test_a_changed_rule_is_refused_and_a_refusal_changes_no_event(desk, hunt):
    before = play_cup(desk)
    heavier = [EVENTS[0] | {"weight": 3}, *EVENTS[1:]]
    with pytest.raises(InputError, match=r"weight of 'pairs' was 2\.0 and is now 3\.0"):
        play_cup(desk, events=heavier)
    with pytest.raises(InputError, match="the playoff had 3 bots"):
        play_cup(desk, playoff={"top": 2})
    with pytest.raises(InputError, match="deals was 2 and is now 1"):
        play_cup(desk, deals=5, events=[EVENTS[0], EVENTS[1] | {"deals": 1}, EVENTS[2]])
    assert desk.ranking("cup") == before
    assert play_cup(desk, events=heavier, fresh=True)["weights"]["pairs"] == 3
    assert desk.ranking("cup.old-1") == before


@pytest.mark.slow
def test_the_playoff_follows_a_late_entry_a_replacement_and_a_withdrawal(desk, hunt):
    desk.write("weak/bot.py", "print()")
    weak = {"path": "weak", "events": ["threes"]}
    play_cup(desk, [*FIELD, weak])
    stored = desk.export("cup/pairs")
    bots = [*FIELD, weak, builtin("random", "late")]
    bots[1] = bots[1] | {"version": 2}
    with pytest.raises(InputError, match="the bot 'ace' has changed"):
        play_cup(desk, bots)
    play_cup(desk, bots, replacing=["ACE"])
    assert all(it in desk.export("cup/pairs") for it in stored if "ace" not in it["bots"])
    desk.read("withdraw", "cup", "weak")
    shutil.rmtree(desk.path / "weak")
    assert "follows an earlier table" in desk.read("disqualify", "cup", "ace", "--reason", "copied")
    result = play_cup(desk, bots)
    assert [(it["bot"], it["status"]) for it in result["ranking"][-2:]] == [
        ("ace", "disqualified"),
        ("weak", "withdrawn"),
    ]
    playing = {it["bot"] for it in result["playoff"]["ranking"] if it["games"]}
    assert playing == {it["bot"] for it in result["ranking"][:3]} and not result["warnings"]
    audit = desk.read("verify", "cup")
    assert audit.count("ace was replaced") == audit.count("ace was disqualified") == 4
    assert audit.count("weak was withdrawn") == 1 and "its ties are drawn again" in audit
    desk.read("disqualify", "cup", "ace", "--undo")
    assert by_bot(play_cup(desk, bots))["ace"]["rank"] <= 2


def test_a_bot_sits_out_the_games_that_it_does_not_play_and_keeps_its_name(desk, hunt):
    desk.write("hand-in/good/bot.toml", f'command = ["python", "x"]\ngames = ["{JOKERS}"]')
    desk.write("hand-in/weak/bot.toml", 'command = ["python", "x"]\ngames = ["go"]')
    events = [{"name": "hunt", "players": 2}, {"name": "cards", "game": JOKERS}]
    bots = [*FIELD[:2], builtin("greedy", "late")]
    keys = {"events": events, "playoff": None, "deals": 1, "submissions": "hand-in"}
    rows = by_bot(play_cup(desk, bots, **keys))
    sitting_out = {
        bot: [it for it in row["events"] if not row["events"][it]] for bot, row in rows.items()
    }
    assert sitting_out == {"poor": [], "ace": [], "late": ["hunt"], "good": ["hunt"]}
    lines = list(csv.DictReader(desk.read("ranking", "cup", "--format", "csv").splitlines()))
    assert {it["bot"] for it in lines if it["points in hunt"] == ""} == {"late", "good"}


def test_an_unfinished_cup_is_revealed_only_on_purpose_and_then_plays_no_playoff(desk, hunt):
    with pytest.raises(KilledError):
        play_cup(desk, trouble=(0, 0, 5))
    assert "pairs is unfinished" in failing(desk, "reveal", "cup")
    desk.read("reveal", "cup", "--yes")
    assert "The playoff was not played." in desk.read("ranking", "cup")
    assert re.search(r"it has the runs .*pairs", failing(desk, "export", "cup"))


@pytest.mark.parametrize("anonymous", [False, True])
def test_the_site_joins_the_events_and_every_link_leads_somewhere(desk, hunt, anonymous):
    bots = [*FIELD, builtin("random", "weak <i>") | {"events": ["pairs"], "author": "Ada L"}]
    result = play_cup(desk, bots, events=EVENTS[:2], seed=None)
    site = dict(CupSite(desk.path / "cup", anonymous=anonymous, notes=False).files())
    for path, text in site.items():
        links = re.findall(
            r'(?:href|src)="(?!data:)([^"#]+)', text if path.endswith("html") else ""
        )
        assert {urljoin(f"/{path}", it)[1:] for it in links} <= site.keys()
        assert "<cup>" not in text and "weak <i>" not in text
        assert not (anonymous and re.search(rf"flaky|Ada L|{result['commitment']}", text))
    page = site["index.html"]
    assert "Winter &lt;cup&gt;" in page and "sits out" in page and "has won." in page
    assert re.findall(r"<td><b>([\d.]+)", page) == [
        f"{it['points']:.1f}" for it in result["ranking"]
    ]
    assert (result["commitment"] in site["events/1-pairs/index.html"]) != anonymous


def test_a_report_replaces_the_earlier_one_and_a_backup_is_whole(desk, hunt):
    play_cup(desk, events=EVENTS[:1], playoff=None)
    desk.read("report", "cup", "--out", str(desk.path / "site"))
    result = play_cup(desk, events=EVENTS[1:2], playoff=None, fresh=True)
    desk.read("report", "cup", "--out", str(desk.path / "site"))
    assert [it.parent.name for it in desk.path.glob("site/events/*/index.html")] == ["1-threes"]
    desk.read("backup", "cup", "--out", str(desk.path / "backup"))
    assert desk.ranking("backup") == result


@pytest.mark.parametrize(
    ("text", "message"), [("{", "is damaged"), ('{"format": 2}', "written by a newer arena")]
)
def test_a_record_that_cannot_be_read_is_refused_untouched(desk, hunt, text, message):
    record = desk.write("cup/cup.json", text)
    with pytest.raises(InputError, match=message):
        play_cup(desk)
    assert record.read_text() == text


def test_a_cup_of_format_1_opens_whole(desk):
    shutil.copytree(FIXTURE, desk.path / "cup")
    stored = json.loads((desk.path / "cup/ranking.json").read_text())
    result = desk.ranking("cup")
    assert result["ranking"] == stored["ranking"]
    assert result["playoff"]["bracket"] == stored["playoff"]["bracket"]
    assert "was replaced" in desk.read("verify", "cup", "--commitment", stored["commitment"])


SPY = """
from pathlib import Path
files = [it for it in Path.cwd().glob("cup/**/*.*") if it.is_file() and os.access(it, os.R_OK)]
found = [it.name for it in files if it.read_bytes()]
print("found", found, flush=True)
"""


@needs_sandbox
@pytest.mark.slow
def test_real_bots_are_built_once_see_no_seed_and_survive_a_kill(desk):
    desk.write("spy.py", desk.path.joinpath(desk.bot("x", before=SPY)["dir"], "bot.py").read_text())
    for name, code in (("built", "pass"), ("broken", "exit(1)")):
        desk.bot(name)
        desk.write(
            f"{name}/bot.toml",
            f'build = ["python", "-c", "{code}"]\ncommand = ["python", "bot.py"]',
        )
    bots = [{"name": "spy", "command": ["python", "spy.py"]}, {"path": "built"}, {"path": "broken"}]
    events = [
        {"name": "a", "game": BUNNIES, "deals": 1},
        {"name": "b", "game": JOKERS, "deals": 30},
    ]
    desk.file(
        [*bots, builtin("greedy")], game=None, events=events, playoff={"top": 2}, concurrency=3
    )
    whole = desk.arena("tournament", "t.toml", "--out", "cup", "--format", "json")
    assert whole.stderr.count("Building built") == whole.stderr.count("Building broken") == 1
    assert set(re.findall("found .*", desk.read("logs", "cup/b", "spy"))) == {"found []"}
    with desk.start("tournament", "t.toml", "--out", "killed") as process:
        wait_for(lambda: desk.stored_games("killed/b"))
        process.send_signal(signal.SIGKILL)
    resumed = desk.arena("tournament", "t.toml", "--out", "killed", "--format", "json")
    assert of_the_games(json.loads(resumed.stdout)) == of_the_games(json.loads(whole.stdout))
    desk.assert_nothing_left()


def test_the_shipped_cup_has_both_games_at_two_table_sizes(desk):
    result = CliRunner().invoke(
        cli.arena,
        [
            "tournament",
            str(bundled.TOURNAMENTS / "cup.toml"),
            "--dry-run",
            "--format",
            "json",
            "--out",
            str(desk.path / "cup"),
        ],
    )
    events = json.loads(result.stdout)["events"].values()
    assert {(it["game"], it["tables"]) for it in events} == {
        (BUNNIES, 6),
        (BUNNIES, 1),
        (JOKERS, 6),
        (JOKERS, 1),
    }
