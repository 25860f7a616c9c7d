"""Small archives that would take far more than they seem to."""

import bz2
import io
import lzma
import struct
import tarfile
import zipfile
import zlib

MB = 2**20
ZEROS = bytes(MB)
STATED = 200
ZIP_METHODS = {
    "stored": zipfile.ZIP_STORED,
    "deflate": zipfile.ZIP_DEFLATED,
    "bzip2": zipfile.ZIP_BZIP2,
    "lzma": zipfile.ZIP_LZMA,
}
TAR_METHODS = {
    "plain": bytes,
    "gzip": lambda data: zlib.compress(data, wbits=31),
    "bzip2": bz2.compress,
    "xz": lambda data: lzma.compress(data, preset=0),
}


def understated_zip(method, mb, mode=0o644):
    """Its one entry holds so many zeros. Its size and checksum are those of the first few."""
    packed = io.BytesIO()
    with zipfile.ZipFile(packed, "w") as archive:
        info = zipfile.ZipInfo("bot.py")
        info.compress_type, info.external_attr = ZIP_METHODS[method], mode << 16
        with archive.open(info, "w") as entry:
            entry.writelines([ZEROS] * mb)
        info.file_size, info.CRC = STATED, zlib.crc32(bytes(STATED))
    data = bytearray(packed.getvalue())
    struct.pack_into("<L", data, 14, info.CRC)
    struct.pack_into("<L", data, 22, STATED)
    return bytes(data)


def tar_header(name, size=0, kind=tarfile.REGTYPE, link=""):
    info = tarfile.TarInfo(name)
    info.size, info.type, info.linkname = size, kind, link
    return info.tobuf(tarfile.GNU_FORMAT)


def tar_of_zeros(method, header, mb):
    """The zeros follow the header. Streams may follow each other, so one is packed only once."""
    pack = TAR_METHODS[method]
    return pack(header) + pack(ZEROS * 4) * (mb // 4)


def understated_tar(method, mb):
    return tar_of_zeros(method, tar_header("bot.py", STATED), mb)


def zip_of_entries(count):
    """It lists one entry again and again, and its last record says that there is just one."""
    packed = io.BytesIO()
    with zipfile.ZipFile(packed, "w") as archive:
        archive.writestr("a", "")
    data = packed.getvalue()
    start, end = data.index(b"PK\x01\x02"), data.index(b"PK\x05\x06")
    last = bytearray(data[end:])
    struct.pack_into("<L", last, 12, (end - start) * count)
    return data[:start] + data[start:end] * count + last


def tar_of_entries(count):
    return TAR_METHODS["gzip"](tar_header("a") * 1000) * (count // 1000)


def deep_names(count):
    return [f"{number}/{'a/' * 30}file" for number in range(count)]
