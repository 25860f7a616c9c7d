"""The commands that play, read and audit runs."""

import json
import tempfile
from contextlib import ExitStack, closing
from pathlib import Path
from typing import Any

import click

from arena.model import bundled
from arena.model.errors import InputError
from arena.model.names import DEFAULT_RUNS


class _PathType(click.Path):
    def convert(self, value: Any, param: click.Parameter | None, ctx: click.Context | None) -> Path:
        if value == "":  # as from a variable that is not set
            self.fail("is empty", param, ctx)
        try:
            Path(value).resolve()
        except RuntimeError:
            self.fail("is a link that leads in a circle", param, ctx)
        return Path(value)


PATH = _PathType()
run_argument = click.argument("folder", metavar="RUN", type=PATH)
format_option = click.option(
    "--format",
    "kind",
    type=click.Choice(["table", "json", "csv", "markdown"], case_sensitive=False),
    default="table",
    help="How to print the ranking.",
)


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


@click.command()
@run_argument
def reveal(folder: Path) -> None:
    """Print the seed, and close the run to further games."""
    from arena.cli.terminal import print_lines
    from arena.tournament.rulings import reveal_seed

    print_lines([reveal_seed(folder)])


@click.command()
@run_argument
@click.option("--commitment", metavar="HASH", help="The one that was published at the start.")
def verify(folder: Path, commitment: str | None) -> None:
    """Replay every game, and exit 1 if anything was altered."""
    from arena.model.text import counted
    from arena.store.reader import read_run
    from arena.tournament import audit

    with read_run(folder) as run:
        games = counted(audit.verify(run, commitment), "game")
        print(f"Verified {games}: deals, seats, actions, places and ratings.")
        if run.definition.commitment:
            print(f"The seed matches the commitment sha256:{run.definition.commitment}")
        else:
            print("The seed was typed in the tournament file, so there is no commitment.")


@click.command()
@run_argument
@click.argument("bot")
@click.option("--reason", metavar="TEXT", help="Why; it is shown with the ranking.")
@click.option("--undo", is_flag=True, help="Let the bot back in.")
@format_option
def disqualify(folder: Path, bot: str, reason: str | None, undo: bool, kind: str) -> None:
    """Take a bot out of the ranking. No game is deleted."""
    from arena.cli.terminal import print_ranking
    from arena.tournament import rulings

    if undo == (reason is not None):
        raise InputError("give either --reason or --undo")
    if reason is None:
        print_ranking(rulings.reinstate(folder, bot), kind)
    else:
        print_ranking(rulings.disqualify(folder, bot, reason), kind)


@click.command()
def games() -> None:
    """List the games, with their options and built-in bots."""
    from arena.cli.terminal import print_lines
    from arena.reports.games import game_lines

    print_lines(game_lines())


@click.command()
def doctor() -> None:
    """Report what works on this machine."""
    from arena.cli.terminal import print_verdicts
    from arena.reports.machine import examine_machine

    print_verdicts(examine_machine())


COMMANDS = [tournament, ranking, export, replay, logs, feedback]
COMMANDS += [reveal, verify, disqualify, games, doctor]
