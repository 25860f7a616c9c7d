"""One game between a person and some bots, under the usual referee."""

from collections.abc import Callable, Sequence
from contextlib import ExitStack
from dataclasses import dataclass, replace
from itertools import count
from pathlib import Path

from arena.games.rules import Rules
from arena.model.errors import ArenaError, InputError
from arena.model.listener import Listener
from arena.model.names import CONTEST_DB_NAME, MAX_NAME, folded
from arena.model.results import Failure, GameRecord, Slot
from arena.referee.game import RefereedGame
from arena.referee.match import Match, SeatedGame
from arena.referee.player import BotError, Player
from arena.runtime.host import open_host
from arena.store.records import Fingerprint, StoredBot
from arena.store.writer import RunWriter, locked
from arena.system.workspace import temporary_workspace
from arena.tools.named_bots import TableSetup, filling, find_named, table_settings, with_bots
from arena.tournament.entrants import find_entrants
from arena.tournament.plan import define
from arena.tournament.play import owner_of, secrets_of
from arena.tournament.resume import enter_version
from arena.tournament.settings import Settings
from arena.workers.local import LocalBackend

PERSON = "human"

Judge = Callable[[str], str | Failure]
"""Tells whether an open action is legal for the seat to act."""
Seating = Callable[[Rules, Sequence[str], Judge], Player]
"""Makes the person's player, from the rules and the names by seat."""


@dataclass(frozen=True, kw_only=True)
class PlaySetup(TableSetup):
    bots: Sequence[str]
    seat: int = 0
    out: Path | None = None


def play_one_game(
    setup: PlaySetup, person: Seating, listener: Listener
) -> tuple[Rules, GameRecord]:
    """The run holds one rotation of one deal, which is stored once the game is over."""
    with temporary_workspace("play") as scratch, ExitStack() as stack:
        settings = _settings_for(setup, scratch, listener)
        out = setup.out or scratch / "run"
        if (out / CONTEST_DB_NAME).exists():
            raise InputError(f"{out}: holds a contest", out="names another folder")
        hidden = secrets_of(settings, out)
        entrants = find_entrants(settings, hidden, scratch, listener)
        backend = LocalBackend(settings.rules, settings, hidden, owner_of(out), listener)
        for name, error in backend.build(entrants):
            if error:
                raise ArenaError(f"{name} failed to build: {error.reason}\n{error.output}")
        folder = stack.enter_context(locked(out))
        if folder.has_store:
            listener.note(f"The old run is set aside in {folder.set_aside()}")
        folder.create(define(settings, entrants, listener))
        run = stack.enter_context(folder.open())
        run.put_bot(StoredBot(PERSON, Fingerprint({})))
        for entrant in entrants:
            enter_version(run, entrant, 1)
        run.commit()
        return settings.rules, _play(run, settings, backend, _slot_for(run, setup.seat), person)


def _settings_for(setup: PlaySetup, scratch: Path, listener: Listener) -> Settings:
    given = [find_named(typed, scratch, listener) for typed in setup.bots]
    settings = table_settings(setup, given, len(given) + 1)
    settings = replace(settings, rules=replace(settings.rules, teams=()))
    if len(given) >= (players := settings.rules.players):
        raise InputError(f"you and {len(given)} bots do not fit at {players} seats")
    if setup.seat >= players:
        raise InputError(f"the seats are 0 to {players - 1}", about="seat")
    taken, bots = {PERSON}, {}
    for bot in filling(settings, given, players - 1):
        names = (f"{bot.name[: MAX_NAME - 4]} {it}" if it > 1 else bot.name for it in count(1))
        name = next(it for it in names if folded(it) not in taken)
        taken.add(folded(name))
        bots[name] = bot
    return replace(with_bots(settings, bots, listener), deals=1, concurrency=1)


def _slot_for(run: RunWriter, seat: int) -> Slot:
    table, dealer = tuple(sorted(run.bots)), run.dealer()
    slots = [Slot(0, table, rotation) for rotation in range(len(table))]
    return next(it for it in slots if dealer.seats(it).index(PERSON) == seat)


def _play(
    run: RunWriter, settings: Settings, backend: LocalBackend, slot: Slot, person: Seating
) -> GameRecord:
    rules, dealer, clocks = settings.rules, run.dealer(), run.own_clocks(run.bots)
    names, deal = dealer.seats(slot), dealer.deal(slot)
    game = RefereedGame(rules, slot, deal, names, own_clocks=clocks)
    game.play_opening(dealer.opening(slot, deal, rules.openings))
    with open_host(rules, settings.limits, backend.sandboxed, owner_of(run.folder)) as host:
        bots = {}
        for name, (_, spec) in backend.bots.items():
            try:
                bots[name] = host.start(spec, clocks.get(name))
            except BotError as error:
                said = error.failure.last_output()
                raise ArenaError(f"{name} did not start: {error}\n{said}") from error
        players = [bots.get(name) or person(rules, names, game.judge) for name in names]
        (record,) = Match(players, rules.clock, 1).play(iter([SeatedGame(game, range(len(names)))]))
        host.stop(bots.values())
    run.begin_playing("on" if backend.sandboxed else "off", crowded=False)
    run.add_games([record])
    run.add_output({(name, 1): bot.take_output() for name, bot in bots.items()})
    return record
