"""All that was done to a run besides playing it, in words for whoever doubts its result."""

from collections.abc import Iterator

from arena.model.text import counted
from arena.results.warnings import RunWarning
from arena.store.reader import Run
from arena.store.records import Change

_PUT_OUT = {
    "build": "was disqualified, as it could not be read or built",
    "faults": "was disqualified for its faults",
    "organiser": "was disqualified by the organiser",
    "withdrawal": "was withdrawn",
}


def changes_of(run: Run) -> list[RunWarning]:
    """The versions, bans and retired games are read apart, so losing the record hides nothing."""
    recorded = run.changes()
    told = (it for it in recorded if it.after or it.kind not in ("entered", "settings"))
    return [*_unrecorded(run, recorded), *map(_in_words, told), *_other_games(run, recorded)]


def _in_words(change: Change) -> RunWarning:
    games = f"{counted(change.games, 'game')}, of which it had won {change.wins:,}"
    match change.kind:
        case "entered":
            what = "{0} was entered late."
        case "replaced":
            what = "{{0}} was replaced, version {} by {}.".format(*change.versions)
            what += f" That set aside {games}." if change.games else " It had played no game."
        case "out":
            what = f"{{0}} {_PUT_OUT[change.detail]}."
            what += f" That took it out of the rating of {games}." if change.games else ""
        case "back":
            what = "{0} was let back in."
            what += f" It is rated again in {games}." if change.games else ""
        case "settings":
            what = change.detail.replace("{", "{{").replace("}", "}}") + "."
    when = f"{change.when[:10]} {change.when[11:16]} UTC, after {counted(change.after, 'game')}"
    return RunWarning(change.kind, f"{when}: {what}", (change.bot,) if change.bot else ())


def _unrecorded(run: Run, recorded: list[Change]) -> Iterator[RunWarning]:
    """A run of an earlier arena kept no record."""
    steps = {(it.bot, it.versions[1]): it for it in recorded if it.kind in ("entered", "replaced")}
    put_out = {it.bot for it in recorded if it.kind == "out"}
    for name, bot in run.bots.items():
        version = bot.version
        while (step := steps.pop((name, version), None)) and step.kind == "replaced":
            version = step.versions[0]
        if version > 1 and not step:
            yield RunWarning("replaced", f"Undated: {{0}} came to its version {version}.", (name,))
        if bot.ban and name not in put_out:
            yield RunWarning("out", f"Undated: {{0}} {_PUT_OUT[bot.ban.by]}.", (name,))


def _other_games(run: Run, recorded: list[Change]) -> Iterator[RunWarning]:
    explained = sum(it.games for it in recorded if it.kind == "replaced")
    if (others := run.last_order - run.game_count - explained) > 0:
        yield RunWarning(
            "set aside",
            f"Set aside without a dated replacement: {counted(others, 'game')}. That happens to "
            "a deal in which the rules broke, and to the games that a bot missed or had begun.",
        )
