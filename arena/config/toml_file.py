"""A TOML file that can say on which line a key stands.

Strangers write such files, so `tomllib` reads them: tomlkit takes seconds for 5 kB of dotted keys.
"""

import re
import tomllib
from collections import Counter
from collections.abc import Iterable
from contextlib import suppress
from pathlib import Path
from typing import Any

from arena.config.origin import SECRET_KEYS, KeyPath, Origin, plain_key
from arena.config.text_file import read_text
from arena.model.errors import InputError

MAX_DEPTH = 32
MAX_DIGITS = 100

_BARE_KEY = re.compile(r"\s*[\w.-]+\s*=")
_TEXT_OR_COMMENT = re.compile(
    r'"""(?:\\.|[^\\])*?(?:"{3,5}|\\?\Z)|"(?:\\[^\n]|[^"\\\n])*"?'
    r"|'''.*?(?:'{3,5}|\Z)|'[^'\n]*'?|#[^\n]*",
    re.DOTALL,
)
_HINTS = [
    (r"[“”‘’„«»]", 'use straight quotes, as in "this"'),  # noqa: RUF001
    (r"[\xa0\u200b\u202f\u3000]", "the line holds an unusual space; retype it"),
    (r'"[^"]*\\', "write a path with / in place of \\, or put it in 'single quotes'"),
    (r"=\s*(True|False|TRUE|FALSE)\b", "write true and false in lower case"),
    (r"=\s*\d+,\d", "write numbers as 1000 or 0.5, without a comma"),
    (r"=\s*[^\s\"'\[{]*[^\W\d_]", "put text in quotes, and write numbers without a unit"),
]


class TomlFile(Origin):
    def __init__(self, text: str, shown: str, file: Path | None = None) -> None:
        super().__init__(shown, file)
        self.text = text
        too_deep = InputError(f"{shown}: is nested deeper than the limit of {MAX_DEPTH} levels")
        # The parser's time grows with the square of the parts of a dotted key.
        keys_and_values = re.split(r"[\n=,]", _TEXT_OR_COMMENT.sub("", text))
        if any(word.count(".") > MAX_DEPTH for word in keys_and_values):
            raise too_deep
        try:
            self.data: dict[str, Any] = tomllib.loads(text)
        except RecursionError:
            raise too_deep from None
        except ValueError as error:
            raise self._syntax_error(str(error)) from error
        level: list[Any] = [self.data]
        for _ in range(MAX_DEPTH):
            level = [item for value in level for item in _items(value)]
            if any(isinstance(item, int) and abs(item) >= 10**MAX_DIGITS for item in level):
                raise InputError(f"{shown}: a number has more than {MAX_DIGITS} digits")
        if level:
            raise too_deep

    @classmethod
    def read(cls, path: Path, shown: str | None = None) -> "TomlFile":
        return cls(read_text(path, shown), shown or str(path), path)

    def _syntax_error(self, message: str) -> InputError:
        found = re.search(r" \(at line (\d+), column \d+\)", message)
        lines = self.text.split("\n")
        number = int(found[1]) if found else len(lines)
        line = lines[number - 1][:200]
        hint = next((f"; {hint}" for pattern, hint in _HINTS if re.search(pattern, line)), "")
        cause = message[: found.start()] if found else message
        if self._may_be_secret(lines[:number]):
            line = f"{key[0]} ..." if (key := _BARE_KEY.match(line)) else "..."
        return InputError(f"{self.shown}, line {number}: not valid TOML: {cause}{hint}\n  {line}")

    @staticmethod
    def _may_be_secret(lines: list[str]) -> bool:
        """Whether the last line may hold a seed, or a part of an `env` that began earlier."""
        *earlier, last = (set(re.findall(r"\w+", it.lower())) for it in lines)
        return not last.isdisjoint(SECRET_KEYS) or any("env" in words for words in earlier)

    def _place_of(self, path: KeyPath) -> str:
        """Adds the line of the key, or else of the nearest table around it."""
        path = tuple(it if isinstance(it, int) else plain_key(it) for it in path)
        lines: dict[KeyPath, int] = {}
        table: KeyPath = ()
        repeats: Counter[KeyPath] = Counter()
        for number, line in enumerate(self.text.split("\n"), 1):
            start = line.lstrip()[:200]
            if not start.startswith("[") and "=" in start:
                lines.setdefault(table + _key_in(f"{start.partition('=')[0]} = 0"), number)
            elif start.startswith("[") and (header := _key_in(start)):
                table = header
                if start.startswith("[["):
                    lines.setdefault(table, number)
                    repeats[table] += 1
                    table += (repeats[table] - 1,)
                lines.setdefault(table, number)
        known = (lines[path[:size]] for size in range(len(path), 0, -1) if path[:size] in lines)
        return next((f"{self.shown}, line {line}" for line in known), self.shown)


def _items(value: Any) -> Iterable[Any]:
    if isinstance(value, dict):
        return value.values()
    return value if isinstance(value, list) else ()


def _key_in(line: str) -> KeyPath:
    """Returns the key that a line of TOML defines. The parser tells no positions."""
    key: KeyPath = ()
    with suppress(tomllib.TOMLDecodeError):
        value = tomllib.loads(line)
        while value and isinstance(value, dict):
            part, value = value.popitem()
            key += (plain_key(part),)
    return key
