"""What only an optional dependency can do."""

from collections.abc import Iterator
from contextlib import contextmanager

from arena.model.errors import InputError


@contextmanager
def needing_extra(extra: str, feature: str) -> Iterator[None]:
    """Around the imports that fail without it."""
    try:
        yield
    except ModuleNotFoundError as error:
        raise InputError(
            f"{feature} needs the extra '{extra}', as {error.name} is not installed; "
            f'in a checkout of arena, run: pip install ".[{extra}]"'
        ) from error
