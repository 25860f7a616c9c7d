"""The commands that play and read runs."""

import json
import tempfile
from contextlib import ExitStack, closing
from pathlib import Path

import click

from arena.cli.arguments import PATH, format_option, run_argument
from arena.model import bundled
from arena.model.names import DEFAULT_RUNS


@click.command()
@click.argument("file", required=False, type=PATH)
@click.option("--out", metavar="RUN", type=PATH, help="The run's folder. Default: runs/NAME.")
@format_option
@click.option("--fresh", is_flag=True, help="Start over, and set the old run aside.")
@click.option("--replace", metavar="BOT", multiple=True, help="Take this bot's new version.")
@click.option("--time", metavar="8h", help="Stop in time, with all tables on equal deals.")
@click.option("--dry-run", is_flag=True, help="Print tables, games and worst-case time; play none.")
def tournament(
    file: Path | None,
    out: Path | None,
    kind: str,
    fresh: bool,
    replace: tuple[str, ...],
    time: str | None,
    dry_run: bool,
) -> None:
    """Play a tournament and print its ranking.

    With no FILE, play a demonstration. The same command resumes an unfinished run.
    """
    from arena.cli.terminal import Terminal, print_lines, print_ranking
    from arena.tournament.file import read_tournament
    from arena.tournament.play import play_tournament
    from arena.tournament.time_limit import parse_duration

    seconds = None if time is None else parse_duration(time)
    settings = read_tournament(file or bundled.TOURNAMENTS / "demo.toml")
    if dry_run:
        from arena.reports.forecast import forecast_data, forecast_lines
        from arena.tournament.plan import forecast

        plan = forecast(settings, Terminal())
        print_lines([json.dumps(forecast_data(plan))] if kind == "json" else forecast_lines(plan))
        return
    kept = out or (Path(DEFAULT_RUNS, file.stem) if file else None)
    with ExitStack() as stack:
        terminal = stack.enter_context(closing(Terminal()))
        folder = kept or Path(stack.enter_context(tempfile.TemporaryDirectory(prefix="arena-")))
        try:
            result = play_tournament(
                settings, folder, terminal, fresh=fresh, replacing=replace, seconds=seconds
            )
        except KeyboardInterrupt:
            if kept:
                without = ", without --fresh," if fresh else ""
                terminal.note(f"The games so far are in {kept}; the same command{without} resumes")
            raise
    print_ranking(result, kind)
    terminal.note(f"The run is in {kept}" if kept else "To keep the games, add --out FOLDER")


@click.command()
@run_argument
@format_option
def ranking(folder: Path, kind: str) -> None:
    """Print the ranking of a run, finished or not."""
    from arena.cli.terminal import print_ranking
    from arena.store.reader import read_run
    from arena.tournament.ranking import rank

    with read_run(folder) as run:
        print_ranking(rank(run), kind, full=True)


@click.command()
@run_argument
@click.option("--steps", is_flag=True, help="Add every action, with all hands.")
def export(folder: Path, steps: bool) -> None:
    """Print a run's games as JSON Lines, in schedule order."""
    from arena.reports.export import game_data
    from arena.store.reader import read_run

    with read_run(folder) as run:
        rules = run.definition.rules() if steps else None
        for record in run.games():
            print(json.dumps(game_data(record, rules)))


@click.command()
@run_argument
@click.argument("game")
@click.option("--seat", metavar="SEAT", help="Show what this seat saw: its number or its bot.")
def replay(folder: Path, game: str, seat: str | None) -> None:
    """Print a game move by move, with all hands open.

    GAME is its id or the start of it, or its number in the export, from 1.
    """
    from arena.cli.terminal import print_lines
    from arena.reports.transcript import replay_lines
    from arena.store.reader import read_run

    with read_run(folder) as run:
        record = run.find_game(game)
        viewer = None if seat is None else record.find_seat(seat)
        print_lines(replay_lines(run.definition.rules(), record, viewer))


@click.command()
@run_argument
@click.argument("bot")
def logs(folder: Path, bot: str) -> None:
    """Show a bot's faults and output."""
    from arena.cli.terminal import print_lines
    from arena.reports.transcript import log_lines
    from arena.store.reader import read_run

    with read_run(folder) as run:
        print_lines(log_lines(run, run.find_bot(bot)))


@click.command()
@run_argument
@click.option("--out", metavar="DIR", required=True, type=PATH, help="A new or empty folder.")
def feedback(folder: Path, out: Path) -> None:
    """Write a folder for each entrant, with only its own results and logs."""
    from arena.cli.terminal import print_lines
    from arena.reports.feedback import write_feedback
    from arena.store.reader import read_run

    with read_run(folder) as run:
        print_lines(f"{bot}: {path}" for bot, path in write_feedback(run, out).items())


COMMANDS = [tournament, ranking, export, replay, logs, feedback]
