"""All that a report says. What must stay private ends here: no page sees the run."""

from bisect import bisect_right
from collections.abc import Mapping
from dataclasses import dataclass
from itertools import chain
from typing import NamedTuple

from arena.formats import format_of
from arena.games.interface.game import AnyGame
from arena.games.rules import Rules
from arena.model.errors import InputError
from arena.model.results import GameRecord
from arena.model.settings import Clock, Openings
from arena.objectives.objective import Objective, Words
from arena.reports.notes import figure_notes, order_notes, score_heading
from arena.reports.site.bracket import ShownBracket, TieGames
from arena.reports.site.entries import RankingEntry, anonymous_entries, named_entries
from arena.reports.site.history import RankingHistory, ranking_history
from arena.reports.site.notable_games import Notable, NotableGames, find_notable_games
from arena.reports.site.replays import (
    ReplayPage,
    Seat,
    Side,
    choose_replays,
    notable_in_turn,
    seats_of,
    sides_of,
)
from arena.reports.site.scores import counted_scores, learned_objective
from arena.results.changes import changes_of
from arena.results.ranking import Ranking, rank
from arena.stats.means import Mean
from arena.stats.shares import Share
from arena.store.reader import Run
from arena.store.records import Protection

MAX_COMPARED = 40
"""The bots in a chart, and the opponents on a bot's page."""
TIME_BOUNDS_MS = (0.1, 0.3, 1, 3, 10, 30, 100, 300, 1000)


@dataclass(frozen=True)
class Overview:
    title: str
    """The game's."""
    own_title: str | None
    players: int
    in_teams: bool
    games: int
    missing: int
    missing_is_a_bound: bool
    decisions: int
    seconds: float
    clock: Clock
    options: Mapping[str, object]
    sandbox: Protection
    commitment: str | None
    by_score: bool
    words: Words
    is_open_phase: bool
    openings: Openings
    adjudication: str
    score_heading: str
    seat_names: list[str]
    """What the game calls each seat, or the seats of each team."""
    format_notes: list[str]
    """They say what was played, and how that orders the bots."""
    notes: list[str]
    """They say how the figures came about."""
    warnings: list[str]
    changes: list[str]
    anonymous: bool
    withheld: int
    """The games that may not be replayed yet."""


@dataclass(frozen=True)
class Meeting:
    """How a bot has done against one rival."""

    share: Share
    scores: tuple[Mean, Mean] | None
    """Where scores decide, its own mean in their games, and the rival's."""


@dataclass(frozen=True)
class ListedGame:
    own: Side
    rivals: list[Side]
    replay: str | None
    """The path of its page."""
    id: str | None
    """An anonymous report has none."""


@dataclass(frozen=True)
class BotPage:
    bot: RankingEntry
    opponents: list[tuple[RankingEntry, Meeting]]
    moves_by_time: list[int]
    """The moves below each of `TIME_BOUNDS_MS`, and last the slower ones."""
    losses: list[ListedGame]
    faults: list[ListedGame]


@dataclass(frozen=True)
class Report:
    overview: Overview
    ranking: list[RankingEntry]
    compared: list[RankingEntry]
    """The bots of `history` and `head_to_head`."""
    history: RankingHistory | None
    """A ladder that is past its budget has none, nor has a table that an earlier arena stored."""
    head_to_head: list[list[Meeting | None]]
    seats: list[Share]
    bots: list[BotPage]
    replays: list[ReplayPage]
    bracket: ShownBracket | None
    game: AnyGame

    @property
    def name(self) -> str:
        return self.overview.own_title or self.overview.title


class Counted(NamedTuple):
    """All that a report takes from reading every game."""

    ranking: Ranking
    notable: NotableGames
    move_times: Mapping[str, Mapping[float, int]]
    objective: Objective
    """It has learned every deal."""

    @classmethod
    def of(cls, run: Run) -> "Counted":
        notable = find_notable_games(run.results(), run)
        return cls(rank(run), notable, run.move_times(), learned_objective(run))


def build_report(
    run: Run,
    *,
    anonymous: bool = False,
    notes: bool = False,
    counted: Counted | None = None,
    earlier: Report | None = None,
    aliases: Mapping[str, str] | None = None,
) -> Report:
    """The run's counts and an earlier report of it, where they are at hand, save work."""
    if not format_of(run).ranks_bots:
        raise InputError(
            f"{run.folder}: is a {run.definition.format}, which has no ranking to report; "
            "use `arena ranking` and `arena feedback`"
        )
    if anonymous and notes:
        cause = "a note can name its bot or its author, so an anonymous report cannot hold notes"
        raise InputError(cause, about="notes")
    if anonymous and run.definition.ties and not run.definition.ties.by_ranking:
        cause = "a knockout's bracket shows the order of the bots in the file, and so their names"
        raise InputError(cause, about="anonymise")
    rules = run.definition.rules()
    ranking, notable, move_times, objective = counted or Counted.of(run)
    if anonymous:
        entries = anonymous_entries(ranking, run.definition.seed, aliases)
    else:
        entries = named_entries(ranking.standings)

    def seat(order: int, record: GameRecord) -> list[Seat]:
        # The table of an earlier arena may have valued a forfeit in another way.
        is_valued = record.outcome.faults and ranking.is_current
        return seats_of(record, entries, counted_scores(run, objective, order) if is_valued else {})

    filmed = {page.name: page.frames for page in earlier.replays} if earlier else {}
    ties = ranking.bracket and TieGames(run, ranking.bracket)
    wanted = chain(ties.wanted() if ties else (), notable_in_turn(entries, notable.bots))
    replays = choose_replays(rules, run.game, seat, wanted, anonymous, filmed, notes)
    compared = [bot for bot, entry in entries.items() if not entry.ban][:MAX_COMPARED]
    # Within one deal number, the order in which ratings move is that of the names.
    stops = notable.number_ends if anonymous else range(1, ranking.games + 1)
    has_history = ranking.quota is None and ranking.is_current and not ties

    def listed(game: Notable) -> ListedGame:
        sides = sides_of(seat(game.order, run.game(game.order)))
        (own,) = (it for it in sides if it.bot is entries[game.bot])
        path = replays[game.id].path if game.id in replays else None
        rivals = [it for it in sides if it is not own]
        return ListedGame(own, rivals, path, None if anonymous else game.id)

    return Report(
        overview=Overview(
            title=rules.game.title,
            own_title=ranking.title,
            players=ranking.players,
            in_teams=ranking.in_teams,
            games=ranking.games,
            missing=ranking.missing,
            missing_is_a_bound=ranking.missing_is_a_bound,
            decisions=ranking.decisions,
            seconds=ranking.seconds,
            clock=rules.clock,
            options=run.definition.options,
            sandbox=ranking.sandbox,
            commitment=None if anonymous else ranking.commitment,
            by_score=ranking.by_score,
            words=ranking.words,
            is_open_phase=ranking.is_open_phase,
            openings=run.definition.openings,
            adjudication=rules.adjudication.in_words,
            score_heading=score_heading(ranking),
            seat_names=_seat_names(rules),
            format_notes=order_notes(ranking),
            notes=figure_notes(ranking),
            warnings=[it.text(lambda bot: entries[bot].name) for it in ranking.warnings],
            changes=[it.text(lambda bot: entries[bot].name) for it in changes_of(run)],
            anonymous=anonymous,
            withheld=notable.withheld,
        ),
        ranking=list(entries.values()),
        compared=[entries[bot] for bot in compared],
        history=ranking_history(run, objective, compared, stops) if has_history else None,
        head_to_head=[[_meeting(ranking, bot, rival) for rival in compared] for bot in compared],
        seats=ranking.seats,
        bots=[
            BotPage(
                bot=entry,
                opponents=_opponents(ranking, bot, entries),
                moves_by_time=_moves_by_time(move_times[bot]),
                losses=[listed(game) for game in notable.bots[bot].losses],
                faults=[listed(game) for game in notable.bots[bot].faults],
            )
            for bot, entry in entries.items()
        ],
        replays=list(replays.values()),
        bracket=ties.shown(entries, replays) if ties else None,
        game=rules.game,
    )


def _seat_names(rules: Rules) -> list[str]:
    names = rules.game.seat_names(rules.players, rules.options) or ()
    return [
        " and ".join(name for seat, name in enumerate(names) if rules.team_of[seat] == team)
        for team in range(rules.table_size)
    ]


def _meeting(ranking: Ranking, bot: str, rival: str) -> Meeting | None:
    if (share := ranking.head_to_head[bot].get(rival)) is None:
        return None
    own = ranking.scores_against.get(bot, {}).get(rival)
    return Meeting(share, (own, ranking.scores_against[rival][bot]) if own else None)


def _opponents(
    ranking: Ranking, bot: str, entries: Mapping[str, RankingEntry]
) -> list[tuple[RankingEntry, Meeting]]:
    """The nearest in rank."""
    meetings = ((entry, _meeting(ranking, bot, rival)) for rival, entry in entries.items())
    met = [(entry, meeting) for entry, meeting in meetings if meeting]
    met.sort(key=lambda it: abs(it[0].rank - entries[bot].rank))
    return sorted(met[:MAX_COMPARED], key=lambda it: it[0].rank)


def _moves_by_time(times: Mapping[float, int]) -> list[int]:
    counts = [0] * (len(TIME_BOUNDS_MS) + 1)
    for seconds, moves in times.items():
        counts[bisect_right(TIME_BOUNDS_MS, 1000 * seconds)] += moves
    return counts
