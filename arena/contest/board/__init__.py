"""The public pages of a contest."""
