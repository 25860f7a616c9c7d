import io
import tarfile
import zipfile

import pytest

from arena.model.errors import InputError
from arena.sources import archives
from arena.sources.bot_files import open_source, source_name
from arena.sources.packed.entry import Quota

MANIFEST = 'command = ["./run.sh"]\r\n'


def make_zip(path, entries):
    with zipfile.ZipFile(path, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, content in entries.items():
            info = zipfile.ZipInfo(name)
            if isinstance(content, tuple):
                info.external_attr, content = 0o120777 << 16, content[0]
            archive.writestr(info, content, zipfile.ZIP_DEFLATED)
    return path


def make_tar(path, entries):
    """A tuple stands for a link to its one item."""
    with tarfile.open(path, "w:gz") as archive:
        for name, content in entries.items():
            info = tarfile.TarInfo(name)
            if isinstance(content, tuple):
                info.type, info.linkname, content = tarfile.SYMTYPE, content[0], ""
            info.size = len(content)
            archive.addfile(info, io.BytesIO(content.encode()))
    return path


@pytest.fixture(params=["zip", "tar.gz"])
def opened(request, tmp_path):
    def open_archive(entries):
        make = make_zip if request.param == "zip" else make_tar
        (tmp_path / "scratch").mkdir()
        archive = make(tmp_path / f"Ana Ü.{request.param.upper()}", entries)
        assert source_name(archive) == "Ana Ü"
        return open_source(archive, "the archive", tmp_path / "scratch")

    return open_archive


def test_an_archive_as_people_make_it_gives_a_bot_that_can_run(opened, tmp_path):
    bundle = opened(
        {
            "hand in\\my bot\\bot.toml": MANIFEST,
            "hand in\\my bot\\run.sh": "#!/bin/sh\r\necho hi\r\n",
            "hand in/my bot/données/alias": ("../run.sh",),
            "hand in/.DS_Store": "x",
            "__MACOSX/hand in/._bot.toml": "x",
        }
    )
    bundle.copy_to(tmp_path / "copy")
    script = tmp_path / "copy/données/alias"
    assert list(bundle.hashes) == ["bot.toml", "données/alias", "run.sh"]
    assert script.read_bytes() == b"#!/bin/sh\necho hi\n"
    assert script.stat().st_mode & 0o100


@pytest.mark.parametrize(
    ("entries", "message"),
    [
        ({"../../evil": "x"}, "would escape"),
        ({"a\\..\\..\\..\\evil": "x"}, "would escape"),
        ({"/evil": "x"}, "would escape"),
        ({"C:\\evil": "x"}, "would escape"),
        ({"link": ("/etc/hostname",)}, "points out"),
        ({"link": ("../..",), "link/evil": "x"}, "cannot be unpacked"),
        ({"up": ("../..",), "up/evil": ("x",)}, "cannot be unpacked"),
        ({"here": (".",), "out": ("here/..",)}, "points out"),
        ({"a/" * 40 + "deep": "x"}, "nested deeper"),
    ],
)
def test_an_entry_that_leaves_the_folder_is_refused(opened, tmp_path, entries, message):
    with pytest.raises(InputError, match=f"the archive: .*{message}"):
        opened({"bot.toml": MANIFEST, **entries})
    assert not {"evil"} & {
        it.name for it in [*tmp_path.iterdir(), *(tmp_path / "scratch").iterdir()]
    }


@pytest.mark.parametrize("make", [make_zip, make_tar])
def test_an_archive_past_the_size_is_refused(tmp_path, make):
    archive = make(tmp_path / "bot", {"bot.toml": MANIFEST, "zeros": "0" * (2**20 + 1)})
    with pytest.raises(InputError, match="unpacks to more than the limit of 1 MB"):
        archives.unpack(archive, tmp_path / "out", "bot", Quota(10, 1, 10))


@pytest.mark.slow
def test_an_archive_past_the_file_count_is_refused(opened):
    with pytest.raises(InputError, match="more than the limit of 10,000 files"):
        opened({f"data/{number}": "" for number in range(10_001)})


@pytest.mark.slow
@pytest.mark.parametrize("folder", ["venv", "my env", "node_modules"])
def test_what_is_left_out_does_not_count_towards_the_limit(tmp_path, folder):
    litter = {f"hw/{folder}/{number}.py": "" for number in range(11_000)}
    marker = {"hw/my env/pyvenv.cfg": ""}
    archive = make_zip(tmp_path / "a.zip", {"hw/bot.py": "pass", **litter, **marker})
    assert list(open_source(archive, "a.zip", tmp_path).hashes) == ["bot.py"]


@pytest.mark.slow
def test_too_many_modules_are_refused_if_no_build_would_bring_them_back(tmp_path):
    litter = {f"node_modules/{number}.js": "" for number in range(11_000)}
    archive = make_zip(tmp_path / "a.zip", {"bot.toml": 'command = "node bot.js"', **litter})
    with pytest.raises(InputError, match="leave out node_modules"):
        open_source(archive, "a.zip", tmp_path)


@pytest.mark.parametrize("make", [make_zip, make_tar])
def test_what_is_left_out_is_bounded_too(tmp_path, make):
    archive = make(tmp_path / "bot", {f"venv/{number}": "" for number in range(21)})
    with pytest.raises(InputError, match="lists more than the limit of 20 entries"):
        archives.unpack(archive, tmp_path / "out", "bot", Quota(10, 1, 20))


@pytest.mark.parametrize("make", [make_zip, make_tar])
def test_an_archive_cut_off_anywhere_is_refused_without_a_traceback(tmp_path, make):
    whole = make(tmp_path / "whole", {"bot.toml": MANIFEST, "run.sh": "x" * 999}).read_bytes()
    for size in range(0, len(whole) - 8, 7):
        (tmp_path / "cut.zip").write_bytes(whole[:size])
        with pytest.raises(InputError, match="cut: "):
            open_source(tmp_path / "cut.zip", "cut", tmp_path)


def test_a_folder_with_a_link_out_of_it_is_refused(tmp_path):
    (tmp_path / "bot").mkdir()
    (tmp_path / "bot/bot.py").touch()
    (tmp_path / "bot/data").symlink_to(tmp_path)
    with pytest.raises(InputError, match="data is a link that points out"):
        open_source(tmp_path / "bot", "bot", tmp_path)


@pytest.mark.parametrize(
    "beside",
    [
        {"README.txt": "x"},
        {"docs/report.pdf": "x"},
        {"venv/bin/activate.py": "x"},
        {"mine/.venv/bin/python": ("/usr/bin/python3",)},
    ],
)
def test_the_bot_is_found_among_the_other_things_that_students_pack(opened, beside):
    assert list(opened({"mine/bot.py": "pass", **beside}).hashes) == ["bot.py"]


def test_an_archive_may_hold_one_more_but_not_two(tmp_path):
    make_zip(tmp_path / "1.zip", {"bot.toml": 'command = "sh run.sh"', "run.sh": "true\r\n"})
    for depth in (2, 3):
        inner = (tmp_path / f"{depth - 1}.zip").read_bytes()
        make_zip(tmp_path / f"{depth}.zip", {"inner.zip": inner, "report.pdf": "x"})
    open_source(tmp_path / "2.zip", "two", tmp_path).copy_to(tmp_path / "copy")
    assert (tmp_path / "copy/run.sh").read_bytes() == b"true\n"
    with pytest.raises(InputError, match="archives within archives"):
        open_source(tmp_path / "3.zip", "three", tmp_path)


@pytest.mark.parametrize("name", ["PKG", "BZ2 bot"])
def test_a_plain_tar_is_read_whatever_its_first_name_is(tmp_path, name):
    (tmp_path / name).mkdir()
    (tmp_path / name / "bot.py").touch()
    with tarfile.open(tmp_path / "bot.tar", "w", format=tarfile.GNU_FORMAT) as archive:
        archive.add(tmp_path / name, name)
    assert list(open_source(tmp_path / "bot.tar", "bot.tar", tmp_path).hashes) == ["bot.py"]
