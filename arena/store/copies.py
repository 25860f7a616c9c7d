"""The folder for a copy of a run, which takes the place of nothing."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory

from arena.model.errors import InputError


def require_new(out: Path) -> None:
    if out.exists() and not (out.is_dir() and not any(out.iterdir())):
        raise InputError(f"{out}: exists already; name a new or empty folder")


@contextmanager
def new_folder(out: Path) -> Iterator[Path]:
    """Yields a draft, whose contents move to `out` if the block ends well."""
    require_new(out)
    out.mkdir(parents=True, exist_ok=True)
    with TemporaryDirectory(prefix=".draft-", dir=out) as draft:
        yield Path(draft)
        for path in list(Path(draft).iterdir()):
            path.rename(out / path.name)
