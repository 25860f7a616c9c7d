"""A knockout's bracket as a page shows it, with the games of each tie that are replayed."""

from collections import defaultdict
from collections.abc import Mapping
from dataclasses import dataclass
from itertools import chain, zip_longest

from arena.model.bracket import Bracket, Side, Tie
from arena.model.results import Table
from arena.reports.bracket import how_decided, round_name, score_in_words
from arena.reports.site.entries import RankingEntry
from arena.reports.site.notable_games import Notable
from arena.reports.site.replays import ReplayPage
from arena.schedules.seating import record_id
from arena.store.deals import is_whole, rotations_in
from arena.store.reader import Run

_FIRST_DEALS = 2
"""So many deals of a tie are replayed, and its last one."""


@dataclass(frozen=True)
class ShownSide:
    bot: RankingEntry
    seed: int
    score: str
    has_won: bool


@dataclass(frozen=True)
class ShownTie:
    sides: list[ShownSide | None]
    remark: str
    is_bye: bool
    may_be_luck: bool
    replays: dict[int, str]
    """The path of each, by the game's number within the tie."""


@dataclass(frozen=True)
class ShownBracket:
    rounds: dict[str, list[ShownTie]]
    champion: RankingEntry | None


class TieGames:
    def __init__(self, run: Run, bracket: Bracket) -> None:
        self._bracket = bracket
        ties = [tie for ties in reversed(bracket.rounds) for tie in ties if tie.games]
        last = {tuple(sorted(tie.bots)): tie.deals - 1 for tie in ties}
        self._games: dict[Table, dict[int, Notable]] = defaultdict(dict, {it: {} for it in last})
        for games in filter(is_whole, rotations_in(run.results())):
            table, number = tuple(sorted(games[0].bots)), games[0].number
            if number == last.get(table) or number < min(_FIRST_DEALS, last.get(table, 0)):
                for it in games:
                    game = Notable((), record_id(it.deal, it.rotation), table[0], it.order, True)
                    self._games[table][2 * number + it.rotation + 1] = game

    def wanted(self) -> list[Notable]:
        """Every tie gets one replay before any gets a second, the final first."""
        queues = (it.values() for it in self._games.values())
        return list(filter(None, chain.from_iterable(zip_longest(*queues))))

    def shown(
        self, entries: Mapping[str, RankingEntry], pages: Mapping[str, ReplayPage]
    ) -> ShownBracket:
        def side(it: Side, tie: Tie) -> ShownSide:
            score = score_in_words(it.score) if tie.games else ""
            return ShownSide(entries[it.bot], it.seed, score, it.bot == tie.winner)

        def of(tie: Tie) -> ShownTie:
            games = self._games[tuple(sorted(tie.bots))].items()
            return ShownTie(
                [side(it, tie) if it else None for it in tie.sides],
                how_decided(tie),
                tie.decided_by == "bye",
                tie.may_be_luck,
                {number: pages[it.id].path for number, it in games if it.id in pages},
            )

        bracket = self._bracket
        rounds = {
            round_name(bracket, at): list(map(of, it)) for at, it in enumerate(bracket.rounds)
        }
        return ShownBracket(rounds, entries.get(bracket.champion or ""))
