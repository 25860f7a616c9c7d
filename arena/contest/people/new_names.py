"""The names that people choose for themselves, which must not pass for anyone else's."""

import unicodedata
from collections.abc import Iterable
from functools import cache

import regex
from confusable_homoglyphs.confusables import confusables_data

from arena.contest.refusals import UnusableError
from arena.model.names import checked_name, folded

# Unicode does not count the blank Braille cell as a space.
_UNSEEN = regex.compile(r"[\p{Default_Ignorable_Code_Point}\u2800]")
_STAND_IN = regex.compile(r"erased \d+")


def new_name(typed: str, taken: Iterable[str]) -> str:
    try:
        name = checked_name(" ".join(typed.split()))
    except ValueError as error:
        raise UnusableError(f"the name {error}") from error
    if not regex.search(r"[\p{L}\p{N}\p{P}\p{S}]", _seen(name)):
        raise UnusableError("the name is blank")
    if _STAND_IN.fullmatch(folded(name)):
        raise UnusableError(f"the name '{name}' is kept for entrants who have been erased")
    shapes = _shapes(name)
    for other in taken:
        if folded(other) == folded(name):
            raise UnusableError(f"the name '{other}' is taken")
        if shapes & _shapes(other):
            raise UnusableError(f"the name '{name}' looks too much like '{other}', which is taken")
    return name


def _seen(name: str) -> str:
    return " ".join(_UNSEEN.sub("", name).split())


def _shapes(name: str) -> set[str]:
    """A capital may have a look-alike that its small letter lacks, and the other way round."""
    seen = unicodedata.normalize("NFKD", _seen(name))
    return {"".join(map(_shape, it)).casefold() for it in (seen, seen.casefold())}


@cache
def _shape(letter: str) -> str:
    """Returns one letter, the same for all that look like this one."""
    alike = {letter, *_look_alikes(letter)}
    alike |= {further for it in alike for further in _look_alikes(it)}
    return min(alike, key=lambda it: (len(it), not it.isalpha(), it))


def _look_alikes(letter: str) -> list[str]:
    return [it["c"] for it in confusables_data.get(letter, ())]
