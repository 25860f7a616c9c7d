"""The commands of the first walks, run as a reader would type them."""

import csv
import re
import shlex
import shutil
import socket

import httpx
import pytest

from benchmarks.provider import serving
from tests.games.plugins import environment_over_this_one
from tests.support import ROOT, needs_sandbox, wait_for

pytestmark = [pytest.mark.slow, needs_sandbox]


def steps_of(name):
    """Yields each block of commands or changes, with the text that leads up to it."""
    page = (ROOT / f"docs/{name}.md").read_text("utf-8")
    yield from re.findall(r"(?s)(.*?)```(\w+)\n(.*?)```", page)


class Terminal:
    """It keeps its folder and its variables from one block to the next."""

    def __init__(self, desk):
        self._desk = desk
        self._state = desk.write(".state", "")
        self.output = ""

    def follow(self, text, kind, block):
        if kind == "sh":
            self.type(block)
        elif kind == "diff":
            self._edit(self._desk.path / re.findall(r"`(\S+\.py)`", text)[-1], block)
        elif kind == "text":
            self._compare(block)

    def type(self, commands):
        python, state = shlex.quote(str(self._desk.python)), shlex.quote(str(self._state))
        script = f"""
            arena() {{ {python} -m arena "$@"; }}
            pip() {{ {python} -m pip "$@"; }}
            . {state}; cd "$PWD"\n{commands}\nexport -p > {state}
        """
        done = self._desk.shell(["bash", "-e", "-c", script])
        assert done.returncode == 0, commands + done.stdout + done.stderr
        self.output = done.stdout

    def _edit(self, path, diff):
        lines = diff.splitlines(keepends=True)
        old, new = ("".join(it[1:] for it in lines if it[0] != other) for other in "+-")
        source = path.read_text("utf-8")
        assert source.count(old) == 1
        path.write_text(source.replace(old, new), "utf-8")

    def _compare(self, sample):
        """A sample's figures differ from run to run, but its words must be there."""
        assert set(re.findall("[A-Za-z]+", sample)) <= set(re.findall("[A-Za-z]+", self.output))


def walk(desk, name, placed=str):
    terminal = Terminal(desk)
    for text, kind, block in steps_of(name):
        terminal.follow(text, kind, placed(block))
    return terminal.output


def test_an_author_makes_a_bot_and_improves_it(desk):
    # The walk's deals are secret ones. At this bot's real lead, they decide wrongly very rarely.
    assert walk(desk, "first-bot").startswith("better\n")
    assert (desk.path / "site/index.html").exists()


def test_a_teacher_grades_the_sample_class(desk):
    shutil.copytree(ROOT / "examples/class", desk.path / "examples/class")
    assert "Doe, C" in walk(desk, "first-class")
    with (desk.path / "my-class/graded/gradebook.csv").open(encoding="utf-8-sig") as gradebook:
        assert sum(row[0].startswith("Doe") for row in csv.reader(gradebook)) == 3
    assert (desk.path / "my-class/graded/feedback.zip").exists()


def test_a_game_maker_plays_a_game_and_changes_a_rule(desk):
    desk.python = environment_over_this_one(desk.path / ".venv")
    walk(desk, "first-game")
    assert desk.stored_games("runs/first") == desk.stored_games("runs/second") > 0


def test_a_researcher_ranks_two_models(desk):
    with serving((0, 0.02)) as provider:
        walk(desk, "first-agents", lambda it: it.replace("http://127.0.0.1:8080/v1", provider.url))
    assert (desk.stored_games("runs/models"), provider.keys) == (12, {"Bearer your-own-key"})
    assert any("Let me think" in it.read_text() for it in desk.path.glob("site/replays/*.html"))


def test_an_organiser_holds_a_contest_to_its_end(desk):
    with socket.create_server(("127.0.0.1", 0)) as probe:
        port = probe.getsockname()[1]
    terminal, server = Terminal(desk), None

    def phase():
        try:
            return httpx.get(f"http://127.0.0.1:{port}/api/v1/contest").json()["phase"]
        except httpx.TransportError:
            return None

    try:
        for text, kind, block in steps_of("first-contest"):
            if block.startswith("arena serve"):
                server = desk.start(*shlex.split(block)[1:], "--port", port)
                wait_for(phase)
                continue
            if "runs/club/final" in block:
                wait_for(lambda: phase() == "finished", 120)
            terminal.follow(text, kind, block.replace(":8000", f":{port}"))
    finally:
        if server:
            server.terminate()
            server.communicate()
    assert re.search(r"(?s)Ada.* 40 .*", terminal.output)
    assert "greedy" in terminal.output
