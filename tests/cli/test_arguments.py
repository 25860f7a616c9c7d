import pytest

from arena.cli.arguments import parse_duration
from arena.model.errors import InputError


def test_durations_need_a_unit():
    assert [parse_duration(it) for it in ("8h", "1h30m", "1.5 Min", "2 days")] == [
        28800,
        5400,
        90,
        172800,
    ]
    for typed in ("8", "h", "0s", "-1h", "5ms"):
        with pytest.raises(InputError, match="expected a duration"):
            parse_duration(typed)
