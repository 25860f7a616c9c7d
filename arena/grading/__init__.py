"""A class's points, gradebook and feedback."""
