"""A stored game is a deal and indexes into the legal labels, so neither may ever change.

A change to a file in playthroughs/ needs a new rules version. To write the files anew, run
`python -m tests.games.test_playthroughs`.
"""

from pathlib import Path

import pytest

from arena.games.interface.chance import Chance
from arena.games.registry import load_game

OPTIONS = {"bad-bunnies": {"target_score": 20}, "good-joker-bad-joker": {"hand_size": 12}}


def golden_file(game_id):
    return Path(__file__).parent / "playthroughs" / f"{game_id}.txt"


def playthrough(game_id):
    game = load_game(game_id)
    options = game.settle(3, game.options_type(**OPTIONS[game_id]))
    state = game.start(3, options, Chance(b"golden"))
    lines = [f"rules version {game.rules_version}"]
    while state.seat is not None:
        legal = state.legal()
        label = legal[Chance(b"choices").shuffle(str(len(lines)), len(legal))[0]]
        hand = " ".join(game.reveal(state)["hands"][state.seat])
        lines.append(f"seat {state.seat} | {hand} | {', '.join(legal)} | {label}")
        state.apply(label)
    return [*lines, f"scores {list(state.scores())}, places {list(state.places())}"]


@pytest.mark.parametrize("game_id", OPTIONS)
def test_a_deal_gives_the_same_cards_and_the_same_order_of_labels_for_ever(game_id):
    assert playthrough(game_id) == golden_file(game_id).read_text().splitlines()


if __name__ == "__main__":
    for game_id in OPTIONS:
        golden_file(game_id).write_text("\n".join(playthrough(game_id)) + "\n")
