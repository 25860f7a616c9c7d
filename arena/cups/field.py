"""The bots of each event, out of a cup's one field."""

from collections.abc import Collection, Iterable, Mapping
from dataclasses import dataclass, field, replace
from pathlib import Path

from arena.cups.file import CupFile, Event
from arena.model.listener import Listener
from arena.sources.entrant import Broken, OfAnotherGame
from arena.store.records import Ban, StoredBot
from arena.tournament.entrants import Field, Finder, find_field
from arena.tournament.settings import Settings


@dataclass
class CupField:
    withdrawn: dict[str, StoredBot]
    unbuilt: dict[str, Ban] = field(default_factory=dict)
    """The bots whose builds have failed in an earlier event, and need not be tried again."""
    _absent: dict[str, tuple[int, str]] = field(default_factory=dict)
    """Each bot that sits out an event for its game, with its position and the cause."""
    _playing: set[str] = field(default_factory=set)

    def finder(self, event: Event, only: Mapping[str, int] | None = None) -> Finder:
        """`only` has the versions of those bots that are wanted."""

        def find(
            settings: Settings, secrets: Collection[Path], scratch: Path, listener: Listener
        ) -> Field:
            # A withdrawn bot's files may be gone, so it must be known where it sat out, too.
            own = {it.name: it for it in settings.withdrawn}
            settings = replace(settings, withdrawn=tuple((self.withdrawn | own).values()))
            found, course = find_field(settings, secrets, scratch, listener, any_game=True)
            entrants = []
            for at, it in enumerate(found):
                is_absent = at in event.sitting_out or it.name in self.withdrawn
                if isinstance(it.source, OfAnotherGame):
                    self._absent[it.name] = (at, it.source.reason)
                elif (it.name in own or not is_absent) and (only is None or it.name in only):
                    ban = self.unbuilt.get(it.name)
                    source = Broken(ban.reason, ban) if ban else it.source
                    entrants.append(
                        replace(it, source=source, version=only[it.name] if only else 1)
                    )
            self._playing |= (names := {it.name for it in entrants})
            handed_in = tuple(it for it in course.submissions if it.bot is None or it.bot in names)
            return Field(entrants, replace(course, submissions=handed_in))

        return find

    def check_all_play(self, file: CupFile, listener: Listener) -> None:
        """It follows the finding of every event's bots."""
        for name, (at, cause) in self._absent.items():
            if name in self._playing:
                continue
            if at < len(file.events[0].settings.bots):
                raise file.origin.error(("bots", at), f"plays in no event: {cause}")
            listener.warn(f"{name} plays in no event, so it is not entered: {cause}")


def withdrawn_from_all(fields: Iterable[Iterable[StoredBot]]) -> dict[str, StoredBot]:
    """Takes the stored bots of each event."""
    bots = [bot for bots in fields for bot in bots]
    staying = {it.name for it in bots if it.status != "withdrawn"}
    return {it.name: it for it in bots if it.name not in staying}
