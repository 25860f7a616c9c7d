"""The page on which an entrant reads a bot's faults and output, game by game."""

from fastapi import APIRouter, HTTPException, Request, Response

from arena.contest.submissions.output import games_of, output_in
from arena.contest.web.access import Member, read_in_turn
from arena.contest.web.services import Served, Services

router = APIRouter()


@router.get("/output.html")
async def output(
    request: Request, member: Member, services: Served, entrant: str | None = None, game: str = ""
) -> Response:
    if not member.may_see(entrant := entrant or member.entrant):
        raise HTTPException(404, "only its owner and the organiser can read a bot's output")
    return await read_in_turn(services, member, lambda: _page(request, services, entrant, game))


def _page(request: Request, services: Services, entrant: str, game: str) -> Response:
    with services.contest.current_run() as run:
        if (bot := run.bots.get(entrant)) is None:
            raise HTTPException(404, "only a bot that is on the board has output")
        if not game:
            own = (it for it in services.submissions.in_play() if it.entrant == entrant)
            return services.page(
                request,
                "output.html",
                bot=bot,
                game=game,
                games=games_of(run, bot),
                ban=bot.ban and services.contest.within_the_bot(bot.ban.reason),
                submission=next((it for it in own if it.version == bot.version), None),
            )
        if (text := output_in(run, bot, game)) is None:
            raise HTTPException(404, "the version on the board has no such game that is over")
    text = services.contest.within_the_bot(text)
    return services.page(request, "output.html", bot=bot, game=game, text=text)
