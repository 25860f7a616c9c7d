from google.protobuf.internal import containers as _containers
from google.protobuf.internal import enum_type_wrapper as _enum_type_wrapper
from google.protobuf import descriptor as _descriptor
from google.protobuf import message as _message
from typing import ClassVar as _ClassVar, Iterable as _Iterable, Mapping as _Mapping, Optional as _Optional, Union as _Union

DESCRIPTOR: _descriptor.FileDescriptor

class LastCard(int, metaclass=_enum_type_wrapper.EnumTypeWrapper):
    __slots__ = ()
    LAST_CARD_UNSPECIFIED: _ClassVar[LastCard]
    LAST_CARD_TURN: _ClassVar[LastCard]
    LAST_CARD_LAID: _ClassVar[LastCard]

class Phase(int, metaclass=_enum_type_wrapper.EnumTypeWrapper):
    __slots__ = ()
    PHASE_UNSPECIFIED: _ClassVar[Phase]
    PHASE_START: _ClassVar[Phase]
    PHASE_THROW_DRAWN: _ClassVar[Phase]
    PHASE_LAY: _ClassVar[Phase]
    PHASE_OVER: _ClassVar[Phase]

class Suit(int, metaclass=_enum_type_wrapper.EnumTypeWrapper):
    __slots__ = ()
    SUIT_UNSPECIFIED: _ClassVar[Suit]
    SUIT_CLUBS: _ClassVar[Suit]
    SUIT_DIAMONDS: _ClassVar[Suit]
    SUIT_HEARTS: _ClassVar[Suit]
    SUIT_SPADES: _ClassVar[Suit]

class ActionKind(int, metaclass=_enum_type_wrapper.EnumTypeWrapper):
    __slots__ = ()
    ACTION_KIND_UNSPECIFIED: _ClassVar[ActionKind]
    ACTION_KIND_THROW: _ClassVar[ActionKind]
    ACTION_KIND_DRAW: _ClassVar[ActionKind]
    ACTION_KIND_LAY: _ClassVar[ActionKind]
LAST_CARD_UNSPECIFIED: LastCard
LAST_CARD_TURN: LastCard
LAST_CARD_LAID: LastCard
PHASE_UNSPECIFIED: Phase
PHASE_START: Phase
PHASE_THROW_DRAWN: Phase
PHASE_LAY: Phase
PHASE_OVER: Phase
SUIT_UNSPECIFIED: Suit
SUIT_CLUBS: Suit
SUIT_DIAMONDS: Suit
SUIT_HEARTS: Suit
SUIT_SPADES: Suit
ACTION_KIND_UNSPECIFIED: ActionKind
ACTION_KIND_THROW: ActionKind
ACTION_KIND_DRAW: ActionKind
ACTION_KIND_LAY: ActionKind

class View(_message.Message):
    __slots__ = ("seat", "options", "turns", "phase", "hand", "hand_sizes", "game_card", "discards", "stock_size", "actions", "events")
    SEAT_FIELD_NUMBER: _ClassVar[int]
    OPTIONS_FIELD_NUMBER: _ClassVar[int]
    TURNS_FIELD_NUMBER: _ClassVar[int]
    PHASE_FIELD_NUMBER: _ClassVar[int]
    HAND_FIELD_NUMBER: _ClassVar[int]
    HAND_SIZES_FIELD_NUMBER: _ClassVar[int]
    GAME_CARD_FIELD_NUMBER: _ClassVar[int]
    DISCARDS_FIELD_NUMBER: _ClassVar[int]
    STOCK_SIZE_FIELD_NUMBER: _ClassVar[int]
    ACTIONS_FIELD_NUMBER: _ClassVar[int]
    EVENTS_FIELD_NUMBER: _ClassVar[int]
    seat: int
    options: Options
    turns: int
    phase: Phase
    hand: _containers.RepeatedCompositeFieldContainer[Card]
    hand_sizes: _containers.RepeatedScalarFieldContainer[int]
    game_card: Card
    discards: _containers.RepeatedCompositeFieldContainer[Card]
    stock_size: int
    actions: _containers.RepeatedCompositeFieldContainer[Action]
    events: _containers.RepeatedCompositeFieldContainer[Event]
    def __init__(self, seat: _Optional[int] = ..., options: _Optional[_Union[Options, _Mapping]] = ..., turns: _Optional[int] = ..., phase: _Optional[_Union[Phase, str]] = ..., hand: _Optional[_Iterable[_Union[Card, _Mapping]]] = ..., hand_sizes: _Optional[_Iterable[int]] = ..., game_card: _Optional[_Union[Card, _Mapping]] = ..., discards: _Optional[_Iterable[_Union[Card, _Mapping]]] = ..., stock_size: _Optional[int] = ..., actions: _Optional[_Iterable[_Union[Action, _Mapping]]] = ..., events: _Optional[_Iterable[_Union[Event, _Mapping]]] = ...) -> None: ...

class Options(_message.Message):
    __slots__ = ("decks", "hand_size", "last_card", "turn_limit")
    DECKS_FIELD_NUMBER: _ClassVar[int]
    HAND_SIZE_FIELD_NUMBER: _ClassVar[int]
    LAST_CARD_FIELD_NUMBER: _ClassVar[int]
    TURN_LIMIT_FIELD_NUMBER: _ClassVar[int]
    decks: int
    hand_size: int
    last_card: LastCard
    turn_limit: int
    def __init__(self, decks: _Optional[int] = ..., hand_size: _Optional[int] = ..., last_card: _Optional[_Union[LastCard, str]] = ..., turn_limit: _Optional[int] = ...) -> None: ...

class Card(_message.Message):
    __slots__ = ("rank", "suit", "joker")
    RANK_FIELD_NUMBER: _ClassVar[int]
    SUIT_FIELD_NUMBER: _ClassVar[int]
    JOKER_FIELD_NUMBER: _ClassVar[int]
    rank: int
    suit: Suit
    joker: bool
    def __init__(self, rank: _Optional[int] = ..., suit: _Optional[_Union[Suit, str]] = ..., joker: bool = ...) -> None: ...

class Action(_message.Message):
    __slots__ = ("kind", "cards")
    KIND_FIELD_NUMBER: _ClassVar[int]
    CARDS_FIELD_NUMBER: _ClassVar[int]
    kind: ActionKind
    cards: _containers.RepeatedCompositeFieldContainer[Card]
    def __init__(self, kind: _Optional[_Union[ActionKind, str]] = ..., cards: _Optional[_Iterable[_Union[Card, _Mapping]]] = ...) -> None: ...

class Event(_message.Message):
    __slots__ = ("dealt", "threw", "drew", "laid", "bad_joker", "blocked", "reshuffled")
    DEALT_FIELD_NUMBER: _ClassVar[int]
    THREW_FIELD_NUMBER: _ClassVar[int]
    DREW_FIELD_NUMBER: _ClassVar[int]
    LAID_FIELD_NUMBER: _ClassVar[int]
    BAD_JOKER_FIELD_NUMBER: _ClassVar[int]
    BLOCKED_FIELD_NUMBER: _ClassVar[int]
    RESHUFFLED_FIELD_NUMBER: _ClassVar[int]
    dealt: Dealt
    threw: Threw
    drew: Drew
    laid: Laid
    bad_joker: BadJoker
    blocked: Blocked
    reshuffled: Reshuffled
    def __init__(self, dealt: _Optional[_Union[Dealt, _Mapping]] = ..., threw: _Optional[_Union[Threw, _Mapping]] = ..., drew: _Optional[_Union[Drew, _Mapping]] = ..., laid: _Optional[_Union[Laid, _Mapping]] = ..., bad_joker: _Optional[_Union[BadJoker, _Mapping]] = ..., blocked: _Optional[_Union[Blocked, _Mapping]] = ..., reshuffled: _Optional[_Union[Reshuffled, _Mapping]] = ...) -> None: ...

class Dealt(_message.Message):
    __slots__ = ("hand", "game_card")
    HAND_FIELD_NUMBER: _ClassVar[int]
    GAME_CARD_FIELD_NUMBER: _ClassVar[int]
    hand: _containers.RepeatedCompositeFieldContainer[Card]
    game_card: Card
    def __init__(self, hand: _Optional[_Iterable[_Union[Card, _Mapping]]] = ..., game_card: _Optional[_Union[Card, _Mapping]] = ...) -> None: ...

class Threw(_message.Message):
    __slots__ = ("seat", "cards")
    SEAT_FIELD_NUMBER: _ClassVar[int]
    CARDS_FIELD_NUMBER: _ClassVar[int]
    seat: int
    cards: _containers.RepeatedCompositeFieldContainer[Card]
    def __init__(self, seat: _Optional[int] = ..., cards: _Optional[_Iterable[_Union[Card, _Mapping]]] = ...) -> None: ...

class Drew(_message.Message):
    __slots__ = ("seat", "card")
    SEAT_FIELD_NUMBER: _ClassVar[int]
    CARD_FIELD_NUMBER: _ClassVar[int]
    seat: int
    card: Card
    def __init__(self, seat: _Optional[int] = ..., card: _Optional[_Union[Card, _Mapping]] = ...) -> None: ...

class Laid(_message.Message):
    __slots__ = ("seat", "card")
    SEAT_FIELD_NUMBER: _ClassVar[int]
    CARD_FIELD_NUMBER: _ClassVar[int]
    seat: int
    card: Card
    def __init__(self, seat: _Optional[int] = ..., card: _Optional[_Union[Card, _Mapping]] = ...) -> None: ...

class BadJoker(_message.Message):
    __slots__ = ("seat", "discarded")
    SEAT_FIELD_NUMBER: _ClassVar[int]
    DISCARDED_FIELD_NUMBER: _ClassVar[int]
    seat: int
    discarded: bool
    def __init__(self, seat: _Optional[int] = ..., discarded: bool = ...) -> None: ...

class Blocked(_message.Message):
    __slots__ = ("seat",)
    SEAT_FIELD_NUMBER: _ClassVar[int]
    seat: int
    def __init__(self, seat: _Optional[int] = ...) -> None: ...

class Reshuffled(_message.Message):
    __slots__ = ("stock_size",)
    STOCK_SIZE_FIELD_NUMBER: _ClassVar[int]
    stock_size: int
    def __init__(self, stock_size: _Optional[int] = ...) -> None: ...
