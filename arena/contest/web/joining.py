"""The pages on which people register, and add members to their team."""

from fastapi import APIRouter, Request, Response

from arena.contest.people.registration import Registration
from arena.contest.web.access import OWN_FORM, AnEntrant, start_session
from arena.contest.web.services import Served
from arena.contest.web.uploads import Fields

router = APIRouter()


@router.get("/join.html")
def form(request: Request, services: Served) -> Response:
    invitation = Registration(services.contest.db).invitation()
    return services.page(request, "join.html", invitation=invitation)


@router.post("/join", dependencies=OWN_FORM)
def join(request: Request, fields: Fields, services: Served) -> Response:
    token = Registration(services.contest.db).register(fields["code"], fields["name"])
    response = services.page(request, "token.html", name=fields["name"], token=token, is_own=True)
    if secret := services.users.sign_in(token):
        start_session(request, services, response, secret)
    return response


@router.post("/members", dependencies=OWN_FORM)
def add_member(request: Request, fields: Fields, user: AnEntrant, services: Served) -> Response:
    token = Registration(services.contest.db).add_member(user.entrant, fields["name"])
    return services.page(request, "token.html", name=fields["name"], token=token, is_own=False)
