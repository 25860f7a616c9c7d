"""A sample submission, whose author forgot to call serve."""
