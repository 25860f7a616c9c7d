"""The promises that every game keeps, each checked by playing one game from a seed."""

import random
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from hashlib import sha256
from random import Random
from typing import Any

from arena.games.interface.chance import Chance
from arena.games.interface.game import AnyGame, Observer, partners_differ
from arena.games.interface.open_actions import IllegalActionError
from arena.games.interface.state import State, random_choice
from arena.model.text import one_line

Policy = Callable[[Sequence[str]], str]
"""It chooses among labels."""


class ContractError(Exception):
    """A game broke one of its promises."""


Draw = tuple[str, str]
"""A method of Chance, and the name that it was given."""


class _WatchedChance(Chance):
    """It lists its draws. That named `altered` comes out otherwise, and all others as dealt."""

    def __init__(self, seed: bytes, altered: Draw | None = None, salt: bytes = b"") -> None:
        super().__init__(seed)
        self.draws: list[Draw] = []
        self._altered = altered
        self._salt = salt

    def _alters(self, draw: Draw) -> bool:
        self.draws.append(draw)
        return draw == self._altered

    def shuffle(self, name: str, size: int) -> list[int]:
        order = super().shuffle(name, size)
        if self._alters(("shuffle", name)) and size > 1:
            # Only a few places, so that some seat is likely to hold what it held.
            rng = Random(self._salt)
            for _ in range(rng.randint(1, 4)):
                first, second = rng.sample(range(size), 2)
                order[first], order[second] = order[second], order[first]
        return order

    def roll(self, name: str, sides: int) -> int:
        face = super().roll(name, sides)
        if self._alters(("roll", name)) and sides > 1:
            return (face + Random(self._salt).randrange(sides - 1)) % sides + 1
        return face

    def pick(self, name: str, weights: Sequence[float]) -> int:
        index = super().pick(name, weights)
        if self._alters(("pick", name)):
            others = [at for at, weight in enumerate(weights) if weight > 0 and at != index]
            return Random(self._salt).choice(others or [index])
        return index


@dataclass(frozen=True)
class _Moment:
    """A game just before one step, or at its end. The lists go by seat."""

    seat: int | None
    legal: tuple[str, ...]
    examples: tuple[str, ...]
    """In an open turn, a few random actions."""
    scores: list[float]
    views: list[bytes]
    known: list[object]
    draws: int
    """How many there have been."""

    def sent_to(self, seat: int) -> dict[str, object]:
        """Any seat can be sent these at any step, since a fault can end the game there."""
        sent: dict[str, object] = {"its view": self.views[seat], "the scores": self.scores}
        sent["its labels"] = self.legal if seat == self.seat else ()
        sent["its random action"] = self.examples if seat == self.seat else ()
        return sent

    @property
    def choices(self) -> tuple[str, ...]:
        return self.legal or tuple(dict.fromkeys(self.examples))


@dataclass(frozen=True)
class GameSetup:
    game: AnyGame
    players: int
    options: Any
    """Settled."""

    def start(self, chance: Chance) -> State:
        state: State = self.game.start(self.players, self.options, chance)
        return state

    @property
    def has_secrets(self) -> bool:
        return self.game.known_to(self.start(Chance(b"")), 0) is not NotImplemented

    def play(
        self, chance: Chance, rng: Random, policy: Policy | None = None
    ) -> tuple[list[str], State]:
        """The actions of a whole game, in which no view is made, and its last state."""
        state, labels = self.start(chance), []
        while state.seat is not None:
            legal = state.legal()
            labels.append(policy(legal) if policy and legal else random_choice(state, rng))
            state.apply(labels[-1])
        return labels, state

    def moments(self, chance: _WatchedChance, labels: Sequence[str]) -> Iterator[_Moment]:
        """Replays the labels for as long as they are legal."""
        state = self.start(chance)
        observer = Observer(self.game, state, self.players)
        seats = range(self.players)
        for label in [*labels, None]:
            legal = () if state.seat is None else tuple(state.legal())
            views = [observer.packed_view(seat) for seat in seats]
            known = [self.game.known_to(state, seat) for seat in seats]
            examples, scores = examples_of(state), list(state.scores())
            yield _Moment(state.seat, legal, examples, scores, views, known, len(chance.draws))
            if label is None or not is_legal(state, label):
                return
            state.apply(label)


def examples_of(state: State) -> tuple[str, ...]:
    if state.seat is None or state.legal():
        return ()
    return tuple(state.random_action(state.seat, Chance(seed)) for seed in (b"one", b"other"))


def is_legal(state: State, action: str) -> bool:
    if state.seat is None or state.legal():
        return state.seat is not None and action in state.legal()
    try:
        state.validate(state.seat, action)
    except IllegalActionError:
        return False
    return True


def check_ending(table: GameSetup, rng: Random, policy: Policy | None = None) -> int:
    """Returns the number of steps. The guard round a game raises what there is to raise."""
    labels, state = table.play(Chance(rng.randbytes(16)), rng, policy)
    teams = table.game.seat_teams(table.players, table.options) or range(table.players)
    if partners_differ(teams, places := state.places()):
        raise ContractError(f"partners must finish in one place, but the places were {places}")
    return len(labels)


def check_replay(table: GameSetup, rng: Random) -> int:
    """Returns the number of steps. The two replays take turns, as the games of a batch do."""
    deal, before = rng.randbytes(16), random.getstate()
    labels, end = table.play(Chance(deal), rng)
    scores = list(end.scores())
    replays = [table.moments(_WatchedChance(deal), labels) for _ in range(2)]
    pairs = list(zip(*replays, strict=False))
    if random.getstate() != before:
        raise ContractError(
            "it uses the module `random`, which all games in a process share; draw from `chance`. "
            "For code that you cannot change, seed `random` from `chance` before each call, and "
            "put it back afterwards with random.getstate() and random.setstate()"
        )
    step = next((at for at, (one, other) in enumerate(pairs) if one != other), len(pairs) - 1)
    one, other = pairs[step]
    if one != other or (step, one.seat, one.scores) != (len(labels), None, scores):
        raise ContractError(
            f"the same seed and labels did not give the same game, from step {step}; draw from "
            "`chance` alone, share no list between games, and change nothing in `view`"
        )
    return len(labels)


def check_showing(table: GameSetup, rng: Random) -> int:
    """Calls what replays and exports call. Returns the number of steps."""
    game, state, steps = table.game, table.start(Chance(rng.randbytes(16))), 0
    observer = Observer(game, state, table.players)
    game.seat_names(table.players, table.options)
    while True:
        game.reveal(state)
        for view in map(observer.view, range(table.players)):
            game.narrate(view)
            if game.drawing and len(game.drawing.draw(view).seats) != table.players:
                raise ContractError("its drawing must have one shape for each seat")
        if state.seat is None:
            game.end_reason(state)
            return steps
        game.is_move_public(state)
        state.apply(random_choice(state, rng))
        steps += 1


def repeated_draw(table: GameSetup, rng: Random) -> Draw | None:
    chance = _WatchedChance(rng.randbytes(16))
    table.play(chance, rng)
    seen: set[Draw] = set()
    for draw in chance.draws:
        if draw in seen:
            return draw
        seen.add(draw)
    return None


def fingerprint(table: GameSetup, rng: Random) -> str:
    """Of all that the seats of one game are sent, for comparing two processes."""
    deal, digest = rng.randbytes(16), sha256()
    labels, _ = table.play(Chance(deal), rng)
    for moment in table.moments(_WatchedChance(deal), labels):
        digest.update(ascii((moment.seat, moment.choices, moment.scores, moment.views)).encode())
    return digest.hexdigest()


def check_secrets(table: GameSetup, rng: Random, twins: int) -> int:
    """Compares a game with twins that differ from it in one draw or in one choice.

    Returns how often a seat's messages were compared across a difference that it may not know of.
    """
    deal = rng.randbytes(16)
    labels, _ = table.play(Chance(deal), rng)
    chance = _WatchedChance(deal)
    original = list(table.moments(chance, labels))
    choices = [step for step, moment in enumerate(original) if len(moment.choices) > 1]
    compared = 0
    for _ in range(twins):
        if chance.draws:
            kind, name = draw = rng.choice(chance.draws)
            at = chance.draws.index(draw)
            first = next(step for step, moment in enumerate(original) if moment.draws > at)
            twin = table.moments(_WatchedChance(deal, draw, rng.randbytes(8)), labels)
            compared += _compare(original, twin, first, None, f"the {kind} '{name}'")
        if choices:
            step = rng.choice(choices)
            chooser, legal = original[step].seat, original[step].choices
            other = rng.choice([it for it in legal if it != labels[step]])
            twin = table.moments(_WatchedChance(deal), [*labels[:step], other, *labels[step + 1 :]])
            both = " or ".join(f"'{one_line(it, 60)}'" for it in (labels[step], other))
            secret = f"whether seat {chooser} chose {both} at step {step}"
            compared += _compare(original, twin, step + 1, chooser, secret)
    return compared


def _compare(
    original: list[_Moment], twin: Iterator[_Moment], first: int, chooser: int | None, secret: str
) -> int:
    """From step `first`, holds each seat's messages equal until it may tell the games apart."""
    unaware = set(range(len(original[0].known))) - {chooser}
    compared = 0
    for step, (ours, theirs) in enumerate(zip(original, twin, strict=False)):
        if step < first:
            continue
        unaware = {seat for seat in unaware if ours.known[seat] == theirs.known[seat]}
        over = None in (ours.seat, theirs.seat)
        # That a game is over, and with which scores, is for all to know.
        if not unaware or (over and (ours.seat, ours.scores) != (theirs.seat, theirs.scores)):
            break
        for seat in unaware:
            for part, sent in ours.sent_to(seat).items():
                if sent != theirs.sent_to(seat)[part]:
                    raise ContractError(
                        f"before step {step}, seat {seat} is sent something hidden: "
                        f"it can learn of {secret} from {part}, though not from `known_to`"
                    )
        compared += len(unaware)
    return compared
