import io
import lzma
import struct
import tarfile
import tracemalloc
import zipfile
import zlib
from itertools import count
from random import Random

import pytest

from arena.model.errors import InputError
from arena.sources.archives import unpack, unpack_whole
from arena.sources.packed.entry import RefusedError
from tests.courses import zipped
from tests.sources import hostile
from tests.sources.hostile import MB, TAR_METHODS, ZIP_METHODS, tar_header


@pytest.fixture
def refusal(tmp_path):
    """Gives the reason why these bytes are refused, which must cost little memory and disk."""

    def refuse(data, most_mb=100):
        (tmp_path / "archive").write_bytes(data)
        tracemalloc.start()  # It also sees what zlib, bz2 and lzma take.
        try:
            with pytest.raises(InputError) as raised:
                unpack(tmp_path / "archive", tmp_path / "out", "it")
            assert tracemalloc.get_traced_memory()[1] < most_mb * MB
        finally:
            tracemalloc.stop()
        written = list((tmp_path / "out").rglob("*"))
        assert len(written) <= 1 and sum(it.stat().st_size for it in written) < MB
        return str(raised.value)

    return refuse


@pytest.mark.parametrize("mode", [0o644, 0o120777], ids=["file", "link"])
@pytest.mark.parametrize("method", ZIP_METHODS)
def test_a_zip_that_understates_its_size_is_refused_before_it_is_unpacked(refusal, method, mode):
    cause = refusal(hostile.understated_zip(method, 8, mode), most_mb=6)
    assert cause == "it: bot.py holds more than the 200 bytes that its header states"


@pytest.mark.slow
@pytest.mark.parametrize("method", ZIP_METHODS)
def test_a_zip_that_hides_more_than_100_mb_is_refused_in_less(refusal, method):
    assert "more than the 200 bytes" in refusal(hostile.understated_zip(method, 110))


@pytest.mark.parametrize("method", TAR_METHODS)
def test_a_tar_that_understates_its_size_is_refused_before_it_is_unpacked(refusal, method):
    data = hostile.understated_tar(method, 8 if method == "plain" else 300)
    assert refusal(data) == "it: holds more than its headers state"


@pytest.mark.parametrize(
    "kind", [tarfile.XHDTYPE, tarfile.XGLTYPE, tarfile.GNUTYPE_LONGNAME, tarfile.GNUTYPE_LONGLINK]
)
def test_an_extended_header_is_bounded(refusal, kind):
    data = hostile.tar_of_zeros("gzip", tar_header("x", 300 * MB, kind), 300)
    assert "a header larger than the limit" in refusal(data)


@pytest.mark.parametrize("kind", [tarfile.XHDTYPE, tarfile.XGLTYPE, tarfile.GNUTYPE_LONGNAME])
def test_a_chain_of_small_extended_headers_is_bounded(refusal, kind):
    chain = (tar_header("x", 6, kind) + b"6 a=b\n".ljust(512, b"\0")) * 1000
    assert "a header larger than the limit" in refusal(chain + tar_header("a"))


@pytest.mark.slow
def test_long_names_count_towards_the_size_of_the_list(refusal):
    data = TAR_METHODS["gzip"](tar_header("a" * 6000) * 100) * 50
    assert "list of entries larger than the limit" in refusal(data)


def test_headers_that_are_slow_to_read_are_refused(refusal, monkeypatch):
    monkeypatch.setattr("arena.sources.packed.tars.thread_time", count(step=0.1).__next__)
    assert "take too long to read" in refusal(tar_header("a") * 20)


def test_a_damaged_header_is_not_taken_for_the_end(refusal):
    assert "a header cannot be read" in refusal(tar_header("a") + b"x" * 512 + tar_header("b"))


@pytest.mark.parametrize("body", [b"1" * MB, b"2 " * (MB // 2 - 1) + b"=\n", b"0 a=b\n"], ids=len)
def test_an_extended_header_that_is_made_to_be_slow_is_refused(refusal, body):
    padding = bytes(-len(body) % 512)
    assert refusal(tar_header("x", len(body), tarfile.XHDTYPE) + body + padding + b"x" * 512)


def test_a_size_below_zero_is_refused(refusal):
    """A recent `tarfile` refuses such a header itself."""
    cause = refusal(tar_header("a") + tar_header("bot.py", -512) + bytes(1024))
    assert cause.startswith("it: is damaged: a header")


def test_hard_links_count_at_the_size_of_their_file(refusal):
    links = b"".join(tar_header(str(it), 0, tarfile.LNKTYPE, "a") for it in range(600))
    assert "limit of 512 MB" in refusal(tar_header("a", MB) + hostile.ZEROS + links)


def test_a_sparse_file_is_refused(refusal):
    assert "sparse file" in refusal(tar_header("a", 0, tarfile.GNUTYPE_SPARSE))


def test_a_window_larger_than_the_limit_on_memory_is_refused(refusal):
    data = bytearray(lzma.compress(tar_header("bot.py"), preset=0))
    data[16] = 36  # The block's header now asks for a window of 1 GiB.
    struct.pack_into("<L", data, 20, zlib.crc32(data[12:20]))
    assert "Memory usage limit" in refusal(data)


def test_a_zip_of_a_million_entries_is_refused_whatever_number_it_states(refusal):
    assert "limit of 100,000 entries" in refusal(hostile.zip_of_entries(10**6), most_mb=6)


def test_entries_that_share_their_packed_bytes_are_refused(refusal):
    packed = io.BytesIO()
    with zipfile.ZipFile(packed, "w") as archive:
        archive.writestr("a", bytes(1000))
        archive.filelist *= 3
    assert "overlap" in refusal(packed.getvalue())


@pytest.mark.parametrize("form", ["zip", "tar"])
def test_folders_are_counted_before_any_is_made(refusal, form):
    names = hostile.deep_names(400)
    data = zipped(dict.fromkeys(names, "")) if form == "zip" else b"".join(map(tar_header, names))
    assert refusal(data) == "it: holds more than the limit of 10,000 folders"


CONTENTS = {"é/" + "long " * 40: bytes(range(256)) * 1200, "empty": b"", "bot.py": b"pass"}


def unpacked(tmp_path):
    unpack(tmp_path / "archive", out := tmp_path / "out", "it")
    return {
        it.relative_to(out).as_posix(): it.read_bytes() for it in out.rglob("*") if it.is_file()
    }


@pytest.mark.parametrize("method", ZIP_METHODS)
def test_an_honest_zip_of_any_compression_unpacks_whole(tmp_path, method):
    with zipfile.ZipFile(tmp_path / "archive", "w", ZIP_METHODS[method]) as archive:
        for name, content in CONTENTS.items():
            archive.writestr(name, content)
    assert unpacked(tmp_path) == CONTENTS


@pytest.mark.parametrize("form", [tarfile.GNU_FORMAT, tarfile.PAX_FORMAT])
@pytest.mark.parametrize("method", TAR_METHODS)
def test_an_honest_tar_of_any_compression_unpacks_whole(tmp_path, method, form):
    packed, first = io.BytesIO(), next(iter(CONTENTS))
    with tarfile.open(fileobj=packed, mode="w", format=form, pax_headers={"comment": "x"}) as tar:
        for name, content in CONTENTS.items():
            info = tarfile.TarInfo(name)
            info.size = len(content)
            tar.addfile(info, io.BytesIO(content))
        link = tarfile.TarInfo("again")
        link.type, link.linkname = tarfile.LNKTYPE, first
        tar.addfile(link)
    pack, data = TAR_METHODS[method], packed.getvalue()
    (tmp_path / "archive").write_bytes(pack(data[:5000]) + pack(data[5000:]) + bytes(100))
    assert unpacked(tmp_path) == CONTENTS | {"again": CONTENTS[first]}


@pytest.mark.parametrize("method", TAR_METHODS)
def test_a_tar_that_ends_with_a_zip_is_read_as_a_tar(tmp_path, method):
    inner = zipped({"noise": Random(1).randbytes(100_000)})
    data = tar_header("bot.zip", len(inner)) + inner + bytes(-len(inner) % 512)
    (tmp_path / "archive").write_bytes(TAR_METHODS[method](data))
    assert unpacked(tmp_path) == {"bot.zip": inner}


def test_what_arena_has_packed_unpacks_whole_but_never_outside_its_folder(tmp_path):
    archive, out = tmp_path / "archive", tmp_path / "out"
    archive.write_bytes(tar_header("venv/._kept"))
    unpack_whole(archive, out)
    assert (out / "venv/._kept").is_file()
    for entry in (tar_header("../evil"), tar_header("link", 0, tarfile.SYMTYPE, "..")):
        archive.write_bytes(entry)
        with pytest.raises(RefusedError, match=r"would escape|points out"):
            unpack_whole(archive, out)
