from xml.etree import ElementTree

from arena.reports.site.charts import history_chart
from arena.reports.site.history import RankingHistory


def rating_labels(history):
    svg = ElementTree.fromstring(history_chart(history, 400, 300))
    axis = next(it for it in svg.iter("g") if it.get("class", "").startswith("axis y"))
    return [float(it.text) for it in axis.iter("text")]


def test_a_long_history_is_scaled_to_the_ratings_and_not_to_the_prior():
    line = [0.0, *(24 + point / 50 for point in range(50))]
    assert min(rating_labels(RankingHistory(list(range(0, 5100, 100)), [line]))) >= 24


def test_a_short_history_starts_at_the_prior():
    assert min(rating_labels(RankingHistory([0, 6], [[0.0, 12.0]]))) == 0
