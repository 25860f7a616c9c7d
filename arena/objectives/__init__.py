"""What a run ranks by. Every figure that comes from deals is valued here."""

from arena.objectives.objective import Objective
from arena.objectives.place import ByPlace
from arena.objectives.score import ByScore
from arena.store.records import Definition

_OBJECTIVES: dict[str, type[Objective]] = {"place": ByPlace, "score": ByScore}


def objective_of(definition: Definition) -> Objective:
    """Returns one that has yet to learn of any deal."""
    return _OBJECTIVES[definition.objective](definition.score_range)
