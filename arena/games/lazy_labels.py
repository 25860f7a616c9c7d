"""Legal labels that are slow to spell, for a bot that needs only the one it chooses."""

from collections.abc import Callable, Iterator, Sequence
from typing import Any


class LazyLabels(Sequence[str]):
    """No guard reads it, so its maker promises that the labels are distinct."""

    def __init__(self, count: int, label_at: Callable[[int], str]) -> None:
        self._labels = [""] * count
        self._label_at = label_at

    def __len__(self) -> int:
        return len(self._labels)

    def __getitem__(self, index: Any) -> Any:
        if isinstance(index, slice):
            return list(self)[index]
        if not self._labels[index]:
            self._labels[index] = self._label_at(index)
        return self._labels[index]

    def __iter__(self) -> Iterator[str]:
        self._labels = [it or self._label_at(at) for at, it in enumerate(self._labels)]
        return iter(self._labels)

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Sequence) and list(self) == list(other)

    def index(self, value: str, start: int = 0, stop: int | None = None) -> int:
        return (self._labels if value and value in self._labels else list(self)).index(value)
