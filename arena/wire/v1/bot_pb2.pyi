from google.protobuf import any_pb2 as _any_pb2
from google.protobuf.internal import containers as _containers
from google.protobuf import descriptor as _descriptor
from google.protobuf import message as _message
from typing import ClassVar as _ClassVar, Iterable as _Iterable, Mapping as _Mapping, Optional as _Optional, Union as _Union

DESCRIPTOR: _descriptor.FileDescriptor

class DescribeRequest(_message.Message):
    __slots__ = ("protocol_version", "game", "rules", "note_bytes")
    PROTOCOL_VERSION_FIELD_NUMBER: _ClassVar[int]
    GAME_FIELD_NUMBER: _ClassVar[int]
    RULES_FIELD_NUMBER: _ClassVar[int]
    NOTE_BYTES_FIELD_NUMBER: _ClassVar[int]
    protocol_version: int
    game: str
    rules: str
    note_bytes: int
    def __init__(self, protocol_version: _Optional[int] = ..., game: _Optional[str] = ..., rules: _Optional[str] = ..., note_bytes: _Optional[int] = ...) -> None: ...

class DescribeResponse(_message.Message):
    __slots__ = ("name", "protocol_version", "games", "max_batch", "automatic_batches", "open_actions")
    NAME_FIELD_NUMBER: _ClassVar[int]
    PROTOCOL_VERSION_FIELD_NUMBER: _ClassVar[int]
    GAMES_FIELD_NUMBER: _ClassVar[int]
    MAX_BATCH_FIELD_NUMBER: _ClassVar[int]
    AUTOMATIC_BATCHES_FIELD_NUMBER: _ClassVar[int]
    OPEN_ACTIONS_FIELD_NUMBER: _ClassVar[int]
    name: str
    protocol_version: int
    games: _containers.RepeatedScalarFieldContainer[str]
    max_batch: int
    automatic_batches: bool
    open_actions: bool
    def __init__(self, name: _Optional[str] = ..., protocol_version: _Optional[int] = ..., games: _Optional[_Iterable[str]] = ..., max_batch: _Optional[int] = ..., automatic_batches: bool = ..., open_actions: bool = ...) -> None: ...

class PlayRequest(_message.Message):
    __slots__ = ("turns", "ended")
    TURNS_FIELD_NUMBER: _ClassVar[int]
    ENDED_FIELD_NUMBER: _ClassVar[int]
    turns: _containers.RepeatedCompositeFieldContainer[Turn]
    ended: _containers.RepeatedCompositeFieldContainer[GameEnd]
    def __init__(self, turns: _Optional[_Iterable[_Union[Turn, _Mapping]]] = ..., ended: _Optional[_Iterable[_Union[GameEnd, _Mapping]]] = ...) -> None: ...

class PlayResponse(_message.Message):
    __slots__ = ("choices",)
    CHOICES_FIELD_NUMBER: _ClassVar[int]
    choices: _containers.RepeatedCompositeFieldContainer[Choice]
    def __init__(self, choices: _Optional[_Iterable[_Union[Choice, _Mapping]]] = ...) -> None: ...

class Turn(_message.Message):
    __slots__ = ("id", "game_id", "seat", "legal", "seed", "time_left_ms", "move_ms", "view", "clock_stopped", "example", "increment_ms", "retries", "rejected")
    ID_FIELD_NUMBER: _ClassVar[int]
    GAME_ID_FIELD_NUMBER: _ClassVar[int]
    SEAT_FIELD_NUMBER: _ClassVar[int]
    LEGAL_FIELD_NUMBER: _ClassVar[int]
    SEED_FIELD_NUMBER: _ClassVar[int]
    TIME_LEFT_MS_FIELD_NUMBER: _ClassVar[int]
    MOVE_MS_FIELD_NUMBER: _ClassVar[int]
    VIEW_FIELD_NUMBER: _ClassVar[int]
    CLOCK_STOPPED_FIELD_NUMBER: _ClassVar[int]
    EXAMPLE_FIELD_NUMBER: _ClassVar[int]
    INCREMENT_MS_FIELD_NUMBER: _ClassVar[int]
    RETRIES_FIELD_NUMBER: _ClassVar[int]
    REJECTED_FIELD_NUMBER: _ClassVar[int]
    id: int
    game_id: str
    seat: int
    legal: _containers.RepeatedScalarFieldContainer[str]
    seed: int
    time_left_ms: int
    move_ms: int
    view: _any_pb2.Any
    clock_stopped: bool
    example: str
    increment_ms: int
    retries: int
    rejected: str
    def __init__(self, id: _Optional[int] = ..., game_id: _Optional[str] = ..., seat: _Optional[int] = ..., legal: _Optional[_Iterable[str]] = ..., seed: _Optional[int] = ..., time_left_ms: _Optional[int] = ..., move_ms: _Optional[int] = ..., view: _Optional[_Union[_any_pb2.Any, _Mapping]] = ..., clock_stopped: bool = ..., example: _Optional[str] = ..., increment_ms: _Optional[int] = ..., retries: _Optional[int] = ..., rejected: _Optional[str] = ...) -> None: ...

class Choice(_message.Message):
    __slots__ = ("turn_id", "index", "note", "error", "json", "evaluation", "unavailable", "usage")
    TURN_ID_FIELD_NUMBER: _ClassVar[int]
    INDEX_FIELD_NUMBER: _ClassVar[int]
    NOTE_FIELD_NUMBER: _ClassVar[int]
    ERROR_FIELD_NUMBER: _ClassVar[int]
    JSON_FIELD_NUMBER: _ClassVar[int]
    EVALUATION_FIELD_NUMBER: _ClassVar[int]
    UNAVAILABLE_FIELD_NUMBER: _ClassVar[int]
    USAGE_FIELD_NUMBER: _ClassVar[int]
    turn_id: int
    index: int
    note: str
    error: str
    json: str
    evaluation: float
    unavailable: str
    usage: Usage
    def __init__(self, turn_id: _Optional[int] = ..., index: _Optional[int] = ..., note: _Optional[str] = ..., error: _Optional[str] = ..., json: _Optional[str] = ..., evaluation: _Optional[float] = ..., unavailable: _Optional[str] = ..., usage: _Optional[_Union[Usage, _Mapping]] = ...) -> None: ...

class Usage(_message.Message):
    __slots__ = ("input_tokens", "output_tokens", "cost", "unparsed")
    INPUT_TOKENS_FIELD_NUMBER: _ClassVar[int]
    OUTPUT_TOKENS_FIELD_NUMBER: _ClassVar[int]
    COST_FIELD_NUMBER: _ClassVar[int]
    UNPARSED_FIELD_NUMBER: _ClassVar[int]
    input_tokens: int
    output_tokens: int
    cost: float
    unparsed: int
    def __init__(self, input_tokens: _Optional[int] = ..., output_tokens: _Optional[int] = ..., cost: _Optional[float] = ..., unparsed: _Optional[int] = ...) -> None: ...

class GameEnd(_message.Message):
    __slots__ = ("game_id", "seat", "scores", "places", "forfeited", "view", "fault")
    GAME_ID_FIELD_NUMBER: _ClassVar[int]
    SEAT_FIELD_NUMBER: _ClassVar[int]
    SCORES_FIELD_NUMBER: _ClassVar[int]
    PLACES_FIELD_NUMBER: _ClassVar[int]
    FORFEITED_FIELD_NUMBER: _ClassVar[int]
    VIEW_FIELD_NUMBER: _ClassVar[int]
    FAULT_FIELD_NUMBER: _ClassVar[int]
    game_id: str
    seat: int
    scores: _containers.RepeatedScalarFieldContainer[float]
    places: _containers.RepeatedScalarFieldContainer[int]
    forfeited: _containers.RepeatedScalarFieldContainer[int]
    view: _any_pb2.Any
    fault: str
    def __init__(self, game_id: _Optional[str] = ..., seat: _Optional[int] = ..., scores: _Optional[_Iterable[float]] = ..., places: _Optional[_Iterable[int]] = ..., forfeited: _Optional[_Iterable[int]] = ..., view: _Optional[_Union[_any_pb2.Any, _Mapping]] = ..., fault: _Optional[str] = ...) -> None: ...

class GenericView(_message.Message):
    __slots__ = ("text", "json", "numbers")
    TEXT_FIELD_NUMBER: _ClassVar[int]
    JSON_FIELD_NUMBER: _ClassVar[int]
    NUMBERS_FIELD_NUMBER: _ClassVar[int]
    text: str
    json: str
    numbers: _containers.RepeatedScalarFieldContainer[float]
    def __init__(self, text: _Optional[str] = ..., json: _Optional[str] = ..., numbers: _Optional[_Iterable[float]] = ...) -> None: ...
