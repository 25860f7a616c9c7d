"""One game between a person and some bots, under the usual referee."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import ExitStack
from dataclasses import dataclass, replace
from itertools import count
from pathlib import Path

from arena.formats import format_of
from arena.games.rules import Rules
from arena.model.errors import ArenaError, InputError
from arena.model.listener import Listener
from arena.model.names import CONTEST_DB_NAME, MAX_NAME, folded
from arena.model.results import Failure, GameRecord, Slot
from arena.referee.game import RefereedGame
from arena.referee.match import Match, SeatedGame
from arena.referee.player import BotError, Player
from arena.runtime.bot import HostedBot
from arena.runtime.host import Host, open_host
from arena.schedules.schedule import Pass
from arena.store.reader import Run
from arena.store.records import Fingerprint, Protection, StoredBot
from arena.store.writer import locked
from arena.system.workspace import temporary_workspace
from arena.tools.named_bots import TableSetup, filling, find_named, table_settings, with_bots
from arena.tournament.coordinator import Coordinator
from arena.tournament.entrants import find_entrants
from arena.tournament.plan import define
from arena.tournament.play import owner_of, secrets_of
from arena.tournament.policies.policy import Policy
from arena.tournament.resume import enter_version
from arena.tournament.settings import Settings
from arena.workers.backend import setup_for
from arena.workers.jobs import Job, JobReport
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
        table = _PersonsTable(settings, backend, person, owner_of(out))
        protection: Protection = "on" if backend.sandbox else "off"
        # A progress bar would come between the person's turns.
        Coordinator(run, _OneGame(run, setup.seat), table, protection, Listener()).play()
        return settings.rules, next(run.games())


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


class _OneGame(Policy):
    """Plays the rotation of the first deal in which the person has this seat."""

    def __init__(self, run: Run, seat: int) -> None:
        super().__init__(run)
        table, dealer = tuple(sorted(run.bots)), run.dealer()
        seatings = (dealer.seats(Slot(0, table, rotation)) for rotation in range(len(table)))
        rotation = [names[seat] for names in seatings].index(PERSON)
        self._passes = iter([Pass(format_of(run).schedule(), range(1), only_rotation=rotation)])

    def next_pass(self) -> Pass | None:
        return next(self._passes, None)


class _PersonsTable:
    """A worker inside this process, where the person's terminal is."""

    numbers = (0,)

    def __init__(
        self, settings: Settings, backend: LocalBackend, person: Seating, owner: str
    ) -> None:
        self.setup = setup_for(settings.rules, settings, backend.sandbox, 1)
        self._bots = backend.bots
        self._person = person
        self._owner = owner

    def send(self, number: int, jobs: Sequence[Job]) -> None:
        (self._job,) = jobs

    def receive(self, seconds: float) -> tuple[int, JobReport]:
        job, rules, hosting = self._job, self.setup.rules, self.setup.hosting
        slot = job.slot(0)
        names, deal = job.dealer.seats(slot), job.dealer.deal(slot)
        game = RefereedGame(rules, slot, deal, names, own_clocks=job.own_clocks)
        game.play_opening(job.dealer.opening(slot, deal, rules.openings))
        with open_host(rules, hosting.limits, hosting.sandbox, self._owner) as host:
            bots = {name: self._start(host, name) for name in self._bots}
            players = [bots.get(name) or self._person(rules, names, game.judge) for name in names]
            seated = SeatedGame(game, range(len(names)))
            records = list(Match(players, rules.clock, 1).play(iter([seated])))
            host.stop(bots.values())
        output = {(name, 1): bot.take_output() for name, bot in bots.items()}
        return 0, JobReport(records, output=output, starts=len(bots), job_over=True)

    def _start(self, host: Host, name: str) -> HostedBot:
        try:
            return host.start(self._bots[name].spec, self._job.own_clocks.get(name))
        except BotError as error:
            said = error.failure.last_output()
            raise ArenaError(f"{name} did not start: {error}\n{said}") from error

    def recall(self) -> None:
        """No job waits here for long."""

    def last_reports(self) -> Iterator[JobReport]:
        return iter(())

    def stop(self) -> None:
        """Its bots have ended with the game."""

    close = stop
