"""Feeding the turns of a stored seat to a bot, with the clock off."""

import shlex
from collections.abc import Iterable
from contextlib import closing
from dataclasses import dataclass, field, replace
from pathlib import Path

from arena.builds.builder import Builder
from arena.builds.step import BuildError
from arena.config.tournament_keys import checked_address
from arena.games.registry import builtin_bots
from arena.games.rules import Rules
from arena.model.errors import ArenaError, InputError, SettingError
from arena.model.listener import Listener
from arena.model.names import folded
from arena.model.protocol import NOTE_BYTES
from arena.model.results import Action, Failure, GameRecord, Printed
from arena.model.settings import Build
from arena.model.text import one_line
from arena.referee.player import BotError
from arena.referee.replay import Replay
from arena.referee.replies import read_choices
from arena.runtime.bot import HostedBot
from arena.runtime.builtin import builtin_program
from arena.runtime.host import Host
from arena.runtime.spec import BotSpec, Remote, hosting_for
from arena.sandbox.availability import use_sandbox
from arena.sandbox.interface import Sandbox
from arena.schedules.seating import record_id
from arena.sources.bot_files import open_source
from arena.sources.entrant import variables_of
from arena.store.finding import find_game
from arena.store.reader import Run
from arena.system.workspace import name_workspace, temporary_workspace
from arena.tools.named_bots import find_named
from arena.wire.v1.bot_pb2 import PlayRequest

NO_LIMIT = 365 * 86_400.0


@dataclass(frozen=True)
class DebugSetup:
    game: str | None
    """Without a game, all the games of the seat's bot are fed."""
    seat: str
    bot: str | None
    address: str | None
    every: bool
    """Whether to go on after a difference, as the stored game did."""
    network: bool


@dataclass(frozen=True)
class Difference:
    game: str
    step: int
    legal: list[str]
    stored: str | None
    """The stored action is None where the seat forfeited."""
    now: str | Failure
    note: str = ""


@dataclass
class DebugResult:
    games: int = 0
    alike: int = 0
    """The number of turns that were answered as stored."""
    differences: list[Difference] = field(default_factory=list)
    output: list[Printed] = field(default_factory=list)


def debug_seat(run: Run, setup: DebugSetup, listener: Listener) -> DebugResult:
    rules, result = run.definition.rules(), DebugResult()
    if setup.game is None:
        name = run.find_bot(setup.seat).name
        seats: Iterable[tuple[GameRecord, int]] = (
            (record, seat) for record in run.games() for seat in record.seats_of(name)
        )
    else:
        record = find_game(run, setup.game, listener)
        seat = record.find_seat(setup.seat)
        name, seats = record.bots[seat], [(record, seat)]
    clocks = run.own_clocks([name])
    try:
        spec, sandbox = _prepare(run, rules, setup, name, listener)
        patience = NO_LIMIT if setup.address else clocks.get(name, rules.clock).start_ms / 1000
        hosting = hosting_for(rules, run.definition.limits, sandbox)
        hosting = replace(hosting, start_seconds=patience)
        with closing(Host(hosting, name_workspace("debug"))) as host:
            bot = None
            for record, seat in seats:
                bot = bot or host.start(spec)
                if not _feed(Replay(rules, record, clocks), record, seat, bot, setup, result):
                    _stop(host, bot, result)
                    bot = None
            _stop(host, bot, result)
    except BuildError as error:
        raise ArenaError(f"the build failed: {error.reason}\n{error.output}") from error
    except BotError as error:
        said = error.failure.last_output()
        raise ArenaError(f"the bot did not start: {error}\n{said}") from error
    return result


def _stop(host: Host, bot: HostedBot | None, result: DebugResult) -> None:
    if bot:
        host.stop([bot])
        result.output += bot.take_output()


def _prepare(
    run: Run, rules: Rules, setup: DebugSetup, name: str, listener: Listener
) -> tuple[BotSpec, Sandbox | None]:
    """Returns how to reach the bot, with the stored seat's params, and its sandbox."""
    env = variables_of(run.bots[name].fingerprint)
    if setup.bot is None:
        try:
            address = checked_address(setup.address or "")
        except SettingError as error:
            raise InputError(error.cause, about=error.key) from error
        if env:
            words = " ".join(f"{key}={shlex.quote(value)}" for key, value in env.items())
            listener.note(f"In the run, {name} was started with {words}")
        listener.note(f"Waiting for the bot at {address}")
        return Remote(address), None
    with temporary_workspace("source") as scratch:
        bot = find_named(setup.bot, scratch, listener)
        entry = bot.entry("bot", rules.game_id)
        sandbox = use_sandbox(run.definition.sandbox, listener)
        if entry.path is None:
            script = builtin_bots(rules.game)[folded(bot.typed)]
            return builtin_program(rules.game_id, script, (), env), sandbox
        builder = Builder(Build(network=setup.network), sandbox, listener)
        bundle = open_source(Path(entry.path), bot.typed, scratch)
        return replace(builder.build(bot.name, bundle), env=env), sandbox


def _feed(
    replay: Replay,
    record: GameRecord,
    seat: int,
    bot: HostedBot,
    setup: DebugSetup,
    result: DebugResult,
) -> bool:
    """Returns whether the bot's process can go on to another game."""
    game, game_id = replay.game, record_id(record.deal, record.slot.rotation)
    result.games += seat == record.bots.index(record.bots[seat]) or setup.game is not None
    for step in (it for it in replay.turns() if it.seat == seat):
        request = PlayRequest()
        game.fill_turn(
            request.turns.add(id=bot.new_turn_ids(1)[0], clock_stopped=True), bot.dialect
        )
        (choice,), note = _ask(bot, request)
        choice = game.judge(choice) if isinstance(choice, str) else choice
        if choice == step.chosen:
            result.alike += 1
            continue
        now = step.legal[choice] if isinstance(choice, int) else choice
        difference = Difference(game_id, step.number, list(step.legal), step.action, now, note)
        result.differences.append(difference)
        if isinstance(choice, Failure) or (setup.game and not setup.every):
            return False
    for failure in _ask(bot, PlayRequest(ended=[game.ending(seat)]))[0]:
        assert isinstance(failure, Failure)
        result.differences.append(Difference(game_id, game.step, [], "the game's end", failure))
        return False
    return True


def _ask(bot: HostedBot, request: PlayRequest) -> tuple[list[Action | Failure], str]:
    try:
        response, _ = bot.ask(request, NO_LIMIT, NO_LIMIT)
        first = request.turns[0].id if request.turns else 0
        choices = read_choices(first, [len(turn.legal) for turn in request.turns], response)
        return [*choices], one_line("".join(it.note for it in response.choices), NOTE_BYTES)
    except BotError as error:
        return [error.failure], ""
