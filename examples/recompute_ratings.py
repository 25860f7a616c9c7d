"""Recomputes a ranking by place with the trueskill package alone.

arena export RUN | python recompute_ratings.py [DISQUALIFIED BOT]...
"""

import json
import sys
from collections import Counter
from itertools import groupby, permutations, product
from math import pi, sqrt
from statistics import fmean

import trueskill

Gaussian = trueskill.Gaussian
ENV = trueskill.TrueSkill(tau=0)

results: Counter[tuple[tuple[int, str], ...]] = Counter()
for game in map(json.loads, sys.stdin):
    out = {*sys.argv[1:], *(game["bots"][seat] for seat in game.get("absent", ()))}
    seats = {it for it in zip(game["places"], game["bots"], strict=True) if it[1] not in out}
    if len(seats) >= 2:
        results[tuple(sorted(seats))] += 1

# Bots that share a place are listed by their lead, and in every order where that is equal too.
leads: Counter[str] = Counter()
for result, count in results.items():
    for (place, bot), (other, _) in permutations(result, 2):
        leads[bot] += count * ((place < other) - (place > other))
weights = {}
for result, count in results.items():
    chain = sorted((place, leads[bot], bot) for place, bot in result)
    orders = list(product(*(permutations(it) for _, it in groupby(chain, lambda it: it[:2]))))
    for order in orders:
        weights[tuple((it[0], it[2]) for group in order for it in group)] = count / len(orders)

ratings = {bot: Gaussian(ENV.mu, ENV.sigma) for bot in leads}
messages = {(result, bot): Gaussian() for result in weights for _, bot in result}
for _sweep in range(1000):
    before = ratings
    ratings = {bot: Gaussian(ENV.mu, ENV.sigma) for bot in leads}
    for result, weight in weights.items():
        # Take the game's message out, apply the usual update, and put half of the change in.
        without = {bot: before[bot] / messages[result, bot] for _, bot in result}
        teams = [(ENV.create_rating(it.mu, it.sigma),) for it in without.values()]
        updated = ENV.rate(teams, ranks=[place for place, _ in result])
        for bot, (rating,) in zip(without, updated, strict=True):
            old, new = messages[result, bot], rating / without[bot]
            message = Gaussian(pi=(old.pi + new.pi) / 2, tau=(old.tau + new.tau) / 2)
            messages[result, bot] = message
            ratings[bot] *= Gaussian(pi=weight * message.pi, tau=weight * message.tau)
    # Games say only how bots differ, so the mean is moved back to that of the prior.
    shift = ENV.mu - fmean(it.mu for it in ratings.values())
    for it in (*ratings.values(), *messages.values()):
        it.tau += shift * it.pi
    changes = [
        (it.mu - before[bot].mu, it.sigma - before[bot].sigma) for bot, it in ratings.items()
    ]
    if max(abs(it) for change in changes for it in change) < 1e-6:
        break

size, rows = max(map(len, results)), []
for bot, it in ratings.items():
    games = sum(count for result, count in results.items() if any(bot == it for _, it in result))
    allowance = 3 / sqrt(ENV.sigma**-2 + games * 2 / pi / ENV.beta**2 * (size - 1) / size)
    rows.append((it.mu - allowance, it.mu, it.sigma, bot))
print("rating      mu   sigma  bot")
for row in sorted(rows, reverse=True):
    print("{:6.3f} {:7.3f} {:7.3f}  {}".format(*row))
