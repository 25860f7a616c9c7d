"""Fitting a tournament file to a run: a new one, or one that it may resume or extend."""

import os
from collections.abc import Collection, Iterator, Mapping, Sequence
from dataclasses import asdict, is_dataclass, replace
from typing import Any

import msgspec

from arena.formats import build_format, format_of
from arena.model.errors import InputError, suggestion
from arena.model.listener import Listener
from arena.model.names import same_name
from arena.model.text import counted, listed
from arena.sources.entrant import Broken, Entrant
from arena.store.reader import Run
from arena.store.records import Course, Definition, Fingerprint
from arena.store.rows import to_json
from arena.store.writer import RunWriter
from arena.system.log import LogListener
from arena.tournament.plan import define, stored_bot
from arena.tournament.roles import name_in_role
from arena.tournament.settings import Settings

_FIXED = ["game", "rules_version", "players", "options", "clock", "limits", "disqualify"]
_FIXED += ["shared_deals", "teams", "roles", "adjudication", "retries"]
_MAY_GROW = ("log_kb", "notes_mb", "note_bytes", "outage_seconds")
"""The limits that no game depends on."""
STARTING_OVER = {"fresh": "starts over", "out": "names another folder"}


def names_to_replace(typed: Collection[str], entrants: Sequence[Entrant]) -> set[str]:
    """The name of a bot that plays several roles stands for all of them."""
    found = set()
    for word in typed:
        names = {
            it.name
            for it in entrants
            if same_name(it.name, word)
            or (it.fingerprint.role and same_name(it.name, name_in_role(word, it.fingerprint.role)))
        }
        if not names:
            advice = suggestion(word, [it.name for it in entrants])
            raise InputError(f"the file has no bot '{word}'; {advice}", about="replace")
        found |= names
    return found


def follow_course(
    run: Run, entrants: Sequence[Entrant], course: Course, listener: Listener
) -> tuple[list[Entrant], set[str]]:
    """Returns the entrants, and those whose new files a newer download is expected to bring.

    A student who is gone from the download stays in the run, and is back in with their files.
    """
    if not (course.system and run.course.system):
        return list(entrants), set()
    owners = {it.bot: it for it in course.submissions if it.bot}
    changed = _changes(run, [it for it in entrants if it.name in owners], ())
    for name, how in changed.items():
        listener.note(f"{listed([it.name for it in owners[name].students])} ({name}): {how}")
    present = {it.name for it in entrants}
    gone = [
        Entrant(it.name, Broken("it is no longer among the submissions"), it.fingerprint, it.author)
        for it in run.bots.values()
        if it.name not in present and not it.baseline
    ]
    return [*entrants, *gone], set(changed)


def resume(
    run: RunWriter,
    settings: Settings,
    wanted: Definition,
    entrants: Sequence[Entrant],
    replacing: Collection[str],
    listener: Listener,
) -> None:
    """Raises InputError with every difference, unless the file only adds deals, bots or fixes."""
    changed = _changes(run, entrants, replacing)
    unasked = {name: changed[name] for name in changed if name not in replacing}
    _check_fit(run, settings, wanted, entrants, (), unasked, "Undo that to go on")
    grows = wanted.deals > run.definition.deals or len(entrants) > len(run.bots)
    grows |= wanted.ties != run.definition.ties
    if run.state.closed and (grows or changed):
        raise closed_error(run)
    for name in sorted(set(replacing) & run.bots.keys() - changed.keys()):
        if run.bots[name].status == "withdrawn":
            raise InputError(f"{name} is withdrawn; undo that first", about="replace")
        listener.note(f"{name} has not changed, so there is nothing to replace")
    _extend(run, wanted, entrants, changed, listener)


def resume_contest(
    run: RunWriter, settings: Settings, entrants: Sequence[Entrant], uploaded: Collection[str]
) -> None:
    """Works as `resume`, but the run also holds uploaded bots, and any change is a new version."""
    wanted = define(settings, entrants, LogListener())
    advice = "Undo that to go on, or start a new season with `arena contest season`"
    _check_fit(run, settings, wanted, entrants, uploaded, {}, advice)
    if not run.state.closed:
        _extend(run, wanted, entrants, _changes(run, entrants, ()), LogListener())


def _check_fit(
    run: RunWriter,
    settings: Settings,
    wanted: Definition,
    entrants: Sequence[Entrant],
    uploaded: Collection[str],
    changed: Mapping[str, str],
    way_on: str,
) -> None:
    """Once the seed is revealed, even the way of ranking stays as it was."""
    gone = sorted(run.bots.keys() - {*uploaded, *(entrant.name for entrant in entrants)})
    advice = "`arena withdraw` takes it out of the run"
    differences = [
        *_setting_differences(run.definition, wanted),
        *_entry_differences(run, entrants),
    ]
    differences += _ranking_differences(run.definition, wanted) if run.state.closed else ()
    differences += [f"the bot '{name}' is gone from the file; {advice}" for name in gone]
    differences += [f"the bot '{name}' has changed: {how}" for name, how in changed.items()]
    if differences:
        hints = {"replace": "takes a bot's new version"} if changed else {}
        raise InputError(
            f"{settings.origin.shown} differs from the run in {run.folder}:\n"
            + "".join(f"  {difference}\n" for difference in differences)
            + way_on,
            **hints | STARTING_OVER,
        )


def _extend(
    run: RunWriter,
    wanted: Definition,
    entrants: Sequence[Entrant],
    changed: Collection[str],
    listener: Listener,
) -> None:
    stored = run.definition
    _take_settings(run, wanted, listener)
    for entrant in entrants:
        if (old := run.bots.get(entrant.name)) is None:
            enter_version(run, entrant, entrant.version)
        elif entrant.name in changed:
            enter_version(run, entrant, max(entrant.version, old.version + 1))
            is_shared = wanted.shared_deals and not entrant.baseline
            deals = "the same" if is_shared and old.deal_set == run.deal_set else "new"
            listener.note(f"{entrant.name} is replaced, and plays its games again on {deals} deals")
        else:
            run.put_bot(replace(old, author=entrant.author))
    if wanted.design != stored.design and wanted.design and wanted.design.late:
        games = counted(format_of(run).schedule().game_count, "game")
        listener.note(f"All the tables so far stay. With the late entrants', the run has {games}")


def _take_settings(run: RunWriter, wanted: Definition, listener: Listener) -> None:
    stored = run.definition
    if differences := list(_ranking_differences(stored, wanted)):
        listener.note(f"The stored games are ranked afresh, as {' and '.join(differences)}")
    if differences or stored.format != wanted.format:
        run.rank_as(wanted)
    for difference in (*_growth(stored, wanted), *differences):
        run.record_change("settings", detail=difference)
    # Unless it holds the stored tables, a design was drawn for a new run, with another seed.
    design = stored.design if wanted.design and not wanted.design.late else wanted.design
    run.redefine(design=design, ties=wanted.ties, title=wanted.title, limits=wanted.limits)
    run.put_state(replace(run.state, deals=wanted.deals))


def _growth(stored: Definition, wanted: Definition) -> Iterator[str]:
    extra = [it.ties.extra_deals if it.ties else 0 for it in (stored, wanted)]
    yield from _value_differences("deals", stored.deals - extra[0], wanted.deals - extra[1])
    yield from _value_differences("extra_deals", *extra)
    yield from _value_differences("limits", _plain(stored.limits), _plain(wanted.limits))
    if stored.design and not wanted.design:
        yield "max_games now allows every table"
    if stored.ties and wanted.ties:
        seeding = stored.ties.seeding
        if wanted.ties.seeding[: len(seeding)] != seeding:
            yield "the ranking that seeds the knockout has changed, so its ties are drawn again"


def enter_version(run: RunWriter, entrant: Entrant, version: int) -> None:
    """The version inherits no game from an earlier one, and no ban but the organiser's."""
    new = stored_bot(entrant, version)
    if run.definition.shared_deals and not entrant.baseline:
        new = replace(new, deal_set=run.deal_set)
    if (old := run.bots.get(entrant.name)) and old.ban and old.ban.is_by_hand:
        new = replace(new, ban=old.ban)
    run.add_version(new)


def _changes(run: Run, entrants: Sequence[Entrant], expected: Collection[str]) -> dict[str, str]:
    def change(it: Entrant) -> str:
        stored = run.bots[it.name]
        difference = change_to(stored.fingerprint, it, it.name in expected)
        return difference or "it has a later version" * (it.version > stored.version)

    return {it.name: how for it in entrants if it.name in run.bots and (how := change(it))}


def closed_error(run: RunWriter) -> InputError:
    cause = "is closed to further games, as its seed has been revealed"
    return InputError(f"{run.folder}: {cause}", **STARTING_OVER)


def _plain(value: object) -> Any:
    # A stored value that lacks a later key has its default, which only `asdict` sees.
    if is_dataclass(value) and not isinstance(value, type):
        value = asdict(value)
    return msgspec.json.decode(to_json(value))


def _setting_differences(stored: Definition, wanted: Definition) -> Iterator[str]:
    raised = {it: max(getattr(each.limits, it) for each in (stored, wanted)) for it in _MAY_GROW}
    stored = replace(stored, limits=replace(stored.limits, **raised))
    for key in _FIXED:
        yield from _value_differences(key, *(_plain(getattr(it, key)) for it in (stored, wanted)))
    if stored.sandbox != "auto":  # That promised nothing, and the ranking says what held.
        yield from _value_differences("sandbox", stored.sandbox, wanted.sandbox)
    yield from _value_differences("opening_moves", stored.openings.moves, wanted.openings.moves)
    if stored.openings.book != wanted.openings.book:
        yield "openings has changed"
    if wanted.deals < stored.deals:
        yield f"deals was {stored.deals} and is now {wanted.deals}; a run can only grow"
    typed = [None if it.commitment else it.seed for it in (stored, wanted)]
    if typed[0] != typed[1]:
        yield "seed has changed"
    old, new = map(_tables_in_words, (stored, wanted))
    if old != new:
        advice = "; max_games can only grow along with deals" * ("balanced" in old + new)
        yield f"the schedule was {old} and is now {new}{advice}"


def _ranking_differences(stored: Definition, wanted: Definition) -> Iterator[str]:
    for key in ("objective", "top"):
        yield from _value_differences(key, getattr(stored, key), getattr(wanted, key))


def _tables_in_words(definition: Definition) -> str:
    """Leaves out the tables of late entrants, which only add to the others."""
    if not (definition.design and definition.design.shapes):
        return "a knockout" if definition.ties else "complete"
    first = replace(definition.design, late=(), added=())
    schedule = build_format(replace(definition, design=first), {}).schedule()
    return f"balanced, with {len(schedule.bots)} bots at {schedule.table_count:,} tables"


def _entry_differences(run: RunWriter, entrants: Sequence[Entrant]) -> Iterator[str]:
    for entrant in entrants:
        stored = run.bots.get(entrant.name)
        if stored and stored.baseline != entrant.baseline:
            yield f"'{entrant.name}' is {'now' if entrant.baseline else 'no longer'} a baseline"
        elif stored and stored.fingerprint.role != entrant.fingerprint.role:
            yield f"'{entrant.name}' has another role; enter it for that under a new name"
        elif entrant.baseline and run.bots and not run.baselines:
            yield f"the baseline '{entrant.name}' would turn the run into a gauntlet"


def _value_differences(key: str, old: Any, new: Any) -> Iterator[str]:
    if isinstance(old, dict) and isinstance(new, dict):
        for inner in sorted(old.keys() | new.keys()):
            yield from _value_differences(
                f"{key}.{inner}".lstrip("."), old.get(inner), new.get(inner)
            )
    elif repr(old) == repr(new):  # a bot can tell 1 from 1.0 and from true
        return
    elif key.startswith("env."):  # Its value may be a secret.
        yield f"{key} {'is new' if old is None else 'is gone' if new is None else 'has changed'}"
    else:
        was, now = ("unset" if it is None else to_json(it) for it in (old, new))
        yield f"{key} was {was} and is now {now}"


def change_to(old: Fingerprint, entrant: Entrant, expected: bool = False) -> str:
    """Says how a bot has changed. In a shared folder, a new file counts only if `expected`."""
    new = entrant.fingerprint
    found = list(_value_differences("", {"env": {}} | old.entry, {"env": {}} | new.entry))
    found += [
        f"{it} was edited"
        for it, digest in new.files.items()
        if old.files.get(it, digest) != digest
    ]
    closed = old.closed or new.closed
    if closed or expected:
        found += [f"{it} is new" for it in sorted(new.files.keys() - old.files.keys())]
    folder = getattr(entrant.source, "folder", None)
    found += [
        f"{it} is gone"
        for it in sorted(old.files.keys() - new.files.keys())
        if closed or not (folder and os.path.lexists(folder / it))  # else it is now a rival's
    ]
    return ", ".join(found[:3]) + (f" and {len(found) - 3} more" if len(found) > 3 else "")
