"""The organiser's page, and the forms with which they give commands."""

from collections.abc import Mapping

from fastapi import APIRouter, HTTPException, Request, Response
from fastapi.responses import RedirectResponse

from arena.contest.deadline import read_deadline
from arena.contest.organising.organiser import Organiser
from arena.contest.organising.queue import commands_of
from arena.contest.people.overview import FILTERS, entrant_rows, matches
from arena.contest.people.registration import MOST_PLACES, Invitation, Registration
from arena.contest.status import read_status
from arena.contest.web.access import OWN_FORM, AnOrganiser
from arena.contest.web.services import Served, Services
from arena.contest.web.uploads import Fields
from arena.model.errors import InputError

_COMMANDS_SHOWN = 50

router = APIRouter()


@router.get("/organiser.html")
def page(
    request: Request, _: AnOrganiser, services: Served, show: str = "everyone", name: str = ""
) -> Response:
    if show not in FILTERS:
        raise HTTPException(400, f"the filter must be one of: {', '.join(FILTERS)}")
    contest_db, update = services.contest.db, services.supervisor.board.latest
    rows = entrant_rows(contest_db, services.standing["rows"], update.copies if update else ())
    return services.page(
        request,
        "organiser.html",
        health=services.health(),
        contest=read_status(contest_db),
        deadline=read_deadline(contest_db),
        invitation=Registration(contest_db).invitation(),
        entrants=rows,
        shown=[row for row in rows if matches(row, show, name)],
        filters=FILTERS,
        show=show,
        name=name,
        commands=commands_of(contest_db)[::-1][:_COMMANDS_SHOWN],
        **services.standing,
    )


@router.post("/commands", dependencies=OWN_FORM)
def command(request: Request, user: AnOrganiser, fields: Fields, services: Served) -> Response:
    try:
        code = _give(Organiser(services.contest.db, user.name), fields, services)
    except InputError as error:
        raise HTTPException(400, str(error)) from error
    if code:
        return services.page(request, "invitation.html", code=code)
    return RedirectResponse("organiser.html", 303)


def _give(organiser: Organiser, fields: Mapping[str, str], services: Services) -> str | None:
    """Returns a new invitation code, if the command has made one."""
    match action := fields["action"]:
        case "disqualify":
            organiser.disqualify(fields["entrant"], fields["reason"])
        case "undo":
            organiser.undo(fields["entrant"])
        case "deadline":
            organiser.move_deadline(fields["time"])
        case "pause" | "resume":
            organiser.pause(action == "pause")
        case "erase" if fields["sure"]:
            organiser.erase(fields["entrant"])
        case "season" if fields["sure"] == str(read_status(services.contest.db).season):
            organiser.new_season(services.contest.settings.origin.file)
        case "erase" | "season":
            raise InputError("tick the box first, on a page that is up to date")
        case "invite":
            return organiser.invite(
                Invitation(_count(fields, "places"), _count(fields, "per_hour"))
            )
        case "close":
            organiser.invite(None)
        case _:
            raise InputError("there is no such command")
    return None


def _count(fields: Mapping[str, str], key: str) -> int:
    if fields[key] not in map(str, range(1, MOST_PLACES + 1)):
        raise InputError(f"expected a number from 1 to {MOST_PLACES:,}", about=key)
    return int(fields[key])
