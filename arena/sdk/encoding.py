"""Views as arrays and numbers as labels, exactly as `arena.training` has them."""

from collections.abc import Mapping
from typing import Any, SupportsIndex

from google.protobuf import json_format
from numpy.typing import NDArray

from arena.games.encoding import load_encoding
from arena.sdk.turn import Turn

__all__ = ["Encoder"]


class Encoder:
    """Make it before `serve`, while no clock runs."""

    def __init__(self, game: str) -> None:
        self._encoding = load_encoding(game)

    def observe(self, view: Any) -> dict[str, NDArray[Any]]:
        """The `observation` and the `action_mask` of a view."""
        return self._encoding.observe(self._checked(view))

    def actions(self, view: Any) -> list[int]:
        """The number of each legal action, index for index with the turn's labels."""
        return self._encoding.actions(self._checked(view))

    def label(self, turn: Turn, action: SupportsIndex) -> str:
        """The answer to `turn` for the action of this number."""
        return turn.legal[self._encoding.position(self._checked(turn.view), action)]

    def parse(self, exported: Mapping[str, Any]) -> Any:
        """The protobuf view for one that `arena export --views` has printed."""
        return json_format.ParseDict(dict(exported), self._encoding.view_type())

    def _checked(self, view: Any) -> Any:
        wanted = self._encoding.view_type
        if not isinstance(view, wanted):
            got = getattr(getattr(view, "DESCRIPTOR", None), "full_name", type(view).__name__)
            raise TypeError(f"this encoder takes {wanted.DESCRIPTOR.full_name}, not {got}")
        return view
