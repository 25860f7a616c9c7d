"""The sums behind a ranking, from which games can be taken out again, and the figures they give."""

from collections import Counter
from collections.abc import Mapping, Set
from itertools import permutations

from arena.formats import format_of
from arena.model.results import Table
from arena.objectives.objective import Objective, Value
from arena.results.records import Figures, Records, median_and_slowest_ms
from arena.results.scores import ScoreCount, corrected
from arena.stats.means import Mean
from arena.stats.ratings import Results, cautious_rating, converged_skills
from arena.stats.shares import Pair, ShareCount
from arena.store.deals import Deal
from arena.store.reader import Run
from arena.store.rows import GameSummary


class Totals:
    """Wherever `times` is -1, what was added with the same arguments is taken back."""

    def __init__(self, seats: int) -> None:
        self.games = self.decisions = self.repeats = self.substituted = 0
        self.records = Records()
        self.results = Results()
        self.seats = [ShareCount() for _ in range(seats)]
        self.repeating: Counter[Pair] = Counter()
        self.scores: dict[str, ScoreCount] = {}
        self._against: dict[Pair, ScoreCount] = {}
        self._by_table: dict[Table, dict[str, Value]] = {}
        """These two are kept only where scores decide."""

    def add_game(self, game: GameSummary, banned: Set[str], times: int = 1) -> None:
        self.games += times
        self.decisions += times * game.decisions
        self.records.add(game, times)
        if len(rated := game.places_without(banned)) >= 2:
            self.results.add(rated, times)
            if game.absent or (game.forfeited and not game.is_cut_short):
                self.substituted += times

    def add_deal(
        self, deal: Deal, copies: int, banned: Set[str], objective: Objective, times: int = 1
    ) -> None:
        """A deal stands for so many `copies` of itself, and for none if it repeats another."""
        if not copies:
            self.repeats += times * len(deal)
            self.repeating.update(dict.fromkeys(permutations(deal[0].bots, 2), times))
            return
        for seat, count in enumerate(self.seats):
            wins = sum(1 / it.places.count(1) for it in deal if it.places[seat] == 1)
            count.add_deal(copies * wins, copies * len(deal), times)
        scores = objective.scores
        values = scores.values(deal, banned)
        for bot, value in values.items():
            if bot not in self.scores:
                self.scores[bot] = ScoreCount(bot, scores)
            self.scores[bot].add(value, copies, times)
        if objective.ranks_by_score and values:
            self._add_by_rivals(values, copies, scores, times)

    def _add_by_rivals(
        self, values: Mapping[str, Value], copies: int, scores: Objective, times: int
    ) -> None:
        for pair in permutations(values, 2):
            if pair not in self._against:
                self._against[pair] = ScoreCount(pair[0], scores)
            self._against[pair].add(values[pair[0]], copies, times)
        sums = self._by_table.setdefault(table := tuple(sorted(values)), {})
        for bot, value in values.items():
            sums[bot] = sums.get(bot, Value(0, 0)).plus(value, times * copies)
        if not sums[table[0]].games:
            del self._by_table[table]

    def figures(
        self, run: Run, objective: Objective, move_times: Mapping[str, Mapping[float, int]]
    ) -> tuple[dict[str, Figures], bool]:
        """Returns each bot's figures, and whether the scores are corrected for their rivals.

        The objective must have learned every deal.
        """
        parameters, seats = run.definition.trueskill, run.definition.table_size
        skills, games = converged_skills(self.results, run.bots, parameters), self._rated_games(run)
        means, is_corrected = self.mean_scores(run, objective)
        figures = {}
        for bot, (mu, sigma) in skills.items():
            median, slowest = median_and_slowest_ms(move_times[bot])
            figures[bot] = Figures(
                **vars(self.records.of(bot)),
                **vars(means[bot]) if bot in means else {},
                score_adjusted=bot in means and (is_corrected or not self.scores[bot].is_plain),
                rating=cautious_rating(mu, games[bot], seats, parameters),
                mu=mu,
                sigma=sigma,
                median_ms=median,
                slowest_ms=slowest,
            )
        return figures, is_corrected

    def mean_scores(self, run: Run, objective: Objective) -> tuple[dict[str, Mean], bool]:
        """Returns the score of each bot that has one, and whether they are corrected."""
        plain = {bot: it.mean(objective.scores) for bot, it in self.scores.items() if it.games}
        corrections = self._corrections(run, objective)
        return corrected(plain, corrections), bool(corrections)

    def means_by_rival(self, objective: Objective) -> dict[str, dict[str, Mean]]:
        means: dict[str, dict[str, Mean]] = {}
        for (bot, rival), count in self._against.items():
            if count.games:
                means.setdefault(bot, {})[rival] = count.mean(objective.scores)
        return means

    def _rated_games(self, run: Run) -> Counter[str]:
        """On a ladder, all who have had their quota count that many, so that age lifts nobody."""
        games = self.results.games()
        # A bot that has left still counts here, or its leaving would move every rating.
        if (quota := run.quota_among(len(run.bots) - len(run.banned))) is not None:
            for bot in run.bots:
                games[bot] = min(games[bot], quota) if bot in run.state.provisional else quota
        if most := format_of(run).most_rated_games():
            games = Counter({bot: min(count, most) for bot, count in games.items()})
        return games

    def _corrections(self, run: Run, objective: Objective) -> dict[str, float]:
        """Without ranks, a correction would let one entrant's games change another's grade."""
        if not (format_of(run).ranks_bots and objective.ranks_by_score):
            return {}
        from arena.stats.corrections import TableResult, rival_corrections  # NumPy loads slowly.

        def result_of(values: Mapping[str, Value]) -> TableResult:
            means = {bot: objective.total(bot, it) / it.games for bot, it in values.items()}
            return TableResult(max(it.games for it in values.values()), means)

        tables = map(result_of, self._by_table.values())
        return rival_corrections(tables, run.roles_of(run.bots))
