"""The commands that make, check, submit and debug a bot."""

import os
import shlex
from dataclasses import replace
from pathlib import Path

import click

from arena.cli.arguments import PATH, network_option
from arena.model.errors import ArenaError, InputError

folder_argument = click.argument("folder", metavar="DIR", type=PATH)


@click.command()
@click.argument("language")
@folder_argument
def new(language: str, folder: Path) -> None:
    """Write a working bot: python, c, node, go, rust, java, cpp or llm."""
    from arena.cli.terminal import print_lines
    from arena.tools.kits import write_kit

    write_kit(language, folder)
    print_lines([f"Wrote a bot to {folder}. Next: arena check {shlex.quote(str(folder))}"])


@click.command()
@folder_argument
def proto(folder: Path) -> None:
    """Write the .proto files, for a bot in any other language."""
    from arena.cli.terminal import print_lines
    from arena.tools.protos import write_protos

    print_lines(map(str, write_protos(folder)))


@click.command()
@click.argument("source", metavar="DIR", type=PATH)
@click.option("--game", help="Only this game. Default: all that the bot plays.")
@click.option("--tournament", metavar="FILE", type=PATH, help="Use this file's game and limits.")
@network_option
def check(source: Path, game: str | None, tournament: Path | None, network: bool) -> None:
    """Build and try a bot; exit 1 if it would fault.

    DIR may also be an archive, one .py, .c or .cpp file, or PATH@REVISION for one in git.
    """
    from arena.builds.conditions import NETWORK_ADVICE
    from arena.cli.terminal import Terminal, print_lines, print_verdicts
    from arena.tools.check.candidate import open_candidate
    from arena.tournament.settings import read_tournament

    if game and tournament:
        raise InputError("give either --game or --tournament")
    file = read_tournament(tournament) if tournament else None
    with open_candidate(source, Terminal()) as bot:
        verdicts = (
            bot.check_for(file, network=network, source=source)
            if file
            else bot.check(game, network=network)
        )
        if failed := print_verdicts(verdicts):
            offline = NETWORK_ADVICE in failed.summary + failed.detail
            hints = {"network": "lets its build download"} if offline else {}
            raise ArenaError(f"{bot.name} did not pass", **hints)
    print_lines([f"{bot.name} is ready to play."])


@click.command()
@click.argument("source", type=PATH)
@click.argument("file", type=PATH, required=False)
@click.option("--server", metavar="URL", help="A contest, in place of FILE. Set ARENA_TOKEN.")
@click.option("--allow-http", is_flag=True, help="Send the token unencrypted to another machine.")
@click.option("--name", help="Default: the name in its bot.toml, else that of SOURCE.")
@click.option("--game", help="The game of a FILE that does not exist yet.")
@network_option
def submit(
    source: Path,
    file: Path | None,
    server: str | None,
    allow_http: bool,
    name: str | None,
    game: str | None,
    network: bool,
) -> None:
    """Check a bot and enter it in a tournament file, or send it to a contest.

    SOURCE is a folder, an archive, one .py, .c or .cpp file, or PATH@REVISION for one in git.
    Exits 1 if it does not pass.
    """
    if file is not None and server is None:
        _enter(source, file, name, game, network)
    elif server is None or file is not None:
        raise InputError("give either a tournament FILE or --server")
    elif name is not None or game is not None:
        raise InputError("in a contest the token gives the name, and the organiser the game")
    elif network:
        raise InputError("in a contest the organiser decides that", about="network")
    else:
        _send(source, server, allow_http)


def _send(source: Path, server: str, allow_http: bool) -> None:
    from arena.cli.terminal import Terminal, print_lines, print_verdicts
    from arena.contest.client import TOKEN_VARIABLE, Client

    terminal = Terminal()
    client = Client(server, os.environ.get(TOKEN_VARIABLE, ""), terminal, allow_http=allow_http)
    sent = client.send(source)
    name = f"{sent.entrant}, version {sent.version},"
    terminal.note(f"{name} is stored and queued: {client.url}submissions/{sent.id}.html")
    outcome = client.follow(sent)
    print_verdicts(outcome.verdicts)
    if outcome.state == "rejected":
        raise ArenaError(f"{name} is rejected; an earlier version that passed stays in play")
    if outcome.state == "disqualified":
        raise ArenaError(f"{name} passed its check, but is disqualified: {client.url}")
    print_lines([f"{name} is {outcome.state}: {client.url}"])


def _enter(source: Path, file: Path, name: str | None, game: str | None, network: bool) -> None:
    from arena.cli.terminal import Terminal, print_lines, print_verdicts
    from arena.sources.secret_files import without_secrets
    from arena.tools.check.candidate import open_candidate
    from arena.tools.submit import enter, position_of

    with open_candidate(source, Terminal(), name) as found:
        # The check must go without them too, or a bot that needs one would pass.
        bot = replace(found, bundle=without_secrets(found.bundle, found.listener))
        created = not file.exists()
        settings = bot.tournament_at(file, game)
        position_of(settings, bot.name)  # a taken name is refused before a long build
        if print_verdicts(bot.check_for(settings, network=network)):
            raise ArenaError(f"{bot.name} did not pass, and is not entered")
        receipt = enter(file, settings.rules.game_id, bot.name, bot.bundle)
    if network and not settings.build.network:
        Terminal().warn(f"to build it there too, {file} needs `network = true` under [build]")
    entered = "Entered" if receipt.is_new else "Nothing has changed since entering"
    command = f"arena tournament {shlex.quote(str(file))}"
    print_lines([f"Created {file}, with the built-in bots as rivals."] if created else [])
    print_lines([f"{entered} {bot.name}, version {receipt.version}; the copy is {receipt.copy}"])
    if receipt.version > 1:
        command += f" --replace {shlex.quote(bot.name)}"
    print_lines([f"Next: {command}"])


COMMANDS = [new, proto, check, submit]
