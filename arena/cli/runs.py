"""The commands that read runs."""

import shlex
from contextlib import ExitStack
from pathlib import Path

import click

from arena.cli.arguments import PATH, format_option, run_argument
from arena.cli.cups import is_cup, print_cup
from arena.model.errors import InputError


@click.command()
@run_argument
@format_option
def ranking(folder: Path, kind: str) -> None:
    """Print the ranking of a run or a cup, finished or not."""
    from arena.cli.terminal import print_ranking
    from arena.results.ranking import rank
    from arena.store.reader import read_run

    if is_cup(folder):
        from arena.cups.result import rank_cup

        print_cup(rank_cup(folder), kind)
        return
    with read_run(folder) as run:
        print_ranking(rank(run), kind, full=True)


@click.command()
@run_argument
@click.option(
    "--format",
    "kind",
    metavar="FORMAT",
    default="jsonl",
    help="jsonl, the default; csv, with a row for each seat; or the game's own, such as pgn.",
)
@click.option("--steps", is_flag=True, help="Add every action, with all hands.")
@click.option("--views", is_flag=True, help="Add what each seat saw, as training data.")
def export(folder: Path, kind: str, steps: bool, views: bool) -> None:
    """Print a run's games, in schedule order."""
    from arena.reports.export import csv_lines, json_lines
    from arena.reports.notation import written_games
    from arena.store.reader import read_run

    if (kind := kind.lower()) != "jsonl" and (steps or views):
        cause = f"goes only with JSON; leave it out, or leave out --format {kind}"
        raise InputError(cause, about="steps" if steps else "views")
    with read_run(folder) as run:
        if kind == "jsonl":
            lines = json_lines(run, steps=steps, views=views)
        else:
            lines = csv_lines(run) if kind == "csv" else written_games(run, kind)
        for line in lines:
            print(line)


@click.command()
@run_argument
@click.argument("game")
@click.option("--seat", metavar="SEAT", help="Show what this seat saw: its number or its bot.")
def replay(folder: Path, game: str, seat: str | None) -> None:
    """Print a game move by move, with all hands open.

    GAME is its id or the start of it, also the one that a bot saw, or its number in the export.
    """
    from arena.cli.terminal import Terminal, print_lines
    from arena.reports.transcript import replay_lines
    from arena.store.finding import find_game
    from arena.store.reader import read_run

    with read_run(folder) as run:
        record = find_game(run, game, Terminal())
        viewer = None if seat is None else record.find_seat(seat)
        print_lines(replay_lines(run.definition.rules(), record, viewer))


@click.command()
@run_argument
@click.argument("bot")
@click.option("--game", metavar="GAME", help="Only this game, step by step.")
def logs(folder: Path, bot: str, game: str | None) -> None:
    """Show a bot's faults and output."""
    from arena.cli.terminal import Terminal, print_lines
    from arena.reports.logs import game_log_lines, log_lines
    from arena.store.finding import find_game
    from arena.store.reader import read_run

    with read_run(folder) as run:
        if game is None:
            print_lines(log_lines(run, run.find_bot(bot)))
        else:
            print_lines(game_log_lines(run, run.find_bot(bot), find_game(run, game, Terminal())))


@click.command()
@run_argument
@click.option("--out", metavar="DIR", required=True, type=PATH, help="A new or empty folder.")
def feedback(folder: Path, out: Path) -> None:
    """Write a folder for each entrant, with only its own results and logs."""
    from arena.cli.terminal import print_lines
    from arena.grading.feedback import write_feedback
    from arena.store.copies import new_folder
    from arena.tournament.safeguards import open_for_feedback

    # The files appear last, so that a failure leaves nothing in the way of another try.
    with ExitStack() as stack, open_for_feedback(folder) as run:
        folders = write_feedback(run, stack.enter_context(new_folder(out)))
    print_lines(f"{bot}: {out / path.name}" for bot, path in folders.items())


@click.command()
@run_argument
@click.option("--out", metavar="DIR", type=PATH, required=True, help="The site's folder.")
@click.option("--anonymise", is_flag=True, help="Hide names, authors and hashes.")
@click.option(
    "--notes", is_flag=True, help="Put the bots' notes into the replays. Not with --anonymise."
)
def report(folder: Path, out: Path, anonymise: bool, notes: bool) -> None:
    """Write a run or a cup as a static site, with charts and replays.

    Open DIR/index.html in a browser; it needs no server. An earlier report in DIR is replaced.
    """
    from arena.cli.terminal import Terminal, print_lines
    from arena.model.text import counted
    from arena.reports.site.content import build_report
    from arena.reports.site.folder import write_site
    from arena.reports.site.pages import render_site
    from arena.store.reader import read_run

    if is_cup(folder):
        from arena.cups.site import CupSite

        site = CupSite(folder, anonymous=anonymise, notes=notes)
        files, withheld = site.files(), site.withheld
    else:
        with read_run(folder) as run:
            content = build_report(run, anonymous=anonymise, notes=notes)
        files, withheld = render_site(content), content.overview.withheld
    write_site(files, out)
    if withheld:
        Terminal().warn(
            f"no replay is shown of {counted(withheld, 'game')} whose deal may be played again; "
            f"`arena reveal {shlex.quote(str(folder))}` closes the run, and frees them"
        )
    print_lines([str(out / "index.html")])


@click.command()
@run_argument
@click.option("--out", metavar="DIR", required=True, type=PATH, help="A new or empty folder.")
def backup(folder: Path, out: Path) -> None:
    """Copy a run, a cup or a contest, also while it is played. Keep the copy private."""
    from arena.cli.terminal import Terminal
    from arena.contest.backup import back_up

    back_up(folder, out)
    Terminal().note(f"The backup is in {out}")


COMMANDS = [ranking, export, replay, logs, feedback, report, backup]
