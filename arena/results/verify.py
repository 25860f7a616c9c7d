"""Checking that a stored run is what its seed and the rules give."""

from collections.abc import Sequence
from pathlib import Path
from typing import Any, NamedTuple

import msgspec

from arena.formats import format_of
from arena.model.keys import seed_key
from arena.model.results import Action, GameRecord
from arena.referee.game import opened_game
from arena.referee.replay import Replay, ReplayError, misfit
from arena.results.verify_table import AuditError, verify_table
from arena.schedules.schedule import is_playable
from arena.schedules.seating import record_id
from arena.store import rows
from arena.store.reader import Run
from arena.store.records import commitment_to


class Verified(NamedTuple):
    games: int
    """The games that were replayed."""
    table: str
    """Says what was compared of the ranking."""


def verify_run(run: Run, published: str | None = None) -> Verified:
    verify_commitment(run.folder, run.definition.seed, run.definition.commitment, published)
    auditor = _Auditor(run)
    orders = set()
    for row, seal, retired in run.raw_games():
        try:
            auditor.check(row, seal, retired)
        except (ReplayError, msgspec.DecodeError, LookupError, TypeError, ValueError) as error:
            if isinstance(error, ReplayError) and auditor.is_sealed(row, seal):
                raise AuditError(f"{run.folder}: {_name(row)} has its seal, but {error}") from error
            cause = error.cause if isinstance(error, ReplayError) else error
            raise AuditError(f"{run.folder}: {_name(row)} was altered: {cause}") from error
        orders.add(row[0])
    if len(orders) != run.last_order:
        raise AuditError(f"{run.folder}: {_first_gap(run)} was deleted from the store")
    return Verified(len(orders), verify_table(run))


def underived_games(run: Run) -> int:
    """Counts the games whose deals cannot be derived again, as one of their names is erased."""
    if all(bot.erased_at is None for bot in run.bots.values()):
        return 0
    return sum(_lost_a_name(run, it[0], rows.slot_from(it).table) for it, _, _ in run.raw_games())


def _lost_a_name(run: Run, order: int, bots: Sequence[str]) -> bool:
    return any(order <= (run.bots[it].erased_at or 0) for it in bots)


def verify_commitment(folder: Path, seed: str, stored: str | None, published: str | None) -> None:
    actual = commitment_to(seed)
    if stored not in (None, actual):
        raise AuditError(f"{folder}: the seed does not match the stored commitment")
    if published is not None and published.strip().lower().removeprefix("sha256:") != actual:
        raise AuditError(f"{folder}: the seed does not match the commitment {published}")


def _name(row: Sequence[Any]) -> str:
    slot = rows.slot_from(row)
    known = f" {record_id(row[4], slot.rotation)}" if isinstance(row[4], bytes) else ""
    return f"game{known} ({', '.join(slot.table)}; deal {slot.number}, rotation {slot.rotation})"


def _first_gap(run: Run) -> str:
    stored = (rows.slot_from(row) for row, _, retired in run.raw_games() if not retired)
    following = next(stored, None)
    played = format_of(run)
    for slot in () if played.is_adaptive else played.schedule().slots():
        if slot == following:
            following = next(stored, None)
        elif is_playable(slot.table, run.banned, run.seatless) and not run.was_set_aside(slot):
            name = record_id(run.dealer().deal(slot), slot.rotation)
            return f"a game, perhaps {name} ({', '.join(slot.table)}; deal {slot.number}),"
    return "a game"


class _Auditor:
    def __init__(self, run: Run) -> None:
        self._run = run
        self._rules = run.definition.rules(exact=True)
        self._dealer = run.dealer()
        self._key = seed_key(run.definition.seed)

    def check(self, row: Sequence[Any], seal: bytes, retired: bool) -> None:
        record = rows.record_from(row)
        if not _lost_a_name(self._run, row[0], record.bots):
            self._check_deal(record, retired)
            self._check_opening(record)
        self._check_play(record)
        if not self.is_sealed(row, seal):
            raise ValueError("it does not match its seal")

    def is_sealed(self, row: Sequence[Any], seal: bytes) -> bool:
        return seal == rows.seal_of(self._key, row)

    def _check_deal(self, record: GameRecord, retired: bool) -> None:
        slot = record.slot
        voids = self._run.voids(slot.table, slot.rotation).get(slot.number, 0)
        current = any(record.deal == self._dealer.deal(slot, it) for it in range(voids + 1))
        if not current and not retired:
            raise ValueError("its deal is not the one that the seed gives")
        if current and retired and not (record.outcome.absent or self._run.was_set_aside(slot)):
            raise ValueError("it is marked as retired, though none of its bots was replaced")
        if record.bots != self._dealer.seats(slot):
            raise ValueError("its seats are not those that the seed gives")

    def _check_play(self, record: GameRecord) -> None:
        replay = Replay(self._rules, record)
        for _ in replay.turns():
            pass
        replayed = replay.game.record().outcome
        for part in ("actions", "faults", "scores", "places"):
            if list(getattr(replayed, part)) != list(getattr(record.outcome, part)):
                raise misfit(self._rules, f"its {part} are not those that replaying it gives")

    def _check_opening(self, record: GameRecord) -> None:
        stored = record.outcome.actions[: record.outcome.opening]
        actions: Sequence[Action] = ()
        if self._dealer.opening(record.slot, record.deal, self._rules.openings):
            actions = (
                opened_game(self._rules, self._dealer, record.slot, record.deal)
                .record()
                .outcome.actions
            )
        if list(stored) != list(actions):
            raise misfit(self._rules, "its opening is not the one that the seed gives")
