"""Damaged files must end in a bot, a roster or a clear error. The seeds are fixed."""

import io
import tarfile
import zipfile
from collections import Counter
from random import Random

import pytest

from arena.builds.requirements import requirements_of
from arena.model.errors import InputError
from arena.model.listener import Listener
from arena.model.text import printable
from arena.sources.bot_files import open_source
from arena.sources.courses.class_list import read_class_list, read_roster
from arena.system.folders import remove_folder
from tests.courses import SYSTEMS, csv_text, make_class
from tests.sources.hostile import TAR_METHODS, ZIP_METHODS
from tests.support import slow_except

seeds = pytest.mark.parametrize("seed", slow_except(range(10), 0))
ROUNDS = 150

MANIFEST = b"""name = "mine"
author = "Team 7"
version = 2
games = ["bad-bunnies"]
transport = "unix"
build = [["make", "all"], "cc -o bot 'bot.c'"]
command = "python bot.py --depth 2"
[windows]
build = "make && make install"
"""
WORDS = [it.encode() for it in "\"'[]{}=,;|\\/#.-\n\r\t\0\x1b\u202e\ufeffé²"]
WORDS += [b"\xff", b"\xff" * 4, bytes(4), b"9" * 5000, b"x" * 300, b"[]", b'""', b"&&", b"sep="]
WORDS += [b"\\u0000", b"\\u001b", b"true", b"nan", b"1979-05-27", b"\n[linux]\n", b'sep="\n']
NAMES = ["bot.py", "bot.toml", "main.py", "requirements.txt", "pyproject.toml", "a", "b", "."]
NAMES += ["..", "", "a.zip", "pyvenv.cfg", "run.sqlite", "x" * 300, "\x1b[2J", "\udcff.py", "C:"]
NAMES += [".gitignore", "build", "t.toml", "\x1b.py"]


def damaged(rng, data):
    data = bytearray(data)
    for _ in range(rng.choice([0, 1, 1, 2, 6])):
        at, other = rng.randrange(len(data) + 1), rng.randrange(len(data) + 1)
        new = rng.choice([rng.randbytes(1), rng.choice(WORDS), data[other : other + 20], b""])
        data[at : at + rng.choice([0, len(new), len(new), 9])] = new
    return bytes(data)


def random_entries(rng):
    """Yields each entry's name, its content, and whether it is a link."""

    def path():
        return "/".join(rng.choices(NAMES, k=rng.choice([1, 1, 1, 2, 3])))

    yield rng.choice([("bot.toml", MANIFEST, False), ("a/bot.py", b"pass", False)])
    for _ in range(rng.randrange(4)):
        if rng.random() < 0.4:
            yield path(), path().encode(errors="replace"), True
        else:
            yield path(), damaged(rng, MANIFEST), False


def random_zip(rng):
    packed = io.BytesIO()
    with zipfile.ZipFile(packed, "w") as archive:
        for name, content, is_link in random_entries(rng):
            info = zipfile.ZipInfo(name.encode(errors="replace").decode() or "/")
            info.external_attr = (0o120777 if is_link else 0o644) << 16
            archive.writestr(info, content, rng.choice(list(ZIP_METHODS.values())))
    return packed.getvalue()


def random_tar(rng):
    packed, form = io.BytesIO(), rng.choice([tarfile.GNU_FORMAT, tarfile.PAX_FORMAT])
    with tarfile.open(fileobj=packed, mode="w", format=form) as archive:
        for name, content, is_link in random_entries(rng):
            info = tarfile.TarInfo(name)
            if is_link:
                info.type = rng.choice([tarfile.SYMTYPE, tarfile.SYMTYPE, tarfile.LNKTYPE])
                info.linkname = content.decode()
            else:
                info.size = len(content)
            archive.addfile(info, io.BytesIO(content))
    return rng.choice(list(TAR_METHODS.values()))(damaged(rng, packed.getvalue()[:4096]))


def assert_each_ends_well(read, shown):
    """Both endings must occur, or the damage is too light or too heavy to show anything."""
    endings = Counter()
    for _ in range(ROUNDS):
        try:
            read()
            endings["read"] += 1
        except InputError as error:
            message = str(error)
            assert shown in message and not message.endswith(": "), message
            endings["refused"] += 1
    assert len(endings) == 2, endings


def read_bot(source, scratch):
    remove_folder(scratch)
    scratch.mkdir()
    bundle = open_source(source, "the bot", scratch)
    bundle.copy_to(scratch / "copy")
    assert bundle.manifest.command[0]
    assert "\0" not in "".join(sum(bundle.manifest.build, bundle.manifest.command))
    try:
        requirements_of(bundle)
    except InputError as error:
        raise InputError(f"the bot: {error}") from error


@seeds
@pytest.mark.filterwarnings("ignore:Duplicate name")
def test_a_damaged_archive_gives_a_bot_or_a_clear_error(tmp_path, seed):
    rng, path = Random(seed), tmp_path / "bot.zip"

    def read():
        data = rng.choice([random_zip, random_tar])(rng)
        path.write_bytes(damaged(rng, data) if rng.random() < 0.5 else data)
        read_bot(path, tmp_path / "scratch")

    assert_each_ends_well(read, "the bot")


@seeds
def test_a_damaged_manifest_gives_a_bot_or_a_clear_error(tmp_path, seed):
    rng, folder = Random(seed), tmp_path / "bot"
    folder.mkdir()

    def read():
        (folder / "bot.toml").write_bytes(damaged(rng, MANIFEST))
        read_bot(folder, tmp_path / "scratch")

    assert_each_ends_well(read, "bot.toml")


@seeds
def test_a_damaged_roster_gives_students_or_a_clear_error(tmp_path, seed):
    rng, path = Random(seed), tmp_path / "class.csv"
    tables = [it.roster(make_class(16)[:3]) for it in SYSTEMS]
    tables += [[["Name", "Email"], ["Zoë Doe", "z@example.org"], ["Roe, A", ""]], [["A"], ["B"]]]

    def read():
        text = csv_text(rng.choice(tables), delimiter=rng.choice(",;\t"))
        path.write_bytes(damaged(rng, text.encode(rng.choice(["utf-8", "utf-8", "utf-16"]))))
        if rng.random() < 0.5:
            people = read_roster(path, None, Listener()).members
        else:
            people = read_class_list(path, rng.choice([None, "1", "name"]), Listener())
        assert people and all(it.name == printable(it.name) != "" for it in people)

    assert_each_ends_well(read, "class.csv")
