"""Stored runs that the real referee plays without bot processes, and their reports."""

import json
import re
from dataclasses import replace
from random import Random

import msgspec

from arena.formats import format_of, with_format
from arena.games.random_play import draws_chance
from arena.games.registry import load_game
from arena.model.settings import Clock, Disqualification, Limits
from arena.referee.game import RefereedGame
from arena.reports.site.content import build_report
from arena.reports.site.folder import write_site
from arena.reports.site.pages import render_site
from arena.store.reader import read_run
from arena.store.records import Definition, Fingerprint, StoredBot, commitment_to
from arena.store.writer import locked
from tests.support import JOKERS

SEED = "5eed0f7e57a11ce5b0bca201da7ee41e"
HOSTILE_NAMES = ["<script>alert(1)</script>", "</script>", "=1+1", '"><img src=x onerror=alert(1)>']


def store_run(
    folder, names, *, game=JOKERS, players=2, deals=2, options=None, keys=None, **trouble
):
    """Later names choose at random more often. See `play` for the kinds of trouble.

    `keys` holds further fields of the definition, such as `teams`.
    """
    plugin = load_game(game)
    settled = msgspec.to_builtins(plugin.settle(players, plugin.options_type(**options or {})))
    limits = (Clock(), Limits(), Disqualification(), "off")
    definition = Definition(
        game, plugin.rules_version, players, deals, settled, *limits, SEED, commitment_to(SEED)
    )
    definition = replace(definition, **keys or {})
    with locked(folder) as place:
        place.create(replace(definition, draws_chance=draws_chance(definition.rules())))
        with place.open() as run:
            for number, name in enumerate(names):
                fingerprint = Fingerprint({}, digest=f"d16e57{number:058x}")
                run.put_bot(StoredBot(name, fingerprint, author=f"author of {name}"))
            run.add_games(play(run, names, **trouble))
    return folder


def redefine(run, **keys):
    """Gives the run the format that these keys and its bots ask for."""
    run.definition = replace(run.definition, **keys)
    run.rank_as(with_format(run.definition, run.bots))


def play(run, names, skip=lambda slot: False, absent=lambda slot: (), failures=None, note=""):
    """`failures` maps a bot to what it does at its first decision after step 3, in deal 0."""
    rules, dealer, rng = run.definition.rules(), run.dealer(), Random(0)
    for slot in format_of(run).schedule().slots():
        if skip(slot):
            continue
        bots = dealer.seats(slot)
        out = [seat for seat, bot in enumerate(bots) if bot in absent(slot)]
        game = RefereedGame(rules, slot, dealer.deal(slot), bots, out)
        while (seat := game.waiting_for) is not None:
            bot = bots[seat]
            if (index := game.automatic_choice()) is not None:
                game.choose(index)
                continue
            if bot in (failures or {}) and slot.number == 0 and game.step > 3:
                game.forfeit(seat, failures[bot])
                continue
            game.charge(rng.lognormvariate(-7, 1))
            if note:
                game.note(note)
            careless = rng.random() < names.index(bot) / len(names)
            game.choose(rng.randrange(len(game.legal)) if careless else 0)
        yield game.record()


def report_of(folder, anonymous=False, notes=False):
    with read_run(folder) as run:
        return build_report(run, anonymous=anonymous, notes=notes)


def site_of(folder, anonymous=False, notes=False):
    return dict(render_site(report_of(folder, anonymous, notes)))


def publish(folder, names, **keys):
    """Stores a run, and returns the folder of its report."""
    run, site = store_run(folder / "run", names, **keys), folder / "site"
    write_site(site_of(run, notes=True).items(), site)
    return site


def all_text(site):
    return "\n".join([*site, *site.values()])


def records_of(folder):
    with read_run(folder) as run:
        return list(run.games())


def frames_in(page):
    return json.loads(re.search('id="frames">(.*?)</script>', page)[1])
