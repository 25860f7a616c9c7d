from google.protobuf.internal import containers as _containers
from google.protobuf.internal import enum_type_wrapper as _enum_type_wrapper
from google.protobuf import descriptor as _descriptor
from google.protobuf import message as _message
from typing import ClassVar as _ClassVar, Iterable as _Iterable, Mapping as _Mapping, Optional as _Optional, Union as _Union

DESCRIPTOR: _descriptor.FileDescriptor

class Phase(int, metaclass=_enum_type_wrapper.EnumTypeWrapper):
    __slots__ = ()
    PHASE_UNSPECIFIED: _ClassVar[Phase]
    PHASE_PLAY: _ClassVar[Phase]
    PHASE_KEEP_OR_DITCH: _ClassVar[Phase]
    PHASE_OVER: _ClassVar[Phase]

class Call(int, metaclass=_enum_type_wrapper.EnumTypeWrapper):
    __slots__ = ()
    CALL_UNSPECIFIED: _ClassVar[Call]
    CALL_HIGHER: _ClassVar[Call]
    CALL_LOWER: _ClassVar[Call]
    CALL_DOUBLE: _ClassVar[Call]

class ActionKind(int, metaclass=_enum_type_wrapper.EnumTypeWrapper):
    __slots__ = ()
    ACTION_KIND_UNSPECIFIED: _ClassVar[ActionKind]
    ACTION_KIND_PLAY: _ClassVar[ActionKind]
    ACTION_KIND_PASS: _ClassVar[ActionKind]
    ACTION_KIND_KEEP: _ClassVar[ActionKind]
    ACTION_KIND_DITCH: _ClassVar[ActionKind]
PHASE_UNSPECIFIED: Phase
PHASE_PLAY: Phase
PHASE_KEEP_OR_DITCH: Phase
PHASE_OVER: Phase
CALL_UNSPECIFIED: Call
CALL_HIGHER: Call
CALL_LOWER: Call
CALL_DOUBLE: Call
ACTION_KIND_UNSPECIFIED: ActionKind
ACTION_KIND_PLAY: ActionKind
ACTION_KIND_PASS: ActionKind
ACTION_KIND_KEEP: ActionKind
ACTION_KIND_DITCH: ActionKind

class View(_message.Message):
    __slots__ = ("seat", "options", "round", "phase", "hand", "scores", "hand_sizes", "passed", "pile", "call", "leader", "actions", "events")
    SEAT_FIELD_NUMBER: _ClassVar[int]
    OPTIONS_FIELD_NUMBER: _ClassVar[int]
    ROUND_FIELD_NUMBER: _ClassVar[int]
    PHASE_FIELD_NUMBER: _ClassVar[int]
    HAND_FIELD_NUMBER: _ClassVar[int]
    SCORES_FIELD_NUMBER: _ClassVar[int]
    HAND_SIZES_FIELD_NUMBER: _ClassVar[int]
    PASSED_FIELD_NUMBER: _ClassVar[int]
    PILE_FIELD_NUMBER: _ClassVar[int]
    CALL_FIELD_NUMBER: _ClassVar[int]
    LEADER_FIELD_NUMBER: _ClassVar[int]
    ACTIONS_FIELD_NUMBER: _ClassVar[int]
    EVENTS_FIELD_NUMBER: _ClassVar[int]
    seat: int
    options: Options
    round: int
    phase: Phase
    hand: _containers.RepeatedScalarFieldContainer[int]
    scores: _containers.RepeatedScalarFieldContainer[int]
    hand_sizes: _containers.RepeatedScalarFieldContainer[int]
    passed: _containers.RepeatedScalarFieldContainer[bool]
    pile: _containers.RepeatedScalarFieldContainer[int]
    call: Call
    leader: int
    actions: _containers.RepeatedCompositeFieldContainer[Action]
    events: _containers.RepeatedCompositeFieldContainer[Event]
    def __init__(self, seat: _Optional[int] = ..., options: _Optional[_Union[Options, _Mapping]] = ..., round: _Optional[int] = ..., phase: _Optional[_Union[Phase, str]] = ..., hand: _Optional[_Iterable[int]] = ..., scores: _Optional[_Iterable[int]] = ..., hand_sizes: _Optional[_Iterable[int]] = ..., passed: _Optional[_Iterable[bool]] = ..., pile: _Optional[_Iterable[int]] = ..., call: _Optional[_Union[Call, str]] = ..., leader: _Optional[int] = ..., actions: _Optional[_Iterable[_Union[Action, _Mapping]]] = ..., events: _Optional[_Iterable[_Union[Event, _Mapping]]] = ...) -> None: ...

class Options(_message.Message):
    __slots__ = ("hand_size", "target_score", "card_counts")
    HAND_SIZE_FIELD_NUMBER: _ClassVar[int]
    TARGET_SCORE_FIELD_NUMBER: _ClassVar[int]
    CARD_COUNTS_FIELD_NUMBER: _ClassVar[int]
    hand_size: int
    target_score: int
    card_counts: _containers.RepeatedScalarFieldContainer[int]
    def __init__(self, hand_size: _Optional[int] = ..., target_score: _Optional[int] = ..., card_counts: _Optional[_Iterable[int]] = ...) -> None: ...

class Action(_message.Message):
    __slots__ = ("kind", "card", "call")
    KIND_FIELD_NUMBER: _ClassVar[int]
    CARD_FIELD_NUMBER: _ClassVar[int]
    CALL_FIELD_NUMBER: _ClassVar[int]
    kind: ActionKind
    card: int
    call: Call
    def __init__(self, kind: _Optional[_Union[ActionKind, str]] = ..., card: _Optional[int] = ..., call: _Optional[_Union[Call, str]] = ...) -> None: ...

class Event(_message.Message):
    __slots__ = ("round_started", "played", "passed", "round_scored", "hands_chosen")
    ROUND_STARTED_FIELD_NUMBER: _ClassVar[int]
    PLAYED_FIELD_NUMBER: _ClassVar[int]
    PASSED_FIELD_NUMBER: _ClassVar[int]
    ROUND_SCORED_FIELD_NUMBER: _ClassVar[int]
    HANDS_CHOSEN_FIELD_NUMBER: _ClassVar[int]
    round_started: RoundStarted
    played: Played
    passed: Passed
    round_scored: RoundScored
    hands_chosen: HandsChosen
    def __init__(self, round_started: _Optional[_Union[RoundStarted, _Mapping]] = ..., played: _Optional[_Union[Played, _Mapping]] = ..., passed: _Optional[_Union[Passed, _Mapping]] = ..., round_scored: _Optional[_Union[RoundScored, _Mapping]] = ..., hands_chosen: _Optional[_Union[HandsChosen, _Mapping]] = ...) -> None: ...

class RoundStarted(_message.Message):
    __slots__ = ("round", "opener", "hand")
    ROUND_FIELD_NUMBER: _ClassVar[int]
    OPENER_FIELD_NUMBER: _ClassVar[int]
    HAND_FIELD_NUMBER: _ClassVar[int]
    round: int
    opener: int
    hand: _containers.RepeatedScalarFieldContainer[int]
    def __init__(self, round: _Optional[int] = ..., opener: _Optional[int] = ..., hand: _Optional[_Iterable[int]] = ...) -> None: ...

class Played(_message.Message):
    __slots__ = ("seat", "card", "call")
    SEAT_FIELD_NUMBER: _ClassVar[int]
    CARD_FIELD_NUMBER: _ClassVar[int]
    CALL_FIELD_NUMBER: _ClassVar[int]
    seat: int
    card: int
    call: Call
    def __init__(self, seat: _Optional[int] = ..., card: _Optional[int] = ..., call: _Optional[_Union[Call, str]] = ...) -> None: ...

class Passed(_message.Message):
    __slots__ = ("seat",)
    SEAT_FIELD_NUMBER: _ClassVar[int]
    seat: int
    def __init__(self, seat: _Optional[int] = ...) -> None: ...

class RoundScored(_message.Message):
    __slots__ = ("seat", "points")
    SEAT_FIELD_NUMBER: _ClassVar[int]
    POINTS_FIELD_NUMBER: _ClassVar[int]
    seat: int
    points: int
    def __init__(self, seat: _Optional[int] = ..., points: _Optional[int] = ...) -> None: ...

class HandsChosen(_message.Message):
    __slots__ = ("kept", "ditched")
    KEPT_FIELD_NUMBER: _ClassVar[int]
    DITCHED_FIELD_NUMBER: _ClassVar[int]
    kept: _containers.RepeatedScalarFieldContainer[int]
    ditched: _containers.RepeatedScalarFieldContainer[int]
    def __init__(self, kept: _Optional[_Iterable[int]] = ..., ditched: _Optional[_Iterable[int]] = ...) -> None: ...
