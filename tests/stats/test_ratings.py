from arena.stats.ratings import Parameters, Ratings


def test_an_upset_too_extreme_for_doubles_is_still_rated():
    ratings = Ratings("ab", Parameters())
    for bot, mu in (("a", 900.0), ("b", 0.0)):
        ratings._ratings[bot] = ratings._environment.create_rating(mu, 0.1)
    ratings.add_game(["a", "b"], [2, 1])
    assert ratings.skill("a").mu < 900
    assert ratings.skill("b").mu > 0
