from collections import Counter
from dataclasses import asdict
from itertools import combinations, groupby, permutations, product
from random import Random
from statistics import fmean

import pytest
import trueskill
from trueskill.mathematics import Gaussian

from arena.model.results import places_by
from arena.stats.ratings import Parameters, Results, cautious_rating, converged_skills

USUAL = Parameters()


def results_of(games):
    results = Results()
    for places in games:
        results.add(places)
    return results


def skills_of(games, parameters=USUAL):
    return converged_skills(results_of(games), (), parameters)


def ratings_of(games):
    played = results_of(games).games()
    skills = skills_of(games).items()
    return {bot: cautious_rating(it.mu, played[bot], len(games[0]), USUAL) for bot, it in skills}


def wins(winner, loser, count):
    return [{winner: 1, loser: 2}] * count


def play(rng, strengths, table, grain=1):
    """Merits are rounded, so that some places are shared."""
    merits = [round(grain * rng.gauss(strengths[bot])) for bot in table]
    return dict(zip(table, places_by(merits), strict=True))


def random_games(rng, seats, count, bots=10, grain=1):
    strengths = {f"bot {number}": rng.gauss() for number in range(bots)}
    return [play(rng, strengths, rng.sample(list(strengths), seats), grain) for _ in range(count)]


def in_chain_order(games):
    """Bots that share a place go by their lead, and in every order where that is equal too."""
    leads, counts = Counter(), Counter()
    for game in games:
        for bot, rival in permutations(game, 2):
            leads[bot] += (game[bot] < game[rival]) - (game[bot] > game[rival])

    def position(seat):
        return seat[1], leads[seat[0]]

    for game in games:
        groups = groupby(sorted(game.items(), key=position), position)
        orders = list(product(*(permutations(it) for _, it in groups)))
        counts.update({sum(order, ()): 1 / len(orders) for order in orders})
    return counts


def moved_by_the_package(games, parameters):
    """Returns how far the package's own update moves the converged ratings, at the most.

    It finds each game's messages with the ratings held still. They must then give those ratings.
    """
    environment, skills = trueskill.TrueSkill(**asdict(parameters)), skills_of(games, parameters)
    ratings = {bot: Gaussian(parameters.mu, parameters.sigma) for bot in skills}
    for places, count in in_chain_order(games).items():
        bots, ranks = zip(*places, strict=True)
        messages = [Gaussian() for _ in bots]
        for _ in range(12):
            rest = [Gaussian(*skills[bot]) / it for bot, it in zip(bots, messages, strict=True)]
            teams = [(environment.create_rating(it.mu, it.sigma),) for it in rest]
            rated = environment.rate(teams, ranks)
            messages = [new / old for (new,), old in zip(rated, rest, strict=True)]
        for bot, it in zip(bots, messages, strict=True):
            ratings[bot] *= Gaussian(pi=count * it.pi, tau=count * it.tau)
    pairs = [(ratings[bot], skill) for bot, skill in skills.items()]
    return max(max(abs(new.mu - old.mu), abs(new.sigma - old.sigma)) for new, old in pairs)


@pytest.mark.parametrize("seats", [2, 3, 4, 6, 10])
@pytest.mark.parametrize("parameters", [USUAL, Parameters(beta=2, draw_probability=0.3)])
def test_one_more_update_by_the_package_moves_no_rating(seats, parameters):
    moved = moved_by_the_package(random_games(Random(seats), seats, 120 // seats), parameters)
    print(f"moved by {moved:.1e}")
    assert moved < 0.001


@pytest.mark.parametrize(
    "games",
    [
        wins("a", "b", 100),
        wins("a", "b", 100_000),
        [*wins("a", "b", 9000), *wins("b", "a", 9000), *wins("a", "c", 50), *wins("b", "c", 50)],
        [dict(zip("abcdef", range(1, 7), strict=True))] * 1000,
    ],
    ids=["unbeaten", "long unbeaten", "two far above a third", "always one order"],
)
def test_lopsided_fields_converge_too(games):
    assert moved_by_the_package(games, USUAL) < 0.001


@pytest.mark.parametrize("seed", range(8))
def test_neither_the_order_of_games_nor_seats_nor_names_change_a_rating(seed):
    rng = Random(seed)
    games = random_games(rng, rng.choice([2, 3, 4, 6]), rng.choice([3, 30, 300]))
    shuffled = [dict(rng.sample(list(it.items()), len(it))) for it in rng.sample(games, len(games))]
    skills = skills_of(games)
    assert skills_of(shuffled) == skills
    alias = dict(zip(skills, rng.sample(list(skills), len(skills)), strict=True))
    renamed = skills_of([{alias[bot]: place for bot, place in it.items()} for it in games])
    assert all(renamed[alias[bot]] == pytest.approx(it, abs=1e-4) for bot, it in skills.items())


@pytest.mark.parametrize("seed", range(8))
def test_equal_results_give_equal_ratings_also_with_shared_places(seed):
    rng = Random(seed)
    games = random_games(rng, rng.choice([2, 3, 4, 6]), rng.choice([1, 5, 50]), bots=6, grain=0.5)
    first, second = rng.sample(sorted(games[0]), 2)
    swap = {first: second, second: first}
    skills = skills_of(games + [{swap.get(bot, bot): it[bot] for bot in it} for it in games])
    assert skills[first] == skills[second]


def test_of_two_bots_the_one_with_more_wins_is_rated_higher():
    rng = Random(0)
    for won, lost in [(1, 0), (501, 499), *((it + 1, it) for it in rng.sample(range(2000), 30))]:
        draws = [{"a": 1, "b": 1}] * rng.choice([0, 1, 900])
        ratings = ratings_of([*wins("b", "a", won), *draws, *wins("a", "b", lost)])
        assert ratings["b"] > ratings["a"]


def round_robin(rng, strengths, games):
    tables = list(combinations(strengths, 2)) * games
    return [play(rng, strengths, table, grain=1e6) for table in tables]


def first_has_fewer_wins(games, ratings):
    won = Counter(min(it, key=it.get) for it in games)
    return won[max(ratings, key=ratings.get)] < max(won.values())


@pytest.mark.slow
def test_rank_1_of_five_close_bots_seldom_has_fewer_wins_than_another():
    rng, strengths = Random(0), {f"bot {it}": 0.02 * it for it in range(5)}
    runs = (round_robin(rng, strengths, rng.choice([4, 20, 100])) for _ in range(1000))
    print(misses := sum(first_has_fewer_wins(it, ratings_of(it)) for it in runs), "of 1,000")
    assert misses <= 5


@pytest.mark.parametrize(("bots", "games"), [(2, 1), (5, 1), (5, 2), (12, 2), (20, 2)])
def test_an_unbeaten_bot_is_first_and_a_loss_never_lifts_it(bots, games):
    rng = Random(bots)
    for _ in range(4):
        strengths = {f"bot {it}": rng.gauss(0, 2) for it in range(bots)} | {"bot 0": 100}
        played = round_robin(rng, strengths, games)
        ratings = ratings_of(played)
        assert max(ratings, key=ratings.get) == "bot 0"
        played[0] = {bot: 3 - place for bot, place in played[0].items()}
        assert ratings_of(played)["bot 0"] < ratings["bot 0"]


@pytest.mark.parametrize("places", [(2, 1), (1, 1)])
def test_an_upset_too_extreme_for_the_package_is_still_rated(places):
    results = Results()
    for rank in range(40):
        results.add({f"{rank:02}": 1, f"{rank + 1:02}": 2}, 10**6)
    before = converged_skills(results, (), USUAL)
    results.add(dict(zip(("00", "40"), places, strict=True)))
    after = converged_skills(results, (), USUAL)
    assert before["00"].mu - before["40"].mu > after["00"].mu - after["40"].mu > 300
    assert fmean(it.mu for it in after.values()) == pytest.approx(25)
