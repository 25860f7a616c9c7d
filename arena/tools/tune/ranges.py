"""The values that each param may take, as a user types them."""

from collections.abc import Iterable
from contextlib import suppress
from dataclasses import dataclass
from math import floor, log10

from arena.model.errors import InputError
from arena.model.params import MAX_WHOLE
from arena.model.text import listed, one_line, printable

Value = bool | int | float | str

_FORMS = "write NAME=LOW:HIGH, NAME=LOW:HIGH:log or NAME=A,B,C, as in depth=1:9"
_DIGITS = 4


@dataclass(frozen=True)
class Numbers:
    """Both ends are included. If both are ints, so is every value."""

    low: int | float
    high: int | float
    log: bool = False

    @property
    def is_whole(self) -> bool:
        return isinstance(self.low, int) and isinstance(self.high, int)

    def rounded(self, value: Value) -> Value:
        """A trial plays with a short number, so that what is pasted is what was tested."""
        if not isinstance(value, float):
            return value
        width = self.high - self.low
        scale = min(value, width) if self.log else width
        short = round(value, _DIGITS - 1 - floor(log10(scale)))
        return min(max(short, self.low), self.high) + 0.0

    def __str__(self) -> str:
        kind = "whole numbers" if self.is_whole else "numbers"
        return f"{kind} from {self.low} to {self.high}{' on a log scale' if self.log else ''}"


@dataclass(frozen=True)
class Choices:
    values: tuple[Value, ...]

    def rounded(self, value: Value) -> Value:
        return value

    def __str__(self) -> str:
        words = [str(it).lower() if isinstance(it, bool) else repr(it) for it in self.values]
        return f"one of {listed(words, len(words))}"


Ranges = dict[str, Numbers | Choices]


def read_ranges(typed: Iterable[str]) -> Ranges:
    """Sorts them by name, so that their order on the command line changes no trial."""
    ranges: Ranges = {}
    for text in typed:
        name, _, values = (it.strip() for it in text.partition("="))
        try:
            if printable(text) != text:
                raise ValueError("holds a character that cannot be printed")
            if not name:
                raise ValueError(_FORMS)
            if name in ranges:
                raise ValueError("this param is given twice")
            ranges[name] = _numbers(values) if ":" in values else _choices(values)
        except ValueError as error:
            raise InputError(f"'{one_line(text, 60)}': {error}", about="param") from error
    return dict(sorted(ranges.items()))


def _numbers(text: str) -> Numbers:
    first, second, *rest = (it.strip() for it in text.split(":"))
    low, high, log = _value(first), _value(second), [it.lower() for it in rest] == ["log"]
    if rest and not log:
        raise ValueError(_FORMS)
    if isinstance(low, str | bool) or isinstance(high, str | bool):
        raise ValueError("both ends must be numbers, such as 3 or 0.5")
    if low >= high:
        raise ValueError("the first end must be below the second")
    if log and low <= 0:
        raise ValueError("on a log scale, both ends must be above 0")
    numbers = Numbers(low, high, log)
    return numbers if numbers.is_whole else Numbers(float(low), float(high), log)


def _choices(text: str) -> Choices:
    values = tuple(_value(it.strip()) for it in text.split(","))
    if len(values) < 2 or "" in values:
        raise ValueError(_FORMS)
    if len(set(values)) < len(values):
        raise ValueError("two of the choices are equal")
    return Choices(values)


def _value(word: str) -> Value:
    if word.lower() in ("true", "false"):
        return word.lower() == "true"
    number: float | None = None
    with suppress(ValueError):
        number = float(word)
        number = int(word)
    if number is None:
        return word
    if not abs(number) <= MAX_WHOLE:
        raise ValueError(f"a number must be finite, and at most {MAX_WHOLE:,} in size")
    return number
