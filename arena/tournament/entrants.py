"""The bots that a tournament file names: found, named and fingerprinted."""

import json
from collections.abc import Callable, Collection, Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any, NamedTuple

from arena.config.tournament_keys import MAX_BOTS, BotEntry
from arena.games.registry import builtin_bots
from arena.model.errors import InputError, suggestion
from arena.model.listener import Listener
from arena.model.names import MANIFEST_NAME, folded
from arena.model.params import bot_variables, params_json
from arena.model.settings import Access
from arena.model.text import counted, one_line
from arena.runtime.builtin import builtin_hash, builtin_program
from arena.runtime.spec import Program, Remote
from arena.sources.bot_files import open_source, source_name
from arena.sources.bundle import Bundle, digest_of, hashes_of
from arena.sources.entrant import Broken, Entrant, OfAnotherGame
from arena.sources.in_place import CODE_SUFFIXES, InPlace
from arena.sources.manifest import read_command
from arena.sources.naming import locate_source
from arena.store.records import Course, Fingerprint
from arena.tournament.roles import enter_by_role, name_in_role, table_roles
from arena.tournament.settings import Settings
from arena.tournament.submissions import SubmissionReader, too_many_bots
from arena.tournament.unread_params import check_params_are_read

_WITHDRAWN = Broken("it is withdrawn")


class Field(NamedTuple):
    entrants: list[Entrant]
    course: Course


Finder = Callable[[Settings, Collection[Path], Path, Listener], Field]
"""It has the arguments of `find_field`."""


def find_entrants(
    settings: Settings, secrets: Collection[Path], scratch: Path, listener: Listener
) -> list[Entrant]:
    """Finds the bots for a run that keeps no students, so only a roster makes a class of them."""
    settings = replace(settings, plain_folder=settings.plain_folder or not settings.roster)
    return find_field(settings, secrets, scratch, listener).entrants


def find_field(
    settings: Settings,
    secrets: Collection[Path],
    scratch: Path,
    listener: Listener,
    *,
    any_game: bool = False,
) -> Field:
    """Raises InputError for the organiser's mistakes, never for a submission's.

    With `any_game`, a bot that does not play this game is no mistake, and its source says so.
    """
    if len(settings.bots) > MAX_BOTS:
        raise too_many_bots(settings, "bots", len(settings.bots))
    submissions = SubmissionReader(settings, scratch, listener)
    finder = _Finder(settings, secrets, scratch, listener)
    entrants: dict[str, Entrant] = {}
    for at, entry in enumerate(settings.bots):
        entrant = finder.listed(at, entry)
        if isinstance(entrant.source, OfAnotherGame) and not any_game:
            key = "path" if entry.path else "builtin"
            raise settings.origin.error(("bots", at, key), entrant.source.reason)
        check_params_are_read(settings, at, entrant)
        if folded(entrant.name) in entrants:
            cause = f"duplicate name '{entrant.name}'; give each bot its own"
            raise settings.origin.error(("bots", at, "name"), cause)
        if settings.sandbox == "required" and (obstacle := _why_unconfined(entry)):
            raise settings.origin.error(("bots", at), f"'{entrant.name}' {obstacle}")
        if entry.address and settings.rules.teams:
            cause = "cannot fill a team, as each seat needs a process of its own"
            raise settings.origin.error(("bots", at, "address"), cause)
        entrants[folded(entrant.name)] = entrant
    course = submissions.enter(list(entrants.values()), finder.submitted)
    if course.system and table_roles(settings):
        raise settings.origin.error(("submissions",), "a class cannot be ranked by role")
    found = enter_by_role(settings, [*entrants.values(), *submissions.entrants])
    # Whatever has become of a withdrawn bot's files, it stays in the run as it was.
    by_name = {it.name: it for it in found} | {
        it.name: Entrant(it.name, _WITHDRAWN, it.fingerprint, it.author, it.baseline)
        for it in settings.withdrawn
    }
    return Field(list(by_name.values()), course)


def _withdrawn_name(settings: Settings, entry: BotEntry) -> str | None:
    """Tells the entry of a withdrawn bot without its files, which may be gone."""
    name = entry.name or (entry.path and source_name(settings.origin.beside(entry.path)))
    withdrawn = {it.name for it in settings.withdrawn}
    roles = map(folded, entry.roles or table_roles(settings)) if withdrawn else ()
    in_roles = {name_in_role(name or "", role) for role in roles}
    return name if name in withdrawn or (in_roles and in_roles <= withdrawn) else None


def _why_unconfined(entry: BotEntry) -> str | None:
    if entry.address:
        return "is at an address, so it cannot run in the sandbox, which is required"
    if entry.has_network and entry.network is None:
        return "listens on TCP, and the sandbox is required; add network = false, or true"
    return None


def check_seats_are_filled(settings: Settings, entrants: Sequence[Entrant]) -> None:
    rules, has = settings.rules, f"has {counted(len(entrants), 'bot')}"
    if len(entrants) >= rules.table_size:
        return
    if rules.teams:
        cause = f"{has}, fewer than the {rules.table_size} teams at a table"
    else:
        cause = f"{has}, fewer than the {rules.players} seats at a table (players)"
        if rules.game.seat_teams(rules.players, rules.options):
            cause += "; with teams = true, one bot fills all the seats of a team"
    raise settings.origin.error(("bots",), cause)


class _Finder:
    def __init__(
        self, settings: Settings, secrets: Collection[Path], scratch: Path, listener: Listener
    ) -> None:
        self._settings = settings
        self._listener = listener
        self._secrets = tuple(secrets)
        self._scratch = scratch
        entries = list(enumerate(settings.bots))
        self._in_place = {
            at: self._locate(at, it)
            for at, it in entries
            if it.command is not None and not _withdrawn_name(settings, it)
        }
        self._bot_paths = {
            settings.origin.beside(it.path).resolve() for _, it in entries if it.path
        }
        self._bot_paths |= {it for bot in self._in_place.values() for it in bot.own_paths()}

    def _locate(self, at: int, entry: BotEntry) -> InPlace:
        folder = self._settings.origin.beside(entry.dir or ".")
        if not folder.is_dir():
            raise self._settings.origin.error(("bots", at, "dir"), f"no such folder: {folder}")
        command = read_command(self._settings.origin, ("bots", at, "command"), entry.command or ())
        return InPlace(command, folder.resolve())

    def listed(self, at: int, entry: BotEntry) -> Entrant:
        if name := _withdrawn_name(self._settings, entry):
            return Entrant(name, _WITHDRAWN, Fingerprint({}))
        env = bot_variables(entry.env, entry.params)
        if entry.builtin is not None:
            entrant = self._builtin(entry.builtin, env)
        elif entry.path is not None:
            entrant = self._from_path(at, entry.path)
        elif entry.address is not None:
            entrant = Entrant("", Remote(entry.address), Fingerprint({"address": entry.address}))
        else:
            bot, transport = self._in_place[at], entry.transport or "unix"
            try:
                program, files = bot.resolve(self._secrets, self._bot_paths, env, transport)
            except InputError as error:
                raise self._settings.origin.error(("bots", at, "dir"), str(error)) from error
            way = {"tcp": True} if transport == "tcp" else {"transport": transport}
            start = {"command": list(bot.command), **(way if transport != "unix" else {})}
            entrant = Entrant("", program, _fingerprint(hashes_of(files), **start))
        entrant = self._with_access(at, entrant, entry.access)
        params = json.loads(params_json(entry.params))  # as the bot gets them: sorted by key
        own = {"env": entry.env, "params": params, "version": entry.version}
        keys = entrant.fingerprint.entry | own | {"clock": entry.clock.given}
        return replace(
            entrant,
            name=entry.name or entrant.name,
            baseline=entry.baseline,
            author=one_line(entry.author or entrant.author, 200),
            fingerprint=replace(entrant.fingerprint, entry={k: v for k, v in keys.items() if v}),
        )

    def _with_access(self, at: int, entrant: Entrant, access: Access) -> Entrant:
        source = entrant.source
        if isinstance(source, Broken):
            return entrant
        transport = source.manifest.transport if isinstance(source, Bundle) else source.transport
        if access.in_flight and transport not in ("unix", "tcp"):
            cause = f"needs a bot that speaks gRPC, as one on {transport} takes one turn at a time"
            raise self._settings.origin.error(("bots", at, "in_flight"), cause)
        if isinstance(source, Remote):
            source = replace(source, access=replace(access, network=True))
        elif isinstance(source, Program):
            source = replace(source, access=access)
        return replace(entrant, source=source, access=access)

    def _builtin(self, typed: str, env: dict[str, str]) -> Entrant:
        scripts, name = builtin_bots(self._settings.rules.game), folded(typed)
        if name not in scripts:
            cause = f"unknown built-in bot '{typed}'; {suggestion(typed, scripts)}"
            if len(scripts) == 1:
                cause = (
                    f"{self._settings.rules.game_id} has no built-in bot '{typed}', only 'random'"
                )
            return Entrant(name, OfAnotherGame(cause), Fingerprint({}))
        script = scripts[name]
        program = builtin_program(self._settings.rules.game_id, script, self._secrets, env)
        return Entrant(
            name, program, _fingerprint({script.name: builtin_hash(script)}, builtin=name)
        )

    def _from_path(self, at: int, typed: str) -> Entrant:
        try:
            found = locate_source(
                typed, self._scratch, self._listener, self._settings.origin.beside
            )
            bundle = self._open(found.path, typed)
        except InputError as error:
            raise self._settings.origin.error(("bots", at, "path"), str(error)) from error
        if bundle.doubt:
            self._listener.warn(f"{typed}: {bundle.doubt}")
        return self._bundled(found.bot_name(bundle.manifest), bundle, typed)

    def submitted(self, name: str, path: Path, shown: str) -> Entrant:
        return self._bundled(name, self._open(path, shown), shown)

    def _open(self, path: Path, shown: str) -> Bundle:
        # A script in a bot's own folder is its own, even if it is also entered by itself.
        shared = self._settings.origin.lies_in(path.resolve())
        rivals = {it for it in self._bot_paths if shared or it.is_dir()}
        return open_source(path, shown, self._scratch, {*self._secrets, *rivals})

    def _bundled(self, name: str, bundle: Bundle, shown: str) -> Entrant:
        game_id = self._settings.rules.game_id
        if not bundle.manifest.plays(game_id):
            games = one_line(", ".join(bundle.manifest.games), 200)
            cause = f"{shown}: its {MANIFEST_NAME} lists {games}, not {game_id}"
            return Entrant(name, OfAnotherGame(one_line(cause, 500)), Fingerprint({}))
        # Beside the tournament file lie notes and results, which change and are not the bot.
        shared = self._settings.origin.lies_in(bundle.folder)
        files = {
            _storable(it): digest
            for it, digest in bundle.hashes.items()
            if not shared or Path(it).suffix in CODE_SUFFIXES or it == MANIFEST_NAME
        }
        fingerprint = Fingerprint({}, files, bundle.digest, closed=not shared)
        return Entrant(name, bundle, fingerprint, bundle.manifest.author)


def _fingerprint(hashes: dict[str, str], **entry: Any) -> Fingerprint:
    hashes = {_storable(name): digest for name, digest in hashes.items()}
    return Fingerprint(entry, hashes, digest_of(hashes))


def _storable(name: str) -> str:
    return name.encode(errors="backslashreplace").decode()
