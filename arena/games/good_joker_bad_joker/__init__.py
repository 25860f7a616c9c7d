"""Good Joker Bad Joker, a shedding game for ordinary playing cards."""
