"""A built-in bot: it takes the action that is most likely to be right, and never bluffs."""

from math import comb

from arena.sdk import Turn, serve


def act(turn: Turn) -> str:
    view = turn.data

    def chance_of(count: int, face: int) -> float:
        unseen, needed = view["other_dice"], max(0, count - view["dice"].count(face))
        ways = sum(comb(unseen, hits) * 5 ** (unseen - hits) for hits in range(needed, unseen + 1))
        return float(ways / 6**unseen)

    def merit(label: str) -> float:
        if label == "liar":
            return 1 - chance_of(*view["bid"])
        return chance_of(*map(int, label.split("x")))

    return max(turn.legal, key=merit)


if __name__ == "__main__":
    serve(act)
