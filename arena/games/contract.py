"""The promises that every game keeps, checked by playing it."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from random import Random
from typing import Any

from arena.games.chance import Chance
from arena.games.interface import AnyGame, Observer, State
from arena.model.results import places_by

MAX_STEPS = 100_000


class ContractError(Exception):
    """A game broke one of its promises."""


class _SwappedChance(Chance):
    """The same deal, but for a few cards that trade places in one shuffle."""

    def __init__(self, seed: bytes, name: str, swap_seed: float) -> None:
        super().__init__(seed)
        self._name = name
        self._swap_seed = swap_seed

    def shuffle(self, name: str, size: int) -> list[int]:
        order = super().shuffle(name, size)
        if name == self._name and size > 1:
            rng = Random(self._swap_seed)
            for _ in range(rng.randint(1, 4)):
                first, second = rng.sample(range(size), 2)
                order[first], order[second] = order[second], order[first]
        return order


class _RecordingChance(Chance):
    def __init__(self, seed: bytes) -> None:
        super().__init__(seed)
        self.names: list[str] = []

    def shuffle(self, name: str, size: int) -> list[int]:
        self.names.append(name)
        return super().shuffle(name, size)


@dataclass(frozen=True)
class _Moment:
    """A game just before one step, or at its end. The lists go by seat."""

    seat: int | None
    legal: tuple[str, ...]
    revealed: dict[str, Any]
    known: list[object]
    sent: list[object]


@dataclass(frozen=True)
class _Table:
    game: AnyGame
    players: int
    options: Any

    def start(self, chance: Chance) -> State:
        state: State = self.game.start(self.players, self.options, chance)
        return state

    def moments(self, chance: Chance, labels: Sequence[str]) -> Iterator[_Moment]:
        """Replays the labels for as long as they are legal."""
        state = self.start(chance)
        observer = Observer(self.game, state, self.players)
        seats = range(self.players)
        for label in [*labels, None]:
            legal = () if state.seat is None else tuple(state.legal())
            # Any seat can be sent a view at any step, since a fault can end the game there.
            sent: list[object] = [
                (observer.packed_view(seat), legal if seat == state.seat else (), state.scores())
                for seat in seats
            ]
            known = [self.game.known_to(state, seat) for seat in seats]
            yield _Moment(state.seat, legal, self.game.reveal(state), known, sent)
            if label is None or label not in legal:
                return
            state.apply(label)


def check_contract(
    game: AnyGame, players: int, options: Any, *, games: int = 3, twins: int = 40, seed: int = 0
) -> int:
    """Raises ContractError unless random games end, replay exactly and keep their secrets.

    Each game gets `twins` copies that differ in a shuffle or in one choice. Returns how often a
    seat's view was compared across a difference that it may not know of.
    """
    table = _Table(game, players, game.settle(players, options))
    rng = Random(seed)
    compared = 0
    for _ in range(games):
        deal = rng.randbytes(16)
        chance = _RecordingChance(deal)
        labels = _play_to_the_end(table, chance, rng)
        original = list(table.moments(Chance(deal), labels))
        if original != list(table.moments(Chance(deal), labels)) or original[-1].seat is not None:
            raise ContractError("the same seed and labels did not give the same game")
        choices = [step for step, moment in enumerate(original) if len(moment.legal) > 1]
        for _ in range(twins):
            if chance.names:
                swapped = _SwappedChance(deal, rng.choice(chance.names), rng.random())
                compared += _compare(original, table.moments(swapped, labels), len(original))
            if choices:
                step = rng.choice(choices)
                other = rng.choice([it for it in original[step].legal if it != labels[step]])
                changed = [*labels[:step], other, *labels[step + 1 :]]
                compared += _compare(original, table.moments(Chance(deal), changed), step)
    return compared


def _play_to_the_end(table: _Table, chance: Chance, rng: Random) -> list[str]:
    state = table.start(chance)
    labels: list[str] = []
    while state.seat is not None:
        legal = state.legal()
        if len(labels) == MAX_STEPS:
            raise ContractError(f"a game had not ended after {MAX_STEPS:,} steps")
        if state.seat not in range(table.players):
            raise ContractError(f"step {len(labels)} belongs to seat {state.seat}, which is none")
        if not legal or len(set(legal)) != len(legal):
            raise ContractError(f"step {len(labels)} has no labels, or one twice: {legal}")
        labels.append(rng.choice(legal))
        state.apply(labels[-1])
    places = list(state.places())
    if not len(state.scores()) == len(places) == table.players:
        raise ContractError("scores and places must have one entry for each seat")
    if places != places_by([-place for place in places]):
        raise ContractError(f"places must start at 1 and skip after a tie, not {places}")
    return labels


def _compare(original: list[_Moment], twin: Iterator[_Moment], changed_step: int) -> int:
    """Holds each seat's messages equal until it may first tell the two games apart."""
    unaware = set(range(len(original[0].known)))
    compared = 0
    for step, (ours, theirs) in enumerate(zip(original, twin, strict=False)):
        unaware = {seat for seat in unaware if ours.known[seat] == theirs.known[seat]}
        if not unaware:
            break
        for seat in unaware:
            if ours.sent[seat] != theirs.sent[seat]:
                raise ContractError(f"before step {step}, seat {seat} is sent something hidden")
        if step > changed_step or ours.revealed != theirs.revealed:
            compared += len(unaware)
        if step == changed_step and ours.seat is not None:
            unaware.discard(ours.seat)
    return compared
