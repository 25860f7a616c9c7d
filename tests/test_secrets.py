"""Secrets are planted wherever people keep them, and sought in all that arena gives out."""

import gzip
import io
import zipfile
from base64 import b64encode

import pytest

from arena.contest.db import ContestDb
from tests.builds.index import LOGIN, PASSWORD, Index, use_index
from tests.contest.server import Server, move_deadline, zipped
from tests.listeners import listening
from tests.support import LONG_SEED, builtin, needs_sandbox, wait_for

IN_ENV, IN_DOTENV, OF_PROXY = "made-up-api-key", "made-up-dotenv-key", "made-up-proxy-word"
OF_THE_HOST = [PASSWORD, OF_PROXY]
OF_THE_HOST += [b64encode(f"me:{it}".encode()).decode() for it in OF_THE_HOST]
SECRETS = [IN_ENV, f"{IN_ENV}-changed", IN_DOTENV, LONG_SEED, *OF_THE_HOST]

CHATTER = """
import os, pathlib
print("my variables:", dict(os.environ), flush=True)
for name in {files!r}:
    if os.path.isfile(name):
        print(pathlib.Path(name).read_bytes()[:50_000], flush=True)
"""
CARELESS = """
    turn.note(os.environ["KEY"])
    asked.append(turn)
    if len(asked) == 5:
        raise ValueError(f"the key {os.environ['KEY']} is refused")
"""
REJECTED = {"bot.py": "", "requirements.txt": "tiny===${PIP_INDEX_URL}${HTTPS_PROXY}"}
PRIVATE_PAGES = ["organiser.html", "progress.html", "practice/1.html", "submissions.html"]
PRIVATE_PAGES += ["submissions/1.html", "submissions/2.html", "api/v1/me", "api/v1/ranking"]
PRIVATE_PAGES += [f"api/v1/submissions{it}" for it in ("", "/1", "/2", "/1/log", "/1/source")]


def unpacked(content):
    """Yields some bytes, and those of all the archives within them."""
    yield content
    if content.startswith(b"\x1f\x8b"):
        yield from unpacked(gzip.decompress(content))
    elif content.startswith(b"PK\x03\x04"):
        with zipfile.ZipFile(io.BytesIO(content)) as archive:
            for name in archive.namelist():
                yield from unpacked(archive.read(name))


def leaks_in(things, secrets=SECRETS):
    return {
        (place, secret)
        for place, content in things.items()
        for part in unpacked(content)
        for secret in secrets
        if secret.encode() in part
    }


def files_in(*folders):
    paths = (path for folder in folders for path in folder.rglob("*") if path.is_file())
    return {str(path): path.read_bytes() for path in paths}


def test_the_search_finds_a_secret_inside_archives():
    assert leaks_in({"it": gzip.compress(zipped({".env": IN_DOTENV}))}) == {("it", IN_DOTENV)}


class Organiser:
    """Gives commands in a folder full of secrets, and keeps all that they print."""

    def __init__(self, desk):
        self.desk = desk
        self.said = {}
        desk.write(".env", f"KEY={IN_DOTENV}")
        files = [str(desk.path / it) for it in ("t.toml", ".env", "run/run.sqlite")]
        self.chatter = CHATTER.format(files=[*files, ".env"])

    def arena(self, *arguments, code=0):
        result = self.desk.arena(*arguments, code=code)
        self.said[f"{len(self.said)}: {arguments}"] = (result.stdout + result.stderr).encode()
        return result.stdout + result.stderr

    def read(self, *arguments):
        self.said[f"{len(self.said)}: {arguments}"] = self.desk.read(*arguments).encode()

    def house_bot(self, key=IN_ENV):
        before = f"asked = []{CHATTER.format(files=[])}"
        return self.desk.bot("house", CARELESS, before) | {"env": {"KEY": key}}

    def entrant(self, folder):
        """It prints what it can find, as it is built and as it plays, and it needs a package."""
        self.desk.bot(folder, before=f"import tiny{self.chatter}")
        self.desk.write(f"{folder}/requirements.txt", "tiny")
        self.desk.write(f"{folder}/look.py", self.chatter)
        self.desk.write(f"{folder}/bot.toml", 'build = "python look.py"\ncommand = "python bot.py"')

    def publish(self, run, bots):
        """Reads a run in every way, and writes its files under `out`."""
        out = self.desk.path / "out" / run
        for kind in ("table", "json", "csv", "markdown"):
            self.read("ranking", run, "--format", kind)
        self.read("export", run, "--steps", "--views")
        self.read("replay", run, "1")
        self.read("verify", run)
        for bot in bots:
            self.read("logs", run, bot)
        self.read("feedback", run, "--out", str(out / "feedback"))


@pytest.fixture
def organiser(desk):
    with listening(Index(LOGIN)) as index, listening(lambda request: (502, b"")) as proxy:
        proxies = dict.fromkeys(["HTTP_PROXY", "HTTPS_PROXY"], f"http://me:{OF_PROXY}@{proxy}")
        use_index(desk, f"http://me:{PASSWORD}@{index}", **proxies, NO_PROXY="127.0.0.1")
        yield Organiser(desk)


def grade_a_class(desk, organiser):
    organiser.entrant("in/ada")
    desk.bot("in/bob")
    desk.write("in/bob/requirements.txt", REJECTED["requirements.txt"])
    desk.bot("in/cyd")
    desk.write("in/cyd/look.py", f"{organiser.chatter}\nraise SystemExit(1)")
    desk.write("in/cyd/bot.toml", 'build = "python look.py"\ncommand = "python bot.py"')
    desk.write("class.csv", "Name\nada\nbob\ncyd\n")
    keys = {"submissions": "in", "roster": "class.csv", "disqualify": {"min_faults": 99}}
    keys |= {"grading": {"thresholds": [{"baseline": "house", "share": 0.5, "points": 1}]}}
    play = ("tournament", "t.toml", "--out", "class")

    desk.file([organiser.house_bot() | {"baseline": True}], **keys)
    organiser.arena(*play, "--dry-run")
    organiser.arena(*play)
    organiser.arena("grade", "t.toml", "--run", "class", "--out", "out/graded")
    organiser.publish("class", ["ada", "bob", "cyd", "house"])
    desk.file([organiser.house_bot(f"{IN_ENV}-changed") | {"baseline": True}], **keys)
    assert "env.KEY" in organiser.arena(*play, code=2)

    assert "my variables" in (desk.path / "out/graded/feedback/ada/log.txt").read_text()
    assert "my variables" in (desk.path / "out/graded/feedback/cyd/log.txt").read_text()
    assert "the key $KEY is refused" in desk.read("export", "class")
    assert {it for _, it in leaks_in(files_in(desk.path / "class"))} == {IN_ENV, LONG_SEED}


def host_a_contest(desk, organiser):
    """Returns every page and download, as the public, an entrant and the organiser get them."""
    organiser.entrant("mine")
    desk.write("mine/.env", f"KEY={IN_DOTENV}")
    keys = {"seed": LONG_SEED, "disqualify": {"min_faults": 99}}
    with Server(desk, [organiser.house_bot(), builtin("random")], **keys) as server:
        desk.env["ARENA_TOKEN"] = server.start().token("Ada")
        organiser.arena("submit", "mine", "--server", server.url)
        server.reaches(server.send("Bo", zipped(REJECTED)), "rejected")
        server.settled(Ada=1)
        server.form("practice", "Ada", rival="house", games=2)
        wait_for(lambda: "practice/1.html" in server.get("progress.html", "Ada").text)
        move_deadline(ContestDb(server.folder), "now")
        server.board_where(lambda it: it["phase"] == "finished")
        pages = {path: it.content for path, it in server.crawl().items()}
        for path in PRIVATE_PAGES:
            answers = {who: server.get(path, who) for who in ("Ada", "Bo", "organiser")}
            assert any(it.is_success for it in answers.values()), path
            pages |= {f"{path} for {who}": it.content for who, it in answers.items()}
    assert b"my variables" in pages["api/v1/submissions/1/log for Ada"]
    organiser.publish("run/final", ["Ada", "house"])
    organiser.read("report", "run/final", "--out", str(desk.path / "out/report"), "--notes")
    return pages | {"the server's log": server.log.encode()}


@pytest.mark.slow
@needs_sandbox
def test_no_secret_gets_out_of_a_class_or_a_contest(desk, organiser):
    grade_a_class(desk, organiser)
    pages = host_a_contest(desk, organiser)
    assert leaks_in(organiser.said | pages | files_in(desk.path / "out")) == set()

    kept = files_in(desk.path / "cache", desk.path / "run")
    assert leaks_in(kept, [*OF_THE_HOST, IN_DOTENV]) == set()
    for run in ("class", "run/final"):
        copy = desk.path / "public" / run
        desk.read("reveal", run, "--out", str(copy))
        assert "Verified" in desk.read("verify", copy)
        found = {secret for _, secret in leaks_in(files_in(copy))}
        assert found == ({LONG_SEED} if run == "class" else set())
