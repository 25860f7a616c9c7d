import pytest

from arena.model.errors import InputError
from arena.sources.bot_files import open_source
from tests.courses import zipped

MANIFEST = 'command = "python bot.py"'


def opened(tmp_path, names):
    for name in names.split(", "):
        path = tmp_path / "hand-in" / name
        path.parent.mkdir(parents=True, exist_ok=True)
        content = MANIFEST.encode() if name.endswith(".toml") else b""
        path.write_bytes(zipped({"hw/bot.py": ""}) if name.endswith(".zip") else content)
    return open_source(tmp_path / "hand-in", "it", tmp_path)


@pytest.mark.parametrize(
    ("names", "entry", "passed_over"),
    [
        ("bot.py, strategy.py, bot_utils.py, lib/cards.py, report.pdf", "bot.py", ()),
        ("src/bot.py, tests/test_bot.py", "src/bot.py", ()),
        ("src/bot.py, setup.py, docs/conf.py", "src/bot.py", ()),
        ("agent.py, test_agent.py", "agent.py", ()),
        ("test_bot.py, lib/cards.py", "test_bot.py", ()),
        ("hw3.zip, figures/plot.png", "hw3.zip/hw/bot.py", ()),
        ("hw/bot.toml, hw/bot.py, hw/weights.zip, hw/tools/main.py", "hw/bot.toml", ()),
        ("hw3.zip, plot_results.py", "plot_results.py", ("hw3.zip",)),
        ("bot.py, bot (1).py", "bot.py", ("bot (1).py",)),
        ("bot.py, main.py, bot_v2.py, bot.ipynb", "bot.py", ("bot.ipynb", "bot_v2.py", "main.py")),
        ("bot.toml, search.py, search - Copy.py", "bot.toml", ("search - Copy.py",)),
        ("bot.py, old/bot.py", "bot.py", ("old",)),
        ("final/bot.py, first.zip", "final/bot.py", ("first.zip",)),
    ],
)
def test_the_bot_is_found_and_what_else_could_be_meant_is_named(
    tmp_path, names, entry, passed_over
):
    bundle = opened(tmp_path, names)
    assert (bundle.entry, bundle.passed_over) == (entry, passed_over)


@pytest.mark.parametrize(
    ("names", "message"),
    [
        ("v1/bot.py, v2/bot.py", "could mean any of v1 and v2"),
        ("a.zip, b.zip", "could mean any of a.zip and b.zip"),
        ("agent.py, player.py", "could be any of agent.py and player.py"),
        ("agent.py.txt, hw.ipynb", "only agent.py.txt and hw.ipynb"),
    ],
)
def test_without_a_clear_bot_the_candidates_are_listed(tmp_path, names, message):
    with pytest.raises(InputError, match=message):
        opened(tmp_path, names)


@pytest.mark.slow
def test_check_and_a_plain_folder_name_the_doubt(desk):
    for name in ("ann", "bob"):
        desk.bot(f"class/{name}")
    desk.write("class/ann/bot (1).py", "")
    doubt = "bot.py is taken, and not bot (1).py"
    ranking = desk.play([], submissions="class", deals=1)
    desk.arena("feedback", "run", "--out", "out")
    assert f"ann: {doubt}." in desk.stderr
    assert "students" not in ranking
    assert doubt in (desk.path / "out/ann/results.txt").read_text()
