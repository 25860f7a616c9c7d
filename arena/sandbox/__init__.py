"""Confining a command, in whichever kind of sandbox works on this machine."""
