"""The turn-based games of OpenSpiel, behind the game interface."""
