"""A real `arena serve` on loopback, and the parts of one for tests that need no process."""

import io
import re
import signal
import subprocess
import zipfile
from functools import cached_property
from urllib.parse import urljoin

import httpx

from arena.contest.db import ContestDb
from arena.contest.organising.organiser import Organiser
from arena.contest.people.users import Users
from arena.contest.submissions.limits import UploadLimits
from arena.contest.submissions.table import SubmissionTable
from tests.support import HAS_SANDBOX, builtin, by_bot, wait_for

SANDBOX = "auto" if HAS_SANDBOX else "off"
SAME_ORIGIN = {"Sec-Fetch-Site": "same-origin"}
LINK = r'(?<!for-owner" )(?:href|src)="(?!data:|https:)([^"#]+)'
HOUSE = [builtin("random")]
# Asking more often would take a core away from the server that is being waited for.
PAUSE = 0.1


def script(act="pass", before=""):
    return (
        f"import os, sys, time\nfrom arena.sdk import serve\n{before}\n"
        f"def act(turn):\n    {act}\n    return turn.legal[0]\nserve(act)\n"
    )


def zipped(files):
    packed = io.BytesIO()
    with zipfile.ZipFile(packed, "w") as archive:
        for name, text in files.items():
            archive.writestr(name, text)
    return packed.getvalue()


def built_by(code):
    """An archive whose build runs this Python code."""
    manifest = 'build = ["python", "build.py"]\ncommand = ["python", "bot.py"]'
    return zipped({"bot.toml": manifest, "build.py": code, "bot.py": script()})


def store(folder, entrant, content=b"print()", upload_limits=None):
    submissions = SubmissionTable(ContestDb.open(folder, create=True))
    return submissions.accept(entrant, ".py", io.BytesIO(content), upload_limits or UploadLimits())


class Server:
    def __init__(self, desk, bots=HOUSE, **keys):
        self.desk = desk
        self.folder = desk.path / "run"
        self.tokens = {}
        self.process = None
        self.rewrite(bots, **keys)

    @cached_property
    def users(self):
        """Opening the ledger migrates it, which a released server must not meet."""
        return Users(ContestDb.open(self.folder, create=True))

    def rewrite(self, bots, **keys):
        self.desk.file(bots, **{"seed": None, "sandbox": SANDBOX, **keys})

    def __enter__(self):
        return self

    def __exit__(self, *_):
        if self.process and self.process.poll() is None:
            self.stop()

    def start(self, *flags):
        command = ["-m", "arena", "serve", "t.toml", "--out", "run", "--port", "0"]
        with (self.desk.path / "server.log").open("ab") as log:
            self.process = subprocess.Popen(
                [self.desk.python, *command, *map(str, flags)],
                cwd=self.desk.path,
                env=self.desk.env,
                stdout=subprocess.PIPE,
                stderr=log,
                text=True,
            )
        with self.process.stdout:
            self.url = self.process.stdout.readline().strip()
        assert self.url.startswith("http://"), self.log
        wait_for(lambda: self.get("api/v1/ranking").is_success, pause=PAUSE)
        return self

    def stop(self, how=signal.SIGTERM):
        self.process.send_signal(how)
        code = self.process.wait(60)
        assert "Traceback" not in self.log
        return code

    @property
    def log(self):
        return (self.desk.path / "server.log").read_text(encoding="utf-8")

    def token(self, name):
        if name not in self.tokens:
            self.tokens |= self.users.issue([name], organiser=name == "organiser")
        return self.tokens[name]

    def ask(self, method, path, who=None, headers=(), **more):
        headers = dict(headers) | ({"Authorization": f"Bearer {self.token(who)}"} if who else {})
        return httpx.request(
            method,
            self.url + path,
            headers=headers,
            trust_env=False,
            verify=False,
            timeout=60,
            **more,
        )

    def get(self, path, who=None, **more):
        return self.ask("GET", path, who, **more)

    def post(self, who, content, name=None, **more):
        name = name or ("bot.py" if isinstance(content, str) else "bot.zip")
        return self.ask("POST", f"api/v1/submissions?filename={name}", who, content=content, **more)

    def form(self, path, who, **fields):
        return self.ask("POST", path, who, SAME_ORIGIN, data=fields)

    def crawl(self):
        """Every page that links lead to from the board, by path."""
        pages, waiting = {}, [""]
        while waiting:
            if (path := waiting.pop()) not in pages:
                pages[path] = answer = self.get(path)
                is_page = answer.headers["content-type"].startswith("text/html")
                for link in re.findall(LINK, answer.text) if is_page else ():
                    url = urljoin(self.url + path, link)
                    assert url.startswith(self.url), link
                    waiting.append(url.removeprefix(self.url))
        return pages

    def send(self, who, content, name=None):
        answer = self.post(who, content, name)
        assert answer.status_code == 202, answer.text
        return answer.json()["id"]

    def submission(self, number):
        return self.get(f"api/v1/submissions/{number}", "organiser").json()

    def reaches(self, number, *states):
        def reached():
            return (it := self.submission(number))["state"] in states and it

        return wait_for(reached, pause=PAUSE)

    def verdict(self, number):
        return self.reaches(number, "playing", "rejected", "replaced")

    def ranking(self):
        return self.get("api/v1/ranking").json()

    def board_where(self, condition):
        return wait_for(lambda: condition(it := self.ranking()) and it, pause=PAUSE)

    def settled(self, **versions):
        """The rows, once these versions are on the board and every game is played."""

        def is_settled(ranking):
            rows = by_bot(ranking)
            return (
                all(rows.get(name, {}).get("version") == it for name, it in versions.items())
                and not ranking["missing"]
                and not any(row["provisional"] and row["status"] == "ok" for row in rows.values())
            )

        return by_bot(self.board_where(is_settled))


def organiser_of(contest_db):
    return Organiser(contest_db, "a test", lambda question: question.reasons)


def move_deadline(contest_db, typed):
    organiser_of(contest_db).move_deadline(typed)
