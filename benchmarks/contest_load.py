"""A contest on loopback: entrants submit at once, while readers poll the board and games run."""

import argparse
import json
import random
import subprocess
import sys
import time
from collections.abc import Iterator, Mapping
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing, contextmanager
from http.client import HTTPConnection
from statistics import quantiles
from threading import Barrier, Event
from typing import Any
from urllib.parse import urlsplit

from arena.contest.db import ContestDb
from arena.contest.people.users import Users
from arena.store.reader import read_run
from benchmarks.false_timeouts import HONEST
from benchmarks.harness import ARENA, SDK_BOT, Tournament, first_legal, print_table, tournament

POLL_SECONDS = 1.0
"""A browser asks every 2.5 s, and gets no body while the page is unchanged."""
PAGES = ("/", "/api/v1/ranking")


@contextmanager
def serving(ready: Tournament) -> Iterator[str]:
    command = [*ARENA, "serve", str(ready.file), "--out", str(ready.run), "--port", "0"]
    with (
        ready.file.with_name("log").open("w+") as log,
        subprocess.Popen(command, stdout=subprocess.PIPE, stderr=log, text=True) as server,
    ):
        assert server.stdout
        if not (address := urlsplit(server.stdout.readline()).netloc):
            log.seek(0)
            sys.exit(log.read())
        try:
            yield address
        finally:
            server.terminate()


def ask(link: HTTPConnection, path: str, headers: Mapping[str, str], body: str = "") -> bytes:
    link.request("POST" if body else "GET", path, body or None, dict(headers))
    answer = link.getresponse()
    if answer.status >= 300:
        raise RuntimeError(f"{path}: {answer.status} {answer.read()!r}")
    return answer.read()


def ask_once(address: str, path: str, token: str = "", body: str = "") -> Any:
    with closing(HTTPConnection(address, timeout=60)) as link:
        return json.loads(ask(link, f"/api/v1/{path}", {"Authorization": f"Bearer {token}"}, body))


def read_board(address: str, page: str, done: Event) -> list[tuple[float, float]]:
    """When each request was due, and how long after that it was answered."""
    waits, due = [], time.monotonic() + random.uniform(0, POLL_SECONDS)
    with closing(HTTPConnection(address, timeout=60)) as link:
        while not done.wait(due - time.monotonic()):
            ask(link, page, {"Accept-Encoding": "gzip"})
            waits.append((due, time.monotonic() - due))
            due += POLL_SECONDS
    return waits


def submit(address: str, token: str, together: Barrier) -> float:
    together.wait()
    began = time.monotonic()
    ask_once(address, "submissions?filename=bot.py", token, first_legal())
    return time.monotonic() - began


def summary(name: str, seconds: list[float]) -> list[str]:
    cuts = quantiles(seconds, n=100, method="inclusive")
    figures = (cuts[49], cuts[94], max(seconds))
    return [name, f"{len(seconds):,}", *(f"{it * 1e3:,.0f} ms" for it in figures)]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--entrants", type=int, default=50)
    parser.add_argument("--readers", type=int, default=100)
    parser.add_argument("--minutes", type=float, default=10, help="the longest wait for verdicts")
    arguments = parser.parse_args()
    # These use 80% of their time, so that any time which the load takes from them shows.
    house = dict.fromkeys(("honest", "earnest"), SDK_BOT.format(HONEST))
    with tournament(house, game="good-joker-bad-joker", deals=10) as ready:
        users = Users(ContestDb.open(ready.run, create=True))
        tokens = users.issue(f"entrant{it}" for it in range(arguments.entrants))
        done, together = Event(), Barrier(len(tokens))
        with serving(ready) as address, ThreadPoolExecutor(arguments.readers + len(tokens)) as pool:
            try:
                readers = [
                    pool.submit(read_board, address, PAGES[it % 2], done)
                    for it in range(arguments.readers)
                ]
                time.sleep(3)
                began = time.monotonic()
                uploads = list(pool.map(lambda it: submit(address, it, together), tokens.values()))
                while (took := time.monotonic() - began) < 60 * arguments.minutes:
                    time.sleep(1)
                    board = ask_once(address, "ranking")["ranking"]
                    if tokens.keys() <= {row["bot"] for row in board}:
                        break
            finally:
                done.set()
            waits = [wait for reader in readers for wait in reader.result()]
            lists = [ask_once(address, "submissions", it)["submissions"] for it in tokens.values()]
        with read_run(ready.run) as run:
            games = [game.outcome for game in run.games()]
    playing = sum([it["state"] for it in own] == ["playing"] for own in lists)
    moves = [seconds for game in games for seat in game.move_times for seconds in seat]
    print(f"{playing} of {len(tokens)} submissions in play; {len(board)} bots after {took:.0f} s")
    print(
        f"{sum(len(game.faults) for game in games)} faults in {len(games):,} games and "
        f"{len(moves):,} decisions; the slowest took {max(moves) * 1e3:.0f} ms"
    )
    rush = [wait for due, wait in waits if 0 <= due - began <= max(1, *uploads)]
    print_table(
        ["Request", "Count", "Median", "95th percentile", "Slowest"],
        [
            summary("The board", [wait for _, wait in waits]),
            summary("The board, during the uploads", rush),
            summary("An upload, until it is on the disk", uploads),
        ],
    )


if __name__ == "__main__":
    main()
