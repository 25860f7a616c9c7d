"""The reasons to doubt a ranking, which go with it wherever it is shown."""

from collections import defaultdict
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from graphlib import CycleError, TopologicalSorter
from itertools import combinations, groupby
from statistics import NormalDist, fmean

from arena.formats import format_of
from arena.model.names import CONTEST_DB_NAME, FINAL_NAME, MANIFEST_NAME, STORE_NAME
from arena.model.text import counted, listed
from arena.results.aggregate import Aggregate, Line, bans_in
from arena.stats.means import outscores
from arena.store.reader import Run
from arena.store.records import Fingerprint

OPEN_PHASE, COPIES = "open phase", "copies"
NOTABLE_LAG_SECONDS = 1
_NOTABLE_LAG_SHARE = 0.01
_MOST_GROUPS = 10
_MOST_DEALS = 5
_SETTINGS = ("env", "params", "clock", "role")


@dataclass(frozen=True)
class RunWarning:
    """The bots stand apart from the wording, so that an anonymous report can rename them."""

    kind: str
    wording: str
    """It may hold {0}, {1} and so on for single bots, and {all} for the list of them."""
    bots: tuple[str, ...] = ()

    def text(self, shown: Callable[[str], str] = str) -> str:
        names = list(map(shown, self.bots))
        return self.wording.format(*names, all=names and listed(sorted(set(names))))


def warnings_for(run: Run, aggregate: Aggregate) -> list[RunWarning]:
    finders = [_open_phase, _amended, _too_few, _left_out, _repeats, _unsettled, _scores, _circle]
    finders += [_time_odds, _copies, _machine]
    return [warning for find in finders for warning in find(run, aggregate)]


def _open_phase(run: Run, aggregate: Aggregate) -> Iterator[RunWarning]:
    if (run.state.budget or (run.folder / CONTEST_DB_NAME).exists()) and (
        run.folder / FINAL_NAME / STORE_NAME
    ).exists():
        final = f"{run.folder.resolve().name}/{FINAL_NAME}".replace("{", "{{").replace("}", "}}")
        wording = f"this is the open phase of a contest. Its result is the final, the run {final}."
        yield RunWarning(OPEN_PHASE, wording)


def _amended(run: Run, aggregate: Aggregate) -> Iterator[RunWarning]:
    if (first := aggregate.first) is None:
        return
    then, changed = bans_in(first.basis), "this result has changed since it was complete."
    for status in ("disqualified", "withdrawn"):
        if out := tuple(it for it in run.banned - then if run.bots[it].status == status):
            yield RunWarning("amended", f"{changed} {status.title()} since: {{all}}.", out)
    if back := tuple(then - run.banned):
        yield RunWarning("amended", f"{changed} Let back in since: {{all}}.", back)


def _too_few(run: Run, aggregate: Aggregate) -> Iterator[RunWarning]:
    if any(it.is_unbuilt for it in run.bots.values()) and not aggregate.games + aggregate.missing:
        yield RunWarning(
            "too few", "no game was played, as too few bots were built to fill a table."
        )


def _left_out(run: Run, aggregate: Aggregate) -> Iterator[RunWarning]:
    """The rules' own error may hold a card or a path, so it is not repeated."""
    if not (deals := run.left_out()):
        return
    bots: list[str] = []

    def placeholder(bot: str) -> str:
        bots.append(bot)
        return f"{{{len(bots) - 1}}}"

    named = [
        f"deal {it.number} of {listed(list(map(placeholder, it.table)))}"
        + (f", after a move of {placeholder(it.mover)}" if it.mover else "")
        for it in deals[:_MOST_DEALS]
    ]
    named += [f"and {len(deals) - _MOST_DEALS:,} more"] * (len(deals) > _MOST_DEALS)
    wording = f"the rules broke in {counted(len(deals), 'deal')}, left out for that: "
    yield RunWarning("left out", f"{wording}{'; '.join(named)}.", tuple(bots))


def _repeats(run: Run, aggregate: Aggregate) -> Iterator[RunWarning]:
    if aggregate.repeats:
        openings = run.definition.openings
        advice = "Raise opening_moves" if openings.moves else "Set opening_moves above 0"
        yield RunWarning(
            "repeats",
            f"only {aggregate.distinct_games:,} of the {aggregate.games:,} games differ. "
            "The game draws no chance, and {all} play alike from the same start. Repeats add no "
            f"certainty. {'Add rows to openings' if openings.book else advice} to vary the games.",
            tuple(aggregate.repeating),
        )


def _unsettled(run: Run, aggregate: Aggregate) -> Iterator[RunWarning]:
    is_over = len(run.bots) - len(run.banned) >= 2 and not aggregate.missing
    if is_over and (doubt := format_of(run).doubt(settled=aggregate.settled)):
        advice = "" if aggregate.repeats else " Raise deals to go on."
        yield RunWarning("unsettled", doubt + advice)


def _compared(run: Run, aggregate: Aggregate) -> list[Line]:
    """Returns the bots whose mean scores can be set side by side."""
    unequal = {*run.baselines, *run.state.provisional}
    return [
        it
        for it in aggregate.lines
        if it.score.mean_score is not None and it.dropped_after is None and it.bot not in unequal
    ]


def _scores(run: Run, aggregate: Aggregate) -> Iterator[RunWarning]:
    lines, shares = _compared(run, aggregate), aggregate.head_to_head
    roles = run.roles_of(run.bots)
    if run.definition.objective == "score" or aggregate.bracket:
        return
    merit = {it.bot: fmean(share.share for share in shares[it.bot].values()) for it in lines}
    lines.sort(key=lambda it: (roles.get(it.bot, ""), -merit[it.bot]))
    peers = (group for _, group in groupby(lines, lambda it: roles.get(it.bot)))
    for upper, lower in (pair for group in peers for pair in combinations(group, 2)):
        above, below = upper.score.mean_score or 0, lower.score.mean_score or 0
        is_exact = upper.bot in aggregate.repeating and lower.bot in aggregate.repeating
        is_claimed = upper.rank_high < lower.rank_low
        is_clear = is_exact or is_claimed or outscores(lower.score.mean, upper.score.mean)
        if merit[upper.bot] > merit[lower.bot] + 1e-9 and above < below and is_clear:
            yield RunWarning(
                "scores",
                f"{{0}} does better than {{1}} by place, but has the lower mean score, {above:.4g} "
                f'against {below:.4g}. If the size of a win matters, set objective = "score".',
                (upper.bot, lower.bot),
            )
            return


def _circle(run: Run, aggregate: Aggregate) -> Iterator[RunWarning]:
    """A large field has many ways to make a circle by luck, so each win must be surer there."""
    usual, needed = (NormalDist().inv_cdf(min(0.025, 0.25 / it)) for it in (1, len(run.bots) or 1))
    beaten = {
        bot: [
            rival
            for rival, it in shares.items()
            if it.share - 0.5 > (it.share - it.low) * needed / usual
            or (it.share > 0.5 and rival in aggregate.repeating.get(bot, ()))
        ]
        for bot, shares in aggregate.head_to_head.items()
    }
    try:
        TopologicalSorter(beaten if format_of(run).ranks_bots else {}).prepare()
    except CycleError as error:
        circle = tuple(reversed(error.args[1]))
        wins = ", ".join(f"{{{at}}} beats {{{at + 1}}}" for at in range(len(circle) - 1))
        yield RunWarning(
            "circle", f"{wins}. They form a circle, so their order depends on the field.", circle
        )


def _time_odds(run: Run, aggregate: Aggregate) -> Iterator[RunWarning]:
    usual = run.definition.clock.in_words
    for bot, clock in run.own_clocks(sorted(run.bots)).items():
        if (own := clock.in_words) != usual:
            yield RunWarning(
                "odds", f"{{0}} has a clock of its own: {own}. The others have {usual}.", (bot,)
            )


def identical_sources(run: Run) -> list[list[str]]:
    groups = defaultdict(list)
    for name, bot in sorted(run.bots.items()):
        if bot.fingerprint.digest and "builtin" not in bot.fingerprint.entry:
            groups[content_of(bot.fingerprint)].append(name)
    return [it for it in groups.values() if len(it) > 1 and not {*run.baselines} >= {*it}]


def _copies(run: Run, aggregate: Aggregate) -> Iterator[RunWarning]:
    copies = identical_sources(run)
    for names in copies[:_MOST_GROUPS]:
        yield RunWarning(COPIES, "{all} have identical sources.", tuple(names))
    if rest := tuple(name for names in copies[_MOST_GROUPS:] for name in names):
        yield RunWarning(COPIES, "each of {all} also has the sources of another bot.", rest)


def content_of(fingerprint: Fingerprint) -> str:
    """Names of files and the manifest are left out, as a copy is the first thing to be renamed."""
    files, entry = fingerprint.files, fingerprint.entry
    hashes = sorted(files[name] for name in files if name.lower() != MANIFEST_NAME)
    command = [files.get(word, word) for word in entry.get("command", ())]
    return ascii((hashes or fingerprint.digest, command, *map(entry.get, _SETTINGS)))


def _machine(run: Run, aggregate: Aggregate) -> Iterator[RunWarning]:
    if voids := run.void_count:
        wording = f"the harness failed in {counted(voids, 'game')}, which had to be begun again."
        yield RunWarning("voids", wording)
    lag = run.lag_seconds
    slowest = max((it.score.median_ms or 0 for it in aggregate.lines), default=0)
    if lag > max(NOTABLE_LAG_SECONDS, _NOTABLE_LAG_SHARE * run.seconds):
        cause = f"bots waited {lag:,.0f} s for a core"
    elif run.was_crowded and slowest > run.definition.clock.move_ms / 4:
        cause = "it had more workers than cores"
    else:
        return
    effect = "No bot was charged for that, but one that thinks by the clock was weaker."
    yield RunWarning("overload", f"the machine was overloaded: {cause}. {effect}")
