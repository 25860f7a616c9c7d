import pytest

from arena.model.errors import InputError
from arena.sources.manifest import read_manifest

CLEAN = """name = "ボット"
version = 2
games = ["Bad Bunnies"]
build = "npm install && npm run 'the build'"
command = ["node", "my bot.js"]
[windows]
command = "node.exe bot.js"
transport = "TCP"
"""


def read(tmp_path, content, name="bot.toml"):
    (tmp_path / name).write_bytes(content if isinstance(content, bytes) else content.encode())
    return read_manifest(tmp_path, "mine")


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
@pytest.mark.parametrize("name", ["bot.toml", "Bot.TOML", "bot.toml.txt"])
def test_a_manifest_reads_alike_however_it_was_saved(tmp_path, encoding, name):
    manifest = read(tmp_path, CLEAN.replace("\n", "\r\n").encode(encoding), name)
    assert (manifest.name, manifest.version, manifest.games) == ("ボット", "2", ("bad-bunnies",))
    assert manifest.build == (("npm", "install"), ("npm", "run", "the build"))


def test_the_table_of_this_operating_system_overrides_its_keys_alone(tmp_path, monkeypatch):
    monkeypatch.setattr("arena.sources.manifest.platform_name", lambda: "macos")
    assert (read(tmp_path, CLEAN).command, read(tmp_path, CLEAN).transport) == (
        ("node", "my bot.js"),
        "unix",
    )
    monkeypatch.setattr("arena.sources.manifest.platform_name", lambda: "windows")
    manifest = read(tmp_path, CLEAN)
    assert (manifest.command, manifest.transport, len(manifest.build)) == (
        ("node.exe", "bot.js"),
        "tcp",
        2,
    )


@pytest.mark.parametrize("build", ['["a b", "c"]', '[["a", "b"], ["c"]]', '[["a", "b"], "c"]'])
def test_a_build_may_be_a_list_of_commands(tmp_path, build):
    assert read(tmp_path, f'command = "x"\nbuild = {build}').build == (("a", "b"), ("c",))


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ('name = "x"', "mine/bot.toml: command: is missing"),
        ('comand = "x"', "line 1: comand: unknown key; did you mean 'command'"),
        ("command = []", "command: is empty"),
        ('command = "a | b"', "runs without a shell"),
        ('command = "a \'b"', "cannot be split into words"),
        ('command = "a"\nname = "\\u001b[2J"', "line 2: name: holds a control character"),
        ('command = "a"\nbuild = 3', "build: expected text in quotes or a list"),
    ],
)
def test_a_bad_manifest_is_refused_with_its_key_and_cause(tmp_path, text, message):
    with pytest.raises(InputError) as error:
        read(tmp_path, text)
    assert message in str(error.value)
