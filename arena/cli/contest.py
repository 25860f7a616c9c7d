"""The commands with which an organiser hosts a contest."""

from collections.abc import Callable, Iterable, Sequence
from functools import partial
from pathlib import Path
from typing import TypeVar

import click

from arena.cli.arguments import PATH, run_argument
from arena.cli.organiser import confirm, has_terminal, operator
from arena.model.errors import InputError, needing_extra
from arena.model.names import DEFAULT_RUNS, checked_name, folded, same_name

F = TypeVar("F", bound=Callable[..., None])


def _count(flag: str, low: int, high: int, about: str) -> Callable[[F], F]:
    return click.option(flag, type=click.IntRange(low, high), metavar="N", help=about)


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
@click.option("--allow-http", is_flag=True, help="Take tokens unencrypted from other machines.")
@click.option("--scheduler", metavar="ADDRESS", help="Play on this Dask cluster.")
@click.option("--deadline", metavar="TIME", help="As in 2027-05-01T17:00+02:00, now or never.")
@_count("--final-deals", 1, 10_000_000, "For each table of the final. Default: the file's deals.")
@click.option("--rules", metavar="FILE", type=PATH, help="Your own, in Markdown, for entrants.")
@_count("--upload-mb", 1, 512, "The largest upload. Default: 16.")
@_count("--uploads-per-hour", 1, 100_000, "For each entrant. Default: 20.")
@_count("--ladder-games", 1, 100_000_000, "The most that a version must play. Default: 1,000.")
@_count("--practice-games", 0, 10_000, "For each entrant in a day. Default: 100.")
@click.option(
    "--share-game/--no-share-game",
    default=None,
    help="Whether anyone may download a plug-in game. Default: no.",
)
@click.option("--yes", is_flag=True, help="Do not ask before a deadline of now.")
def serve(
    file: Path,
    out: Path | None,
    port: int,
    host: str,
    names: tuple[str, ...],
    allow_http: bool,
    scheduler: str | None,
    deadline: str | None,
    rules: Path | None,
    yes: bool,
    **options: object,
) -> None:
    """Host a contest, with submissions and a live board.

    Prints its address. The same command goes on where the last one stopped.
    The flags from --deadline on are kept until you give them another value.
    """
    with needing_extra("server", "arena serve"):
        import python_multipart  # noqa: F401 - the first upload would miss it

        from arena.contest import serve as serving
    from arena.contest.options import read_rules
    from arena.contest.organising.organiser import Organiser
    from arena.contest.settings import contest_from
    from arena.system.log import log_to_stderr
    from arena.tournament.settings import read_tournament

    log_to_stderr()
    folder = out or Path(DEFAULT_RUNS, file.stem)
    contest = contest_from(read_tournament(file), folder, scheduler)
    options["rules"] = rules and read_rules(rules)
    address = serving.Address(host, port, names, allow_http)
    asking = partial(confirm, yes=yes or not has_terminal())  # A service has nobody to ask.
    organiser = partial(Organiser, name=operator(), confirm=asking)
    serving.serve(contest, address, organiser, deadline, options, click.echo)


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
    from arena.sources.courses.class_list import read_class_list

    if class_list and entrant is None:
        return {it.name: it.email for it in read_class_list(class_list, column, Terminal())}
    if entrant is None or class_list or column:
        raise InputError("give either an ENTRANT, or a class list with --csv")
    return {_checked(entrant): ""}


def _checked(name: str) -> str:
    try:
        return checked_name(name)
    except ValueError as error:
        raise InputError(f"the name {error}") from error


def _print_csv(rows: Iterable[Sequence[object]]) -> None:
    from arena.reports.ranking import spreadsheet_text

    print(spreadsheet_text(rows))


@token.command()
@_whom
@click.option("--organiser", is_flag=True, help="It sees and governs all, and sends no bot.")
@click.option("--team", metavar="NAME", help="The team whose one bot the token works on.")
def issue(
    folder: Path,
    entrant: str | None,
    class_list: Path | None,
    column: str | None,
    organiser: bool,
    team: str | None,
) -> None:
    """Print a new token for ENTRANT, which ends an earlier one.

    With --csv, print CSV with a token for everyone on the list who has none.
    """
    from arena.cli.terminal import Terminal
    from arena.contest.db import ContestDb
    from arena.contest.people.users import Users

    if organiser and entrant is None and class_list is None:
        entrant = "organiser"
    if organiser and team is not None:
        raise InputError("an organiser is in no team", about="team")
    listed = _listed(entrant, class_list, column)
    team = None if team is None else _checked(team)
    users = Users(ContestDb.open(folder, create=True))
    among = (it for it in users.all() if team is None or same_name(it.team or "", team))
    holders = {folded(user.name) for user in among if user.has_token}
    new = [name for name in listed if folded(name) not in holders]
    if class_list is None:
        print(*users.issue(listed, organiser=organiser, team=team).values())
        if not new:
            Terminal().note("The earlier token works no more")
        return
    tokens = users.issue(new, organiser=organiser, team=team)
    _print_csv([("entrant", "token", "email"), *((it, tokens[it], listed[it]) for it in new)])
    Terminal().note(f"Issued {len(new):,}; {len(listed) - len(new):,} had a token, and keep it")


@token.command()
@_whom
@click.option("--team", metavar="NAME", help="That of a member whose name others have too.")
def revoke(
    folder: Path, entrant: str | None, class_list: Path | None, column: str | None, team: str | None
) -> None:
    """End the token of ENTRANT, of all in a team, or of all on a list. Their bots stay in play."""
    from arena.cli.terminal import print_lines
    from arena.contest.db import ContestDb
    from arena.contest.people.users import Users

    listed = _listed(entrant, class_list, column)
    Users(ContestDb.open(folder)).revoke(listed, team)
    print_lines(f"Revoked the token of {name}" for name in listed)


@token.command("list")
@run_argument
def list_tokens(folder: Path) -> None:
    """Print, as CSV, who has a token. A contest with teams has a column for those."""
    from arena.contest.db import ContestDb
    from arena.contest.people.users import Users

    users = Users(ContestDb.open(folder)).all()
    teams = {it.team for it in users}
    rows = (
        (it.name, it.role, "valid" if it.has_token else "revoked", it.team or "")
        for it in users
        if it.has_token or it.key not in teams
    )
    columns = 4 if any(teams) else 3
    _print_csv([row[:columns] for row in [("name", "role", "token", "team"), *rows]])


COMMANDS = [serve, token]
