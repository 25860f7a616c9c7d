"""The commands that take a tournament file: one plays it, and one grades its class."""

import json
import math
import tempfile
from collections.abc import Iterator
from contextlib import ExitStack, closing, contextmanager
from functools import partial
from pathlib import Path
from time import monotonic
from typing import TYPE_CHECKING

import click

from arena.cli.arguments import PATH, format_option, parse_duration
from arena.cli.cups import is_cup, print_cup, print_forecasts
from arena.model.errors import InputError
from arena.model.listener import Listener
from arena.model.names import DEFAULT_RUNS
from arena.system import bundled

if TYPE_CHECKING:
    from arena.tournament.settings import Settings


@click.command()
@click.argument("file", required=False, type=PATH)
@click.option("--out", metavar="RUN", type=PATH, help="The run's folder. Default: runs/NAME.")
@format_option
@click.option("--fresh", is_flag=True, help="Start over, and set the old run aside.")
@click.option("--replace", metavar="BOT", multiple=True, help="Take this bot's new version.")
@click.option("--time", metavar="8h", help="Stop in time, with all tables on equal deals.")
@click.option("--budget", type=float, help="Begin no game once the bots report this much cost.")
@click.option("--scheduler", metavar="ADDRESS", help="Play on the workers of this Dask scheduler.")
@click.option("--dry-run", is_flag=True, help="Print tables, games and worst-case time; play none.")
def tournament(
    file: Path | None,
    out: Path | None,
    kind: str,
    fresh: bool,
    replace: tuple[str, ...],
    time: str | None,
    budget: float | None,
    scheduler: str | None,
    dry_run: bool,
) -> None:
    """Play a tournament or a cup, and print its ranking.

    With no FILE, play a demonstration. The same command resumes an unfinished run.
    """
    from arena.workers.spawning import head_start

    if not dry_run and scheduler is None:
        click.get_current_context().with_resource(head_start())
    from arena.cli.terminal import Terminal, print_ranking
    from arena.config.toml_file import TomlFile
    from arena.tournament.play import play_tournament, usual_policy
    from arena.tournament.settings import has_events, read_settings

    ends_at = math.inf if time is None else monotonic() + parse_duration(time)
    if not (budget := math.inf if budget is None else budget) > 0:
        raise InputError("must be above 0", about="budget")
    toml = TomlFile.read(file or bundled.TOURNAMENTS / "demo.toml")
    kept = out or (Path(DEFAULT_RUNS, file.stem) if file else None)
    if kept and has_events(toml.data):
        from arena.cups.file import read_cup_file
        from arena.cups.play import CupPlayer

        with closing(Terminal()) as terminal:
            player = CupPlayer(read_cup_file(toml), kept, terminal, fresh=fresh, budget=budget)
            if dry_run:
                print_forecasts(player.forecasts(), kind)
                return
            with _told_how_to_resume(terminal, kept, fresh=fresh):
                cup = player.play(replace, ends_at, scheduler)
        print_cup(cup, kind)
        terminal.note(f"The cup is in {kept}")
        return
    settings = read_settings(toml, toml.data)
    if kept and is_cup(kept):
        raise InputError(
            f"{kept}: holds a cup, and the file has no events", out="names another folder"
        )
    if dry_run:
        _print_forecast(settings, None if fresh else kept, kind)
        return
    with ExitStack() as stack:
        may_stop_early = bool(settings.top) or settings.schedule == "knockout"
        terminal = stack.enter_context(closing(Terminal(may_stop_early=may_stop_early)))
        folder = kept or Path(stack.enter_context(tempfile.TemporaryDirectory(prefix="arena-")))
        with _told_how_to_resume(terminal, kept, fresh=fresh):
            result = play_tournament(
                settings,
                folder,
                terminal,
                partial(usual_policy, ends_at=ends_at, budget=budget),
                fresh=fresh,
                replacing=replace,
                scheduler=scheduler,
            )
    print_ranking(result, kind)
    terminal.note(f"The run is in {kept}" if kept else "To keep the games, add --out FOLDER")


@contextmanager
def _told_how_to_resume(listener: Listener, kept: Path | None, *, fresh: bool) -> Iterator[None]:
    try:
        yield
    except KeyboardInterrupt:
        if kept:
            without = ", without --fresh," if fresh else ""
            listener.note(f"The games so far are in {kept}; the same command{without} resumes")
        raise


def _print_forecast(settings: "Settings", resumed: Path | None, kind: str) -> None:
    from arena.cli.terminal import Terminal, print_lines
    from arena.reports.forecast import forecast_data, forecast_lines
    from arena.tournament.defaults import run_to_resume, with_defaults
    from arena.tournament.plan import forecast
    from arena.tournament.safeguards import check_seed

    check_seed(settings, resumed, Terminal())
    with run_to_resume(resumed) as begun:
        plan = forecast(with_defaults(settings, resumed, Terminal()), Terminal(), begun)
    print_lines([json.dumps(forecast_data(plan))] if kind == "json" else forecast_lines(plan))


@click.command()
@click.argument("file", type=PATH)
@click.option("--out", metavar="DIR", required=True, type=PATH, help="A new or empty folder.")
@click.option("--run", "folder", metavar="RUN", type=PATH, help="The run. Default: runs/NAME.")
def grade(file: Path, out: Path, folder: Path | None) -> None:
    """Write a class's points and feedback, for its course system to import."""
    from arena.cli.terminal import Terminal, print_lines
    from arena.grading import grades as grading
    from arena.grading.gradebook import write_grades
    from arena.store.copies import new_folder, require_new
    from arena.tournament.safeguards import open_for_feedback
    from arena.tournament.settings import read_tournament

    settings, terminal = read_tournament(file), Terminal()
    require_new(out)
    # The files appear last, so that a failure leaves nothing in the way of another try.
    with ExitStack() as stack, open_for_feedback(folder or Path(DEFAULT_RUNS, file.stem)) as run:
        grades = grading.grade(settings, run, terminal)
        summary = write_grades(run, grades, stack.enter_context(new_folder(out)))
    print_lines(summary)
    terminal.note(f"To upload: {out / 'gradebook.csv'} and {out / 'feedback.zip'}")
