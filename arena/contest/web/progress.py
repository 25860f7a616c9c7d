"""The pages on which an entrant sees whether the bot is improving, and practises."""

from fastapi import APIRouter, HTTPException, Request, Response
from fastapi.responses import HTMLResponse

from arena.contest.deadline import read_deadline
from arena.contest.organising.queue import commands_of
from arena.contest.people.users import User
from arena.contest.practice.requests import PracticeQueue, most_deals
from arena.contest.status import read_status
from arena.contest.submissions.history import progress_of
from arena.contest.web.access import AnEntrant, Member, Number, OwnSubmission, form_on, read_in_turn
from arena.contest.web.services import Served, Services
from arena.contest.web.uploads import Fields

_ALL = 100_000

router = APIRouter()


@router.get("/progress.html")
async def progress(
    request: Request, member: Member, services: Served, entrant: str | None = None
) -> Response:
    if not member.may_see(entrant := entrant or member.entrant):
        raise HTTPException(404, "you have no such bot")
    return await read_in_turn(services, member, lambda: _page(request, services, member, entrant))


def _page(request: Request, services: Services, user: User, entrant: str) -> Response:
    contest = services.contest
    players = contest.settings.rules.table_size
    queue, limit = PracticeQueue(contest.db), contest.options.practice_games
    left = queue.games_left(entrant, limit)
    allowed = min(most_deals(players), left // players)
    return services.page(
        request,
        "progress.html",
        entrant=entrant,
        may_act=not (user.is_organiser or read_deadline(contest.db).passed),
        submissions=services.submissions.latest(entrant, _ALL),
        progress=progress_of(contest.db, entrant),
        practice=queue.latest(entrant),
        rivals=[it for it in _rivals(services) if it != entrant],
        paused=read_status(contest.db).paused,
        games_left=left,
        game_counts=[players * deals for deals in range(1, allowed + 1)],
        daily_limit=limit,
        **services.standing,
    )


def _rivals(services: Services) -> list[str]:
    erased = {it.detail for it in commands_of(services.contest.db) if it.action == "erase"}
    rows = services.standing["rows"]
    return [name for name, row in rows.items() if row["status"] == "ok" and name not in erased]


@router.post("/submissions/{number}/put-back", dependencies=form_on("submissions/{number}.html"))
def put_back(
    request: Request, user: AnEntrant, submission: OwnSubmission, services: Served
) -> Response:
    copy = services.submissions.put_back(submission, user.name, services.contest.upload_limits)
    services.supervisor.checker.called.set()
    text = f"Version {submission.version} is queued again, as version {copy.version}."
    return services.done(request, f"submissions/{copy.id}.html", text)


@router.post("/practice", dependencies=form_on("progress.html"))
def ask_for_practice(
    request: Request, user: AnEntrant, fields: Fields, services: Served
) -> Response:
    contest, rows = services.contest, services.standing["rows"]
    players = contest.settings.rules.table_size
    counts = [str(players * deals) for deals in range(1, most_deals(players) + 1)]
    if fields["games"] not in counts:
        raise HTTPException(400, f"the number of games must be one of {', '.join(counts)}")
    if user.entrant not in rows:
        raise HTTPException(409, "you need a bot on the board first")
    if fields["rival"] not in _rivals(services):
        raise HTTPException(400, "the rival must be a bot on the board that is not disqualified")
    limit = contest.options.practice_games
    PracticeQueue(contest.db).ask(user.entrant, fields["rival"], int(fields["games"]), limit)
    return services.done(request, "progress.html", "Your practice games are queued.")


@router.get("/practice/{number}.html")
def practice_replay(number: Number, member: Member, services: Served) -> Response:
    found = PracticeQueue(services.contest.db).replay(number)
    if found is None or not member.may_see(found[0]):
        raise HTTPException(404, "you have no such practice game")
    return HTMLResponse(found[1])
