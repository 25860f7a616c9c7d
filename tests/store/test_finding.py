import pytest

from arena.model.errors import InputError
from arena.model.listener import Listener, WarningRecorder
from arena.schedules.seating import record_id, seat_game_id
from arena.store.finding import find_game
from arena.store.reader import read_run
from tests.reports.site.runs import store_run


@pytest.fixture(scope="module")
def run(tmp_path_factory):
    with read_run(store_run(tmp_path_factory.mktemp("run"), ["a", "b"], deals=150)) as run:
        yield run


def ids(run):
    return {record_id(it.deal, it.slot.rotation): it for it in run.games()}


def test_a_game_is_found_by_the_id_that_either_bot_saw(run):
    record = list(run.games())[7]
    for seat in (0, 1):
        typed = seat_game_id(record.deal, record.slot.rotation, seat)
        assert find_game(run, typed.upper()[:10], Listener()) == record


def test_the_start_of_an_id_is_found_also_when_it_is_all_digits(run):
    digits = {name[:6]: record for name, record in ids(run).items() if name[:6].isdecimal()}
    assert len(digits) > 5
    for typed, record in digits.items():
        assert find_game(run, typed, Listener()) == record
    with pytest.raises(InputError, match="has no game '9999999999'"):
        find_game(run, "9" * 10, Listener())


def test_a_number_that_also_starts_an_id_is_a_position_and_says_so(run):
    typed = next(it[:3] for it in ids(run) if it[:3].isdecimal() and 100 <= int(it[:3]) <= 300)
    heard = WarningRecorder(Listener())
    assert find_game(run, typed, heard) == list(run.games())[int(typed) - 1]
    assert f"is taken as a game's number; it also fits {typed}" in heard.warnings[0]
