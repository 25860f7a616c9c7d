"""Only the command line knows how its flags are spelled."""

import ast
import re

import pytest
from click.testing import CliRunner

from arena import InputError, run_tournament
from arena.cli.main import arena
from tests.support import JOKERS, ROOT, builtin


def flags_of(command):
    own = {flag for param in command.params for flag in param.opts if flag.startswith("--")}
    return own.union(*map(flags_of, getattr(command, "commands", {}).values()))


def messages_in(path):
    """Its texts, without docstrings and without single words, which go to other programs."""
    nodes = list(ast.walk(ast.parse(path.read_text(encoding="utf-8"))))
    docstrings = {node.value for node in nodes if isinstance(node, ast.Expr)}
    texts = (it.value for it in nodes if isinstance(it, ast.Constant) and it not in docstrings)
    return [text for text in texts if isinstance(text, str) and " " in text]


def test_no_message_of_a_lower_layer_names_a_flag():
    flags = flags_of(arena)
    named = [
        (path.name, word)
        for path in (ROOT / "arena").rglob("*.py")
        if path.parent.name != "cli"
        for text in messages_in(path)
        for word in re.findall(r"--[\w-]+", text)
        if word in flags
    ]
    assert ("--fresh" in flags, named) == (True, [])


def test_an_error_names_a_flag_to_a_person_and_an_argument_to_a_program(desk):
    bots = [builtin("random"), builtin("greedy")]
    desk.file(bots)
    assert "error: --replace: " in desk.refused("tournament", "t.toml", "--replace", "nobody")
    with pytest.raises(InputError, match=r"^replace: "):
        run_tournament({"game": JOKERS, "bots": bots}, replace="nobody")


def test_a_hint_is_given_only_for_a_flag_that_the_command_has(desk):
    desk.write("run/run.sqlite", "")
    desk.file([], sandbox="off")
    assert "--out names another" in desk.refused("serve", "t.toml", "--out", "run")
    assert "--out" not in desk.refused("token", "issue", "run", "Ada")


def test_the_help_lists_every_command_once():
    listed = re.findall(r"(?m)^  ([a-z][a-z-]*)  ", CliRunner().invoke(arena, ["-h"]).output)
    assert sorted(listed) == sorted(arena.commands)
