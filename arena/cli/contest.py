"""The commands with which an organiser hosts a contest."""

from collections.abc import Callable, Iterable, Sequence
from pathlib import Path
from typing import TypeVar

import click

from arena.cli.arguments import PATH, run_argument
from arena.contest.upload_limits import UploadLimits
from arena.model.errors import InputError, needing_extra
from arena.model.names import DEFAULT_RUNS, checked_name, folded

F = TypeVar("F", bound=Callable[..., None])


@click.command(context_settings={"show_default": True})
@click.argument("file", type=PATH)
@click.option("--out", metavar="RUN", type=PATH, help="The contest's folder. Default: runs/NAME.")
@click.option(
    "--port", type=click.IntRange(0, 65535), default=8000, help="0 takes a free one.", metavar="N"
)
@click.option("--host", default="127.0.0.1", metavar="ADDRESS", help="Where to listen.")
@click.option(
    "--allow-host", "names", metavar="NAME", multiple=True, help="Its name behind a proxy."
)
@click.option(
    "--deadline", metavar="TIME", help="As in 2027-05-01T17:00+02:00, now or never. It is kept."
)
@click.option(
    "--final-deals",
    type=click.IntRange(1, 10_000_000),
    metavar="N",
    help="For each table of the final. Default: the file's deals.",
)
@click.option("--rules", metavar="FILE", type=PATH, help="Your own, in Markdown, for entrants.")
@click.option(
    "--upload-mb",
    type=click.IntRange(1, 512),
    default=UploadLimits.upload_mb,
    metavar="N",
    help="The largest upload.",
)
@click.option(
    "--uploads-per-hour",
    type=click.IntRange(1, 100_000),
    default=UploadLimits.uploads_per_hour,
    metavar="N",
    help="For each entrant.",
)
def serve(
    file: Path,
    out: Path | None,
    port: int,
    host: str,
    names: tuple[str, ...],
    deadline: str | None,
    final_deals: int | None,
    rules: Path | None,
    upload_mb: int,
    uploads_per_hour: int,
) -> None:
    """Host a contest, with submissions and a live board.

    Prints its address. The same command goes on where the last one stopped.
    """
    with needing_extra("server", "arena serve"):
        import python_multipart  # noqa: F401 - the first upload would miss it

        from arena.contest import serve as serving
    from arena.contest.log import log_to_stderr
    from arena.contest.settings import contest_from
    from arena.tournament.settings import read_tournament

    log_to_stderr()
    upload_limits = UploadLimits(upload_mb, uploads_per_hour)
    folder = out or Path(DEFAULT_RUNS, file.stem)
    contest = contest_from(read_tournament(file), folder, upload_limits, final_deals, rules)
    serving.serve(contest, serving.Address(host, port, names), deadline, click.echo)


@click.group()
def token() -> None:
    """Issue, revoke and list a contest's tokens."""


def _whom(command: F) -> F:
    for decorate in (
        click.option("--column", metavar="HEADING", help="That of the names, or its number."),
        click.option("--csv", "class_list", metavar="FILE", type=PATH, help="A class list."),
        click.argument("entrant", required=False),
        run_argument,
    ):
        command = decorate(command)
    return command


def _listed(entrant: str | None, class_list: Path | None, column: str | None) -> dict[str, str]:
    """Each name, with its email address if the list has one."""
    from arena.cli.terminal import Terminal
    from arena.sources.class_list import read_class_list

    if class_list and entrant is None:
        return {it.name: it.email for it in read_class_list(class_list, column, Terminal())}
    if entrant is None or class_list or column:
        raise InputError("give either an ENTRANT, or a class list with --csv")
    try:
        return {checked_name(entrant): ""}
    except ValueError as error:
        raise InputError(f"the name {error}") from error


def _print_csv(rows: Iterable[Sequence[object]]) -> None:
    from arena.reports.ranking import spreadsheet_text

    print(spreadsheet_text(rows))


@token.command()
@_whom
@click.option("--organiser", is_flag=True, help="It sees every submission, and sends none.")
def issue(
    folder: Path, entrant: str | None, class_list: Path | None, column: str | None, organiser: bool
) -> None:
    """Print a new token for ENTRANT, which ends an earlier one.

    With --csv, print CSV with a token for everyone on the list who has none.
    """
    from arena.cli.terminal import Terminal
    from arena.contest.db import ContestDb
    from arena.contest.users import Users

    if organiser and entrant is None and class_list is None:
        entrant = "organiser"
    listed = _listed(entrant, class_list, column)
    users = Users(ContestDb.open(folder, create=True))
    holders = {folded(user.name) for user in users.all() if user.has_token}
    new = [name for name in listed if folded(name) not in holders]
    if class_list is None:
        print(*users.issue(listed, organiser=organiser).values())
        if not new:
            Terminal().note("The earlier token works no more")
        return
    tokens = users.issue(new, organiser=organiser)
    _print_csv([("entrant", "token", "email"), *((it, tokens[it], listed[it]) for it in new)])
    Terminal().note(f"Issued {len(new):,}; {len(listed) - len(new):,} had a token, and keep it")


@token.command()
@_whom
def revoke(folder: Path, entrant: str | None, class_list: Path | None, column: str | None) -> None:
    """End the token of ENTRANT, or of all on a list. Their bots stay in play."""
    from arena.cli.terminal import print_lines
    from arena.contest.db import ContestDb
    from arena.contest.users import Users

    listed = _listed(entrant, class_list, column)
    Users(ContestDb.open(folder)).revoke(listed)
    print_lines(f"Revoked the token of {name}" for name in listed)


@token.command("list")
@run_argument
def list_tokens(folder: Path) -> None:
    """Print, as CSV, who has a token."""
    from arena.contest.db import ContestDb
    from arena.contest.users import Users

    users = Users(ContestDb.open(folder)).all()
    rows = ((it.name, it.role, "valid" if it.has_token else "revoked") for it in users)
    _print_csv([("name", "role", "token"), *rows])


COMMANDS = [serve, token]
