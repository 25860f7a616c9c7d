"""Leaving out the deals in which the rules broke, and telling when they are too many."""

from collections import Counter

from arena.formats import format_of
from arena.schedules.seating import Dealer
from arena.store.records import Ban
from arena.store.voids import SET_ASIDE, Breakage, LeftOut
from arena.store.writer import RunWriter
from arena.workers.jobs import BrokenGame

ENOUGH_DEALS = 10
"""Fewer deals than this do not show how often the rules break."""


def leave_out(run: RunWriter, game: BrokenGame) -> LeftOut | None:
    """Retires the other rotations of the game's deal. Returns None if it is left out already."""
    slot = game.slot
    if run.left_out_among(slot.table, [slot.number]):
        return None
    breakage = Breakage(game.cause, game.seat, run.version_sum(slot.table))
    run.add_voids([slot], breakage.as_reason())
    run.retire(run.orders_of_deal(slot.table, slot.number))
    return run.left_out_among(slot.table, [slot.number])[slot.number]


def take_back_all(run: RunWriter) -> None:
    """Makes the deals due again, for when the rules have been mended."""
    for deal in run.left_out():
        run.withdraw_voids([deal.slot], deal.breakage.as_reason())
        rotations = range(run.definition.rotations)
        run.add_voids([deal.slot._replace(rotation=it) for it in rotations], SET_ASIDE)


class BreakageJudge:
    """Tells rules that are broken for everyone from rules that only one bot's moves break.

    The first stop the run. The second put that bot out: it must neither stop the run, nor be
    ranked on the few deals that it let stand.
    """

    def __init__(self, run: RunWriter) -> None:
        self._run = run
        self._deals: list[LeftOut] = []
        self._dealer: Dealer | None = None
        self._counted: dict[tuple[str | None, bool, int], int] = {}

    def judge(self, newest: LeftOut) -> tuple[Ban | None, bool]:
        """Returns a ban for the deal's last mover, if due, and whether the run must stop."""
        if self._dealer == (dealer := self._run.dealer()):
            self._deals.append(newest)
        else:  # A new version has other deals.
            self._dealer, self._deals, self._counted = dealer, self._run.left_out(), {}
        if newest.mover and self._is_to_blame(newest.mover):
            reason = "made the move that broke the rules in most of its deals, unlike its rivals"
            return Ban("faults", reason), False
        return None, self._are_too_many()

    def _is_to_blame(self, bot: str) -> bool:
        run = self._run
        own = [it for it in self._deals if it.mover == bot]
        if len(own) < ENOUGH_DEALS or run.bots[bot].ban or run.bots[bot].baseline:
            return False
        # One rival might have led it into those moves, to have it put out.
        rivals = Counter(it for deal in own for it in deal.table if it != bot)
        most_with_one = max((rivals[it] for it in rivals if not run.bots[it].baseline), default=0)
        if len(own) - most_with_one < ENOUGH_DEALS / 2:
            return False
        broken_elsewhere = sum(bot not in it.table for it in self._deals)
        whole = ENOUGH_DEALS * max(1, broken_elsewhere)
        if not self._has_deals(whole, bot, seated=False, games=run.definition.rotations):
            return False
        return not self._has_deals(len(own), bot, seated=True)

    def _are_too_many(self) -> bool:
        """Whether most deals break, apart from those of the bot that most often moved last."""
        run, schedule = self._run, format_of(self._run).schedule()
        movers = Counter(it.mover for it in self._deals if it.mover)
        entrants = (it for it in movers if not run.bots[it].baseline)
        suspect = max(entrants, key=movers.__getitem__, default=None)
        if not (suspect and (tables := self._tables_without(suspect))):
            suspect, tables = None, schedule.playable_tables(run.banned, run.seatless)
        broken = sum(suspect not in it.table for it in self._deals)
        is_enough = broken >= ENOUGH_DEALS or broken > tables * schedule.deals / 2
        return is_enough and not self._has_deals(broken, suspect, seated=False)

    def _tables_without(self, bot: str) -> int:
        schedule = format_of(self._run).schedule()
        playable = schedule.playable_tables(self._run.banned | {bot}, self._run.seatless)
        return min(playable, schedule.table_count - schedule.tables_of(bot))

    def _has_deals(self, wanted: int, bot: str | None, *, seated: bool, games: int = 1) -> bool:
        """Whether so many deals, with or without this bot, each have so many games that count.

        Counting reads every game, so an earlier count serves for as long as it is twice enough.
        """
        key = (bot, seated, games)
        if self._counted.get(key, 0) < 2 * wanted:
            tables = self._run.rotations_stored().items()
            deals = (deals for table, deals in tables if (bot in table) == seated)
            self._counted[key] = sum(stored >= games for it in deals for stored in it.values())
        return self._counted[key] >= wanted
