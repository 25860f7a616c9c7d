"""The organiser's page, and the forms with which they give commands."""

from collections.abc import Mapping
from functools import partial
from zoneinfo import ZoneInfo

from fastapi import APIRouter, HTTPException, Request, Response

from arena.contest.deadline import read_deadline
from arena.contest.organising.organiser import STILL_NAMED, Organiser
from arena.contest.organising.questions import Question
from arena.contest.organising.queue import commands_of
from arena.contest.people.overview import FILTERS, entrant_rows, matches
from arena.contest.people.registration import MOST_PLACES, Invitation, Registration
from arena.contest.status import read_status
from arena.contest.web.access import AnOrganiser, form_on
from arena.contest.web.services import Served, Services
from arena.contest.web.uploads import Fields
from arena.model.errors import InputError

_PAGE = "organiser.html"
_COMMANDS_SHOWN = 50
_INVITED = "Save this code now. Whoever has it can register, and then run code on your server:"

router = APIRouter()


class UnconfirmedError(HTTPException):
    def __init__(self, question: Question) -> None:
        super().__init__(409, f"that must be confirmed first. {' '.join(question.consequences)}")
        self.question = question


@router.get("/organiser.html")
def page(
    request: Request, _: AnOrganiser, services: Served, show: str = "everyone", name: str = ""
) -> Response:
    if show not in FILTERS:
        raise HTTPException(400, f"the filter must be one of: {', '.join(FILTERS)}")
    contest_db = services.contest.db
    rows = entrant_rows(contest_db, services.standing["rows"], services.supervisor.copies())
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


@router.post("/commands", dependencies=form_on(_PAGE))
def command(request: Request, user: AnOrganiser, fields: Fields, services: Served) -> Response:
    organiser = Organiser(services.contest.db, user.name, partial(_confirm, fields))
    try:
        if fields["action"] == "invite":
            invitation = Invitation(_count(fields, "places"), _count(fields, "per_hour"))
            return services.done(request, _PAGE, _INVITED, organiser.invite(invitation) or "")
        return services.done(request, _PAGE, _give(organiser, fields, services))
    except InputError as error:
        raise HTTPException(
            400, error.describe({"deadline": "the deadline", "per_hour": "an hour"})
        ) from error


def _confirm(fields: Mapping[str, str], question: Question) -> dict[str, str]:
    """An answer holds only for the very words that were shown."""
    if fields["sure"] != question.digest:
        raise UnconfirmedError(question)
    return {old: fields[f"reason{at}"] for at, old in enumerate(question.reasons)}


def _give(organiser: Organiser, fields: Mapping[str, str], services: Services) -> str:
    """Returns what was done."""
    entrant = fields["entrant"].strip()
    match action := fields["action"]:
        case "withdraw":
            organiser.withdraw(entrant)
            return f"{entrant} is withdrawn."
        case "disqualify":
            organiser.disqualify(entrant, fields["reason"])
            return f"{entrant} is disqualified."
        case "undo":
            organiser.undo(entrant)
            return f"{entrant} is back in."
        case "deadline" | "now" | "never":
            typed = fields["time"] if action == "deadline" else action
            organiser.move_deadline(typed, _zone(fields["zone"]))
            return read_deadline(services.contest.db).in_words
        case "pause" | "resume":
            organiser.pause(action == "pause")
            return "Play is paused." if action == "pause" else "Play goes on."
        case "erase":
            organiser.erase(entrant, fields["team"].strip() or None)
            return STILL_NAMED
        case "season":
            return (
                f"Season {organiser.new_season(services.contest.settings.origin.file)} has begun."
            )
        case "close":
            organiser.invite(None)
            return "Registration is closed."
    raise InputError("there is no such command")


def _zone(name: str) -> ZoneInfo:
    try:
        return ZoneInfo(name or "UTC")
    except (KeyError, ValueError, OSError):
        raise InputError(f"the server does not know the time zone '{name}'") from None


def _count(fields: Mapping[str, str], key: str) -> int:
    if fields[key] not in map(str, range(1, MOST_PLACES + 1)):
        raise InputError(f"expected a number from 1 to {MOST_PLACES:,}", about=key)
    return int(fields[key])
