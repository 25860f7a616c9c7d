"""The figures of a ladder that is past its budget, where bots have met different rivals."""
