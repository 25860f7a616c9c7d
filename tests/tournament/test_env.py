"""No value of `env` shows, whoever is about to print it."""

import json

import pytest

from arena.config.toml_file import TomlFile
from arena.model.errors import InputError
from arena.model.masking import Mask
from arena.tournament.settings import read_settings
from tests.support import builtin

KEY, OTHER_KEY = "made-up-key-4711", "made-up-key-0815"
ENTRY = 'game = "bad-bunnies"\n[[bots]]\nbuiltin = "random"\n'


@pytest.mark.parametrize(
    "text",
    [
        f"{ENTRY}env = {{ KEY = {KEY} }}",
        f'{ENTRY}env = "KEY={KEY}"',
        f'{ENTRY}env = ["KEY={KEY}"]',
        f'{ENTRY}env = {{ "KEY={KEY}" = "" }}',
        f"{ENTRY}[bots.env]\nLEVEL = '1'\nKEY = {KEY}",
        f"{ENTRY}[bots.env]\n{KEY}",
        f'{ENTRY}ENV.KEY = "{KEY}',
        f'game = "bad-bunnies"\nbots = [{{ env = {{ K = "{KEY}" }}, builtin = random }}]',
        f'game = "bad-bunnies"\nbots = [[{{ env = {{ K = "{KEY}" }} }}]]',
        f"seed = {KEY}\n{ENTRY}",
        f'seed = ["{KEY}"]\n{ENTRY}',
    ],
)
def test_a_mistake_in_the_file_is_placed_without_quoting_a_secret(text):
    with pytest.raises(InputError, match=r"t\.toml, line \d") as caught:
        read_settings(file := TomlFile(text, "t.toml"), file.data)
    assert KEY not in str(caught.value)


def test_a_mask_takes_the_longest_value_first_and_spares_short_ones():
    mask = Mask({"KEY": KEY, "URL": f"db://{KEY}@host", "LEVEL": "3"})
    assert mask.text(f"db://{KEY}@host, {KEY}, 3") == "$URL, $KEY, 3"


@pytest.mark.slow
def test_a_refused_resume_names_only_the_key(desk):
    def bots(*envs):
        return [builtin("random", name) | {"env": it} for name, it in zip("abc", envs, strict=True)]

    desk.play(bots({"KEY": KEY}, {"KEY": KEY}, {}), deals=1)
    desk.file(bots({"KEY": OTHER_KEY}, {}, {"KEY": KEY}), deals=1)
    error = desk.refused("tournament", "t.toml", "--out", "run")
    assert all(f"env.KEY {it}" in error for it in ("has changed", "is gone", "is new"))
    assert "made-up" not in error


@pytest.mark.slow
def test_what_a_bot_says_of_its_env_is_masked(desk):
    act = """
        print("my key is", os.environ["KEY"], flush=True)
        turn.note(os.environ["KEY"])
        asked.append(turn)
        if len(asked) > 2:
            raise ValueError(os.environ["KEY"])
    """
    bot = desk.bot("mine", act, "asked = []") | {"env": {"KEY": KEY}}
    ranking = desk.play([bot, builtin("random")])
    log, games = desk.read("logs", "run", "mine"), desk.read("export", "run", "--steps")
    assert "my key is $KEY" in log and "ValueError: $KEY" in log and '"note": "$KEY"' in games
    checked = desk.arena("check", "mine", "--tournament", "t.toml", code=1).stdout
    assert "ValueError: $KEY" in checked
    assert KEY not in desk.stderr + json.dumps(ranking) + log + games + checked
