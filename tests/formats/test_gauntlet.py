from arena.results import aggregate
from tests.results.dictated import ranked


def test_a_gauntlet_works_out_no_rank_ranges(tmp_path, monkeypatch):
    ranked_bots = []
    real = aggregate.rank_ranges

    def watched(meetings, order):
        ranked_bots.extend(order)
        return real(meetings, order)

    def play(bots, rng):
        return rng.sample([0, 1], 2)

    monkeypatch.setattr(aggregate, "rank_ranges", watched)
    assert len(ranked(tmp_path / "gauntlet", "abc", play, baselines="c")["grades"]) == 2
    assert ranked_bots == []
    ranked(tmp_path / "round-robin", "abc", play)
    assert sorted(ranked_bots) == ["a", "b", "c"]
