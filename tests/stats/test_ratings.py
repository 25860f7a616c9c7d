from dataclasses import asdict
from random import Random

import pytest
import trueskill

from arena.model.results import places_by
from arena.stats.ratings import Parameters, Ratings


@pytest.mark.parametrize("seats", [2, 3, 4, 6, 10])
@pytest.mark.parametrize(
    "parameters", [Parameters(), Parameters(tau=0.1, beta=2, draw_probability=0.3)]
)
def test_ratings_are_those_of_the_package(seats, parameters):
    rng, environment = Random(seats), trueskill.TrueSkill(**asdict(parameters))
    strengths = {f"bot {number}": rng.gauss(0, 2) for number in range(12)}
    ours = Ratings(strengths, parameters)
    theirs = {bot: environment.create_rating() for bot in strengths}
    for _ in range(400 // seats):
        bots = rng.sample(list(strengths), seats)
        places = places_by([round(rng.gauss(strengths[bot], 1)) for bot in bots])
        ours.add_game(bots, places)
        rated = environment.rate([(theirs[bot],) for bot in bots], ranks=places)
        theirs.update(zip(bots, (team[0] for team in rated), strict=True))
        for bot in bots:
            assert ours.skill(bot) == pytest.approx((theirs[bot].mu, theirs[bot].sigma), abs=1e-10)


@pytest.mark.parametrize("places", [[2, 1], [1, 1]])
def test_an_upset_too_extreme_for_doubles_is_still_rated(places):
    ratings = Ratings("ab", Parameters())
    ratings._skills.update(a=(900.0, 0.1), b=(0.0, 0.1))
    ratings.add_game(["a", "b"], places)
    assert ratings.skill("a").mu < 900
    assert ratings.skill("b").mu > 0
