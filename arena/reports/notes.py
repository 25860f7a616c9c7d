"""The sentences that say how a ranking's figures came about, wherever it is shown."""

from arena.model.text import counted
from arena.results.ranking import Ranking


def score_heading(ranking: Ranking) -> str:
    return "Adjusted score" if ranking.has_adjusted_scores else "Mean score"


def figure_notes(ranking: Ranking) -> list[str]:
    notes = ["A score is the mean of a bot's games."]
    if ranking.has_adjusted_scores:
        notes = ["Scores are adjusted, so they are not plain means.", *adjustments(ranking)]
    if ranking.substituted:
        games = counted(ranking.substituted, "game")
        notes.append(f"In {games}, a random substitute played for a bot that was out.")
    if not ranking.is_current:
        notes.append("This is the table that an earlier arena stored when the run was closed.")
    return notes


def order_notes(ranking: Ranking) -> list[str]:
    if ranking.quota is None:
        return ranking.format_notes
    sample = (
        f"Each bot plays {counted(ranking.quota, 'game')} or more, against a sample of the field."
    )
    return [*ranking.format_notes, f"{sample} Ratings allow for the rivals met."]


def adjustments(ranking: Ranking) -> list[str]:
    notes = []
    if ranking.forfeit_score is not None:
        notes.append(
            f"A forfeit counts {ranking.forfeit_score:g} or less, "
            "and a rival that it leaves alone gets the best score."
        )
    if ranking.corrected:
        notes.append("The bots met different rivals, and their scores are corrected for that.")
    return notes
