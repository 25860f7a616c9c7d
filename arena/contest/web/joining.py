"""The forms with which people register, and with which a team manages its members and tokens."""

from fastapi import APIRouter, HTTPException, Request, Response

from arena.contest.people.registration import Registration
from arena.contest.web.access import AnEntrant, Member, Visitor, form_on, start_session
from arena.contest.web.services import Served
from arena.contest.web.uploads import Fields
from arena.model.names import same_name

_HOME = "submissions.html"
_SAVE_IT = "Save this token now, as you need it to sign in and to submit:"

router = APIRouter()


@router.get("/join.html")
def form(request: Request, visitor: Visitor, services: Served) -> Response:
    invitation = Registration(services.contest.db).invitation()
    return services.page(request, "join.html", invitation=invitation, user=visitor)


@router.post("/join", dependencies=form_on("join.html"))
def join(request: Request, fields: Fields, visitor: Visitor, services: Served) -> Response:
    if visitor:
        raise HTTPException(409, f"you are signed in as {visitor.name}; sign out first")
    name, token = Registration(services.contest.db).register(fields["code"], fields["name"])
    response = services.done(request, _HOME, f"{name} is registered. {_SAVE_IT}", token)
    start_session(request, services, response, token)
    return response


@router.post("/token", dependencies=form_on(_HOME))
def renew_own_token(request: Request, user: Member, services: Served) -> Response:
    token = services.users.renew(user.name, user.team)
    response = services.done(request, _HOME, f"Your old token works no more. {_SAVE_IT}", token)
    start_session(request, services, response, token)
    return response


@router.post("/members", dependencies=form_on(_HOME))
def manage_members(request: Request, fields: Fields, user: AnEntrant, services: Served) -> Response:
    """No member can touch the team's own token, so nobody can lock its founder out."""
    action, name, team = fields["action"] or "add", fields["name"], user.entrant
    if action == "add":
        name, token = Registration(services.contest.db).add_member(team, name)
        return services.done(request, _HOME, f"{name} is a member. Pass this token on now:", token)
    if same_name(name, user.name):
        raise HTTPException(400, "another member of your team must do that")
    if action == "renew":
        text = f"The old token of {name} works no more. Pass this one on now:"
        return services.done(request, _HOME, text, services.users.renew(name, team))
    if action == "remove":
        services.users.remove_member(name, team)
        return services.done(request, _HOME, f"{name} is no longer a member.")
    raise HTTPException(400, "there is no such command")
