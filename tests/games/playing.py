"""Playing games in process, without a referee."""

from random import Random
from time import perf_counter

from arena.games.interface.chance import Chance
from arena.games.interface.game import Observer
from arena.games.registry import game_ids, load_game
from arena.sdk import Turn
from arena.wire.v1 import bot_pb2

TABLES = [(game_id, players) for game_id in game_ids() for players in load_game(game_id).seats]


def start(game, players=2, seed=0, **options):
    settled = game.settle(players, game.options_type(**options))
    return game.start(players, settled, Chance(f"deal {seed}".encode()))


def play(state, *labels):
    for label in labels:
        assert label in state.legal()
        state.apply(label)
    return state


def random_steps(state, seed=0):
    """Plays to the end, and yields each label just before it is applied."""
    rng = Random(seed)
    while state.seat is not None:
        label = rng.choice(state.legal())
        yield label
        state.apply(label)


def turn_of(view, legal, rng, move_ms=3_600_000):
    message = bot_pb2.Turn(seat=view.seat, legal=legal, move_ms=move_ms, time_left_ms=move_ms)
    message.view.Pack(view)
    return Turn(message, rng, perf_counter())


def play_bots(game, bots, seed=0, move_ms=3_600_000, **options):
    """The final state of one game between SDK bots, which are given by seat."""
    state = start(game, len(bots), seed, **options)
    observer = Observer(game, state, len(bots))
    acts = [bot().act if isinstance(bot, type) else bot for bot in bots]
    rngs = [Random(f"{seed} {seat}") for seat in range(len(bots))]
    while (seat := state.seat) is not None:
        legal = state.legal()
        if len(legal) == 1:
            play(state, legal[0])
        else:
            play(state, acts[seat](turn_of(observer.view(seat), legal, rngs[seat], move_ms)))
    return state


def win_share(game, bot, rival, deals, **options):
    """The share of two-seat games that `bot` wins, with each deal played from both seats."""
    wins = sum(
        play_bots(game, bots, seed, **options).places()[seat] == 1
        for seed in range(deals)
        for seat, bots in enumerate([(bot, rival), (rival, bot)])
    )
    return wins / (2 * deals)


class Stacked(Chance):
    """Gives the listed order for some shuffles."""

    def __init__(self, orders):
        super().__init__(b"stacked")
        self._orders = orders

    def shuffle(self, name, size):
        return list(self._orders.get(name) or super().shuffle(name, size))
