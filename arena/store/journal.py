"""Choosing the SQLite journal that is safe where a store lies."""

import sqlite3
from pathlib import Path

import psutil

_LOCAL = {"ext2", "ext3", "ext4", "xfs", "btrfs", "zfs", "f2fs", "bcachefs", "jfs", "ufs"}
_LOCAL |= {"tmpfs", "overlay", "ecryptfs", "apfs", "hfs", "ntfs", "ntfs3", "refs", "exfat"}


def is_local(folder: Path) -> bool:
    """A file system that is not known to be local may be shared between machines."""
    place = folder.resolve()
    try:
        mounts = {Path(it.mountpoint): it for it in psutil.disk_partitions(all=True)}
    except OSError:  # Windows may fail to list a drive.
        return False
    mount = next((mounts[it] for it in (place, *place.parents) if it in mounts), None)
    if mount is None or "remote" in mount.opts.split(","):
        return False
    return mount.fstype.lower() in _LOCAL


def choose_journal(db: sqlite3.Connection, folder: Path) -> None:
    """Prepares a writer's connection. A write-ahead log needs memory that all readers share."""
    if is_local(folder):
        db.execute("PRAGMA journal_mode = WAL")
        db.execute("PRAGMA synchronous = NORMAL")
    else:
        # This journal's file stays between commits, so a sandbox can hide it.
        db.execute("PRAGMA journal_mode = TRUNCATE")
        db.execute("PRAGMA synchronous = FULL")


def has_write_ahead_log(db: sqlite3.Connection) -> bool:
    return bool(db.execute("PRAGMA journal_mode").fetchone()[0] == "wal")
