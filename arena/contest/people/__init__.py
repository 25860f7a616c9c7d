"""Entrants, teams and organisers."""
