"""Turns, clock and faults, on abstract players."""
