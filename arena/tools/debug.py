"""Feeding the turns of a stored seat to a bot, with the clock off."""

import shlex
from contextlib import closing
from dataclasses import dataclass, replace
from pathlib import Path

from arena.builds.step import BuildError
from arena.config.tournament_keys import checked_address
from arena.games.rules import Rules
from arena.model.errors import ArenaError, InputError, SettingError
from arena.model.listener import Listener
from arena.model.results import Failure, GameRecord
from arena.model.settings import Build
from arena.referee.player import BotError
from arena.referee.replay import Replay
from arena.referee.replies import read_choices
from arena.runtime.bot import HostedBot
from arena.runtime.host import Host
from arena.runtime.spec import BotSpec, Hosting, Remote
from arena.sources.entrant import variables_of
from arena.store.reader import read_run
from arena.system.workspace import name_workspace
from arena.tools.check.candidate import open_candidate
from arena.wire.v1.bot_pb2 import PlayRequest

NO_LIMIT = 365 * 86_400.0


@dataclass(frozen=True)
class Difference:
    step: int
    legal: list[str]
    stored: str | None
    """The stored action is None where the seat forfeited."""
    now: str | Failure


@dataclass(frozen=True)
class DebugResult:
    alike: int
    """The number of turns that were answered as stored."""
    difference: Difference | None
    output: bytes


def debug_seat(
    folder: Path, game: str, seat: str, target: Path | str, listener: Listener, *, network: bool
) -> DebugResult:
    """`target` is a bot's source, or the address of a running bot."""
    with read_run(folder) as run:
        definition, record = run.definition, run.find_game(game)
        at = record.find_seat(seat)
        env = variables_of(run.bots[record.bots[at]].fingerprint)
    rules = definition.rules()
    spec: BotSpec
    try:
        if isinstance(target, str):
            spec, sandboxed, patience = Remote(checked_address(target)), False, NO_LIMIT
            if env:
                words = " ".join(f"{name}={shlex.quote(value)}" for name, value in env.items())
                listener.note(f"In the run, {record.bots[at]} was started with {words}")
            listener.note(f"Waiting for the bot at {target}")
        else:
            with open_candidate(target, listener) as candidate:
                builder = candidate.builder(definition.sandbox, Build(network=network))
                spec = replace(builder.build(candidate.name, candidate.bundle), env=env)
            sandboxed, patience = builder.sandboxed, rules.clock.start_ms / 1000
        hosting = Hosting(rules.game_id, patience, definition.limits, sandboxed)
        with closing(Host(hosting, name_workspace("debug"))) as host:
            bot = host.start(spec)
            try:
                alike, difference = _feed(rules, record, at, bot)
            finally:
                host.stop([bot])
    except SettingError as error:
        raise InputError(error.cause, about=error.key) from error
    except BuildError as error:
        raise ArenaError(f"the build failed: {error.reason}\n{error.output}") from error
    except BotError as error:
        raise ArenaError(f"the bot did not start: {error}\n{error.failure.stderr}") from error
    return DebugResult(alike, difference, bot.take_output())


def _feed(
    rules: Rules, record: GameRecord, seat: int, bot: HostedBot
) -> tuple[int, Difference | None]:
    replay = Replay(rules, record)
    game, alike = replay.game, 0
    for step in replay.turns():
        if step.seat != seat:
            continue
        request = PlayRequest()
        game.fill_turn(request.turns.add(id=bot.new_turn_ids(1)[0]))
        choice = _choice(bot, request)[0]
        if choice != step.index:
            now = step.legal[choice] if isinstance(choice, int) else choice
            return alike, Difference(step.number, list(step.legal), step.action, now)
        alike += 1
    for failure in _choice(bot, PlayRequest(ended=[game.ending(seat)])):
        assert isinstance(failure, Failure)
        return alike, Difference(game.step, [], "the end of the game", failure)
    return alike, None


def _choice(bot: HostedBot, request: PlayRequest) -> list[int | Failure]:
    try:
        response, _ = bot.ask(request, NO_LIMIT, NO_LIMIT)
        return [*read_choices({turn.id: len(turn.legal) for turn in request.turns}, response)]
    except BotError as error:
        return [error.failure]
