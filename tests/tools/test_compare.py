import json
import signal
import subprocess

import pytest

from arena.model.errors import InputError
from arena.model.listener import Listener
from arena.results.duel import passes_up_to
from arena.tools.compare.setup import CompareSetup, tournament_for
from tests.support import BUNNIES, JOKERS, ROOT, builtin, needs_linux, wait_for

GREEDY = (ROOT / "bots/bad_bunnies/greedy.py").read_text()
RANDOM = (ROOT / "bots/random_bot.py").read_text()


def compare(desk, *arguments, code):
    result = desk.arena("compare", *arguments, "--seed", 1, "--format", "json", code=code)
    return json.loads(result.stdout)


def commit(folder):
    identity = ["-c", "user.name=t", "-c", "user.email=t@example.org", "-c", "commit.gpgsign=false"]
    for arguments in (["init"], ["add", "."], [*identity, "commit", "-m", "A bot"]):
        subprocess.run(["git", *arguments], cwd=folder, check=True, capture_output=True)


def short_games(desk, **keys):
    desk.file([builtin("random")], game=BUNNIES, options={"target_score": 20}, max_games=2, **keys)
    return "--tournament", "t.toml"


@pytest.mark.slow
def test_an_edit_is_better_than_its_last_commit_and_leaves_a_finished_run(desk):
    desk.write("repo/my@bot/bot.py", RANDOM)
    commit(desk.path / "repo")
    edited = desk.write("repo/my@bot/bot.py", GREEDY)
    flags = [*short_games(desk), "--out", "run"]
    text = desk.arena("compare", "repo/my@bot", "repo/my@bot@HEAD@{0}", *flags).stdout
    assert text.startswith("better\n")
    assert "90% interval" in text
    assert edited.read_text() == GREEDY
    ranking = desk.ranking()
    assert (ranking["ranking"][0]["bot"], ranking["missing"]) == ("new", 0)
    assert ranking["games"] <= 60
    desk.read("verify", "run")
    desk.assert_nothing_left()


@pytest.mark.slow
def test_the_verdict_is_the_same_at_any_concurrency(desk):
    one, three = (
        compare(desk, "random", "greedy", *short_games(desk, concurrency=count), code=1)
        for count in (1, 3)
    )
    assert one == three
    assert one["verdict"] == "not better"
    assert one["low"] <= one["share"] <= one["high"] <= 0.55


@pytest.mark.slow
def test_at_a_larger_table_both_sides_play_the_same_games_in_whole_cycles(desk):
    flags = ["--game", JOKERS, "--players", 3, "--max-deals", 3, "--out", "run"]
    result = compare(desk, "greedy", "random", *flags, code=1)
    assert (result["verdict"], result["deals"], result["games"]) == ("undecided", 6, 12)
    seated, beaten = {"new": [], "old": []}, {"new": 0, "old": 0}
    for game in desk.export():
        (side,) = seated.keys() & game["bots"]
        seated[side].append((game["deal"], [it.replace(side, "") for it in game["bots"]]))
        own = game["places"].pop(game["bots"].index(side))
        beaten[side] += sum((own < it) + (own == it) / 2 for it in game["places"]) / 12
    assert seated["new"] == seated["old"]
    assert len({deal for deal, _ in seated["new"]}) == 6
    assert result["share"] == pytest.approx(min(1, 0.5 + beaten["new"] - beaten["old"]))
    assert "Verified 12" in desk.read("verify", "run")


@pytest.mark.slow
@pytest.mark.parametrize("objective", ["place", "score"])
def test_two_bots_that_play_alike_differ_by_exactly_nothing(desk, objective):
    flags = [*short_games(desk, players=4, concurrency=3), "--objective", objective, "--no-worse"]
    margin = ["--margin", 0.3 if objective == "place" else 30]
    result = compare(desk, "random", "random", "--other", "counter", *flags, *margin, code=0)
    assert (result["verdict"], result["share"], result["lost_deals"]) == ("no worse", 0.5, [])
    assert result["lead"] == (0 if objective == "score" else None)


@pytest.mark.slow
@pytest.mark.parametrize(
    ("flaw", "kind"), [("raise KeyError('oops')", "crash"), ("return 'no such move'", "illegal")]
)
def test_no_worse_fails_for_a_rare_fault_that_is_new_and_names_its_game(desk, flaw, kind):
    for name in ("flawed", "also flawed"):
        desk.bot(name, f"if turn.rng.random() < 0.01: {flaw}", serve="serve(act, batch=1)")
    desk.bot("sound")
    flags = [*short_games(desk), "--no-worse", "--margin", 0.3]
    result = compare(desk, "flawed", "sound", *flags, code=1)
    fault = result["new_fault"]
    assert (result["verdict"], fault["kind"]) == ("worse", kind)
    assert f"{kind}: " in desk.arena("replay", fault["run"], fault["game"]).stdout
    result = compare(desk, "flawed", "also flawed", *flags, code=0)
    assert result["new_fault"] is None and result["faults"]["new"] > 0


@pytest.mark.slow
def test_no_worse_fails_for_a_crash_that_cost_no_game_or_put_the_bot_out(desk):
    hook = """
        class Bot:
            def act(self, turn): return turn.legal[0]
            def game_over(self, result): raise KeyError("oops")
    """
    desk.bot("hooked", before=hook, serve="serve(Bot)")
    flags = [*short_games(desk, disqualify={"first_games": 1}), "--no-worse", "--max-deals", 2]
    result = desk.arena("compare", "hooked", "random", *flags, code=1)
    assert result.stdout.startswith("worse\n") and "It cost no game" in result.stdout
    assert result.stderr.count("game_over") == 1
    desk.bot("wild", "return 'no such move'")
    result = compare(desk, "wild", "random", *flags, code=1)
    assert (result["verdict"], result["share"], result["elo"]) == ("worse", None, None)


@pytest.mark.slow
def test_forfeits_are_reported_and_count_as_losses(desk):
    desk.bot("sloppy", "return 'no such move'")
    flags = ["--max-deals", 1, "--game", BUNNIES]
    text = desk.arena("compare", "sloppy", "random", *flags, code=1).stdout
    assert "in 0.0% of the games" in text
    assert "new forfeited 2 games" in text


@pytest.mark.slow
def test_beating_a_bot_that_does_not_start_is_no_verdict(desk):
    desk.bot("broken", before="sys.exit('no weights')")
    result = desk.arena("compare", "greedy", "broken", code=1)
    assert result.stdout == ""
    assert "no verdict, since old could not start" in result.stderr
    assert "no weights" in result.stderr


@needs_linux
def test_an_interrupted_comparison_leaves_nothing_behind(desk):
    with desk.start("compare", "greedy", "greedy", "--margin", 0.001) as process:
        wait_for(lambda: len(desk.processes()) > 2)
        process.send_signal(signal.SIGINT)
        out, err = process.communicate()
    assert (process.returncode, out) == (130, "")
    assert "without a verdict" in err
    desk.assert_nothing_left()


def test_a_failed_build_is_shown_with_its_output(desk):
    desk.write("bad/make.py", "raise SystemExit('missing semicolon')")
    desk.write("bad/bot.toml", 'build = "python make.py"\ncommand = "./bot"')
    stderr = desk.arena("compare", "bad", "greedy", code=1).stderr
    assert "no verdict, since new failed to build" in stderr
    assert "missing semicolon" in stderr


@pytest.mark.parametrize(
    ("flags", "complaint"),
    [
        (["--margin", 5], "--margin: must be above 0 and below 0.5"),
        (["--players", 4, "--max-deals", 5], "--max-deals: 4 seats need at least 6 deals"),
    ],
)
def test_bad_flags_are_refused(desk, flags, complaint):
    assert complaint in desk.refused("compare", "greedy", "random", *flags)


@pytest.mark.parametrize(
    ("setup", "complaint"),
    [
        (CompareSetup("gredy", "random"), "gredy: no such file or folder, nor a built-in bot"),
        (CompareSetup("repo@nope", "random"), "git knows no revision 'nope'"),
        (CompareSetup("repo@--all", "random"), "git knows no revision '--all'"),
        (CompareSetup("repo/later@HEAD", "random"), "is not part of that revision"),
        (CompareSetup("elsewhere@HEAD", "random"), "is not in a git repository"),
        (CompareSetup("x" * 300, "random"), "no such file or folder"),
        (CompareSetup("greedy", "random", game="chess"), "game: unknown game"),
        (CompareSetup("greedy", "random", players=1), "players: "),
        (CompareSetup("greedy", "random", ["random"], players=2), "other: 3 bots do not fit"),
        (CompareSetup("greedy", "random", players=2, tournament="t.toml"), "leave out"),
    ],
)
def test_a_bad_setup_is_refused(desk, monkeypatch, setup, complaint):
    desk.write("repo/bot.py", RANDOM)
    commit(desk.path / "repo")
    monkeypatch.chdir(desk.path)
    monkeypatch.setenv("GIT_CEILING_DIRECTORIES", str(desk.path.parent))
    with pytest.raises(InputError, match=complaint):
        tournament_for(setup, desk.temp, Listener())


def test_a_revision_may_be_one_file_that_is_gone_by_now(desk):
    path = desk.write("repo/old.py", RANDOM)
    commit(path.parent)
    path.unlink()
    old = tournament_for(CompareSetup("greedy", f"{path}@HEAD"), desk.temp, Listener()).bots[1]
    assert (desk.temp / old.path).read_text() == RANDOM


def test_the_game_is_one_that_the_bots_play_and_others_take_the_seats_in_turn(desk):
    desk.write("mine/bot.toml", f'games = ["{JOKERS}"]\ncommand = "python bot.py"')
    setup = CompareSetup(str(desk.path / "mine"), "greedy", ["random", "counter"], players=5)
    file = tournament_for(setup, desk.temp, Listener())
    assert file.rules.game_id == JOKERS
    assert [it.builtin for it in file.bots[2:]] == ["random", "counter"] * 2


def test_passes_cover_every_deal_once_in_whole_cycles():
    passes = list(passes_up_to(3000, cycle=6))
    assert [number for numbers in passes for number in numbers] == list(range(3000))
    assert all(len(numbers) % 6 == 0 for numbers in passes)
