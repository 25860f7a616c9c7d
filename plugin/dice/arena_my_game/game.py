"""Liar's Dice. Replace these rules with your own."""

from dataclasses import dataclass
from pathlib import Path
from typing import Any

from arena.games import Chance, Game, GenericView, State, generic_view, setting

FACES = range(1, 7)
CALL = "liar"


@dataclass(frozen=True)
class Options:
    """What a tournament file may set under [options]."""

    dice: int = setting(3, "the dice that each seat rolls", 1, 10)
    rounds: int = setting(5, "the rounds in a game", 1, 100)


class Table(State):
    """One game in progress, with everything that is hidden."""

    events: list[dict[str, Any]]

    def __init__(self, players: int, options: Options, chance: Chance) -> None:
        self.players = players
        self.options = options
        self.chance = chance
        self.points = [0] * players
        self.events = []
        self.start_round(1)

    def start_round(self, number: int) -> None:
        self.round = number
        self.seat = (number - 1) % self.players
        self.bid = (0, FACES[-1])  # (count, face); every real bid is higher
        self.cups = [self.roll_cup(seat) for seat in range(self.players)]

    def roll_cup(self, seat: int) -> list[int]:
        # A draw depends on its name, so each needs its own. Never use the module `random`.
        names = [f"round {self.round} seat {seat} die {die}" for die in range(self.options.dice)]
        return sorted(self.chance.roll(name, len(FACES)) for name in names)

    def legal(self) -> list[str]:
        counts = range(1, self.players * self.options.dice + 1)
        bids = [f"{count}x{face}" for count in counts for face in FACES if (count, face) > self.bid]
        return [CALL, *bids] if self.bid[0] else bids

    def apply(self, label: str) -> None:
        assert self.seat is not None
        if label == CALL:
            self.call(self.seat)
        else:
            count, face = map(int, label.split("x"))
            self.bid = (count, face)
            self.events.append({"seat": self.seat, "bid": self.bid})
            self.seat = (self.seat + 1) % self.players

    def call(self, caller: int) -> None:
        count, face = self.bid
        is_true = sum(cup.count(face) for cup in self.cups) >= count
        winner = (caller - 1) % self.players if is_true else caller
        self.points[winner] += 1
        self.events.append({"seat": caller, "cups": self.cups, "winner": winner})
        if self.round < self.options.rounds:
            self.start_round(self.round + 1)
        else:
            self.seat = None

    def scores(self) -> list[int]:
        return self.points


class LiarsDice(Game[Options, Table, GenericView]):
    title = "Liar's Dice"
    seats = range(2, 7)
    rules_version = 1  # Raise it when a change would alter a stored game.
    options_type = Options
    builtins = {"greedy": Path(__file__).with_name("greedy.py")}  # noqa: RUF012

    def start(self, players: int, options: Options, chance: Chance) -> Table:
        return Table(players, options, chance)

    def view(self, state: Table, seat: int, since: int) -> GenericView:
        """Only what `seat` may know. `since` is how many of the events it has been sent."""
        cup, (count, face) = state.cups[seat], state.bid
        bid = f"bid {count}x{face}" if count else "no bid"
        return generic_view(
            text=f"round {state.round}; dice {cup}; {bid}; points {state.points}",
            data={
                "round": state.round,
                "dice": cup,
                "other_dice": (state.players - 1) * state.options.dice,
                "bid": state.bid if count else None,
                "points": state.points,
                "events": state.events[since:],
            },
        )

    def rules_in_words(self, players: int, options: Options) -> str:
        return (
            f"In each of {options.rounds} rounds, every seat secretly rolls {options.dice} dice. "
            "A bid such as 3x5 says that at least three of all the dice show a 5. In turn, each "
            "seat bids higher or calls 'liar'. After a call, the one who was right gains a point."
        )

    def known_to(self, state: Table, seat: int) -> object:
        """What the rules let `seat` know. `arena check-game` holds `view` to it."""
        return state.cups[seat], state.events

    def reveal(self, state: Table) -> dict[str, Any]:
        """What replays and exports show of each step."""
        return {"cups": state.cups, "points": state.points}
